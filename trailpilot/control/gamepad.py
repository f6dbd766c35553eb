"""The gamepad, as ROS's game_controller_node lays it out in `joy`."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from trailpilot.control.motion import HOVER, Sticks, limited

AXES, BUTTONS = 6, 21


class Button(IntEnum):
    A = 0
    B = 1
    X = 2
    Y = 3
    START = 6
    LB = 9
    RB = 10


ENGAGE = frozenset({Button.START})
TAKE_OVER = frozenset({Button.X})
TAKE_OFF = frozenset({Button.RB, Button.Y})
LAND = frozenset({Button.A})
CUT_MOTORS = frozenset({Button.LB, Button.RB, Button.B})


class Gamepad(NamedTuple):
    """The left stick climbs and turns; the right stick tilts. Triggers are ignored."""

    sticks: Sticks = HOVER
    held: frozenset[int] = frozenset()

    @classmethod
    def from_joy(cls, axes: Sequence[float], buttons: Sequence[int]) -> "Gamepad | None":
        """None if the message lacks a stick, or holds something other than numbers."""
        if len(axes) < 4 or not all(map(math.isfinite, axes[:4])):
            return None
        turn, up, left, forward = (limited(axis) for axis in axes[:4])
        return cls(Sticks(forward, left, up, turn), frozenset(index for index, down in enumerate(buttons) if down))

    def to_joy(self) -> tuple[list[float], list[int]]:
        axes = [float(axis) for axis in reversed(self.sticks)]
        return axes + [0.0] * (AXES - len(axes)), [int(index in self.held) for index in range(BUTTONS)]
