"""Names for the two kinds of array that are passed around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Image: TypeAlias = NDArray[Any]
"""Rows × columns × RGB, uint8."""
