"""The first stage for each camera frame."""

import numpy as np

from trailpilot.arrays import Image
from trailpilot.perception.preprocess import preprocess


class Ingest:
    """Shrinks frames to the network's size, and notices when the picture stops changing."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self.changed = False  # whether the latest frame differs from the one before
        self._previous: Image = np.empty(0, np.uint8)

    def __call__(self, image: Image) -> Image:
        small = preprocess(image, self.size)
        self.changed, self._previous = not np.array_equal(small, self._previous), small
        return small
