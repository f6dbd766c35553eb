"""Weighs, from one view, every pose from which the goal photograph might have been taken.

Each pose says where in the view each patch of the photograph should show, and how far off. Whether it looks alike
there, at that depth, is evidence for the pose or against it.
"""

from typing import Any, NamedTuple

import numpy as np

from trailpilot.arrays import Array
from trailpilot.goal.grid import AHEAD, CELL
from trailpilot.goal.optics import patches_of, points_at

REACH = 12  # cells, each way
POSES = np.indices((2 * REACH + 1, 2 * REACH + 1, 4)).reshape(3, -1).T - [REACH, REACH, 0]
LIKENESS_BINS = np.array([-16, -11, -8, -6, -4.5, -3, -2, -1, 0, 1, 2, 3, 4, 5])
DEPTH_BINS = np.array([-0.7, -0.35, -0.2, -0.1, 0.1, 0.2, 0.35, 0.7])  # log of the depth seen over that expected
TABLE = (len(LIKENESS_BINS) + 1, len(DEPTH_BINS) + 1)


class Patches(NamedTuple):
    log_depth: Array
    looks: Array


def likeness(one: Any, other: Any) -> Any:
    """For each pair of patches, the log-odds that they show one spot. It takes arrays or tensors."""
    first, second = (looks[..., -1] - (looks[..., :-1] ** 2).sum(-1) / 8 for looks in (one, other))
    return first[..., :, None] + second[..., None, :] + one[..., :-1] @ other[..., :-1].mT / 4


def index_of(poses: Array) -> Array:
    """Into POSES. Each pose must be within REACH."""
    return np.asarray(((poses[..., 0] + REACH) * (2 * REACH + 1) + poses[..., 1] + REACH) * 4 + poses[..., 2])


class Matcher:
    """Poses are relative to the view, in the order of POSES."""

    def __init__(self, goal: Patches) -> None:
        self._looks, depth = goal.looks, np.exp(goal.log_depth)
        turns = np.array([[[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]] for cos, sin in AHEAD])
        points = (points_at(depth) @ turns).astype(np.float32)[POSES[:, 2]]
        points[..., :2] += CELL * POSES[:, None, :2]
        patches, expected = patches_of(points)
        self.poses, source = np.nonzero(patches >= 0)
        self._patches, expected = patches[self.poses, source], expected[self.poses, source]
        self._pairs, self._expected = source * len(depth) + self._patches, np.log(expected)
        self.weights = np.minimum(depth[source] / expected, 1) / len(depth)  # from afar, many patches fall into one

    def findings(self, view: Patches) -> Array:
        """For each patch that a pose puts in view, its entry of the flattened table."""
        alike = np.searchsorted(LIKENESS_BINS, likeness(self._looks, view.looks)).ravel()[self._pairs]
        return np.asarray(
            alike * TABLE[1] + np.searchsorted(DEPTH_BINS, view.log_depth[self._patches] - self._expected)
        )

    def evidence(self, view: Patches, table: Array) -> Array:
        """`table` holds each finding's log-likelihood ratio, for the true pose against any other."""
        return np.bincount(self.poses, self.weights * table.ravel()[self.findings(view)], len(POSES))
