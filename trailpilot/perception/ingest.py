"""The first stage for each camera frame."""

import cv2
import numpy as np

from trailpilot.arrays import Image
from trailpilot.perception.preprocess import preprocess

# The decoder's picture of a frozen camera still shimmers, so a change must be this large: grey levels, share of pixels.
CHANGE_LEVEL, CHANGE_SHARE = 8, 0.01


class Ingest:
    """Shrinks frames to the network's size, and notices when the picture stops changing."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self.changed = False  # whether the latest frame differs from the last that did, so that slow changes add up
        self._previous: Image = np.empty(0, np.uint8)

    def __call__(self, image: Image) -> Image:
        small = preprocess(image, self.size)
        self.changed = not self._previous.size or _differ(small, self._previous)
        if self.changed:
            self._previous = small
        return small


def _differ(one: Image, other: Image) -> bool:
    return bool(np.count_nonzero(cv2.absdiff(one, other) > CHANGE_LEVEL) > CHANGE_SHARE * one.size)
