"""What the policy has made of the room on this trip: which cells are free, and where the goal may be.

Everything is relative to the pose in which the trip began, and is forgotten when it ends.
"""

import numpy as np
from scipy.special import log_expit, logsumexp, softmax

from trailpilot.arrays import Array
from trailpilot.goal.grid import AHEAD, Cell, Pose
from trailpilot.goal.matching import POSES, REACH, Matcher, index_of
from trailpilot.goal.optics import JUDGED
from trailpilot.goal.sight import Seen

CERTAIN = 30.0  # log-odds for a cell that has been entered, or bumped into
OVERLAP = 0.7  # the weight of one view's word on a cell, as views share their mistakes
TRUST = 0.8  # the weight of one view's evidence on the goal
FORGETTING = 0.3  # of the log-odds of a wall's being the same, kept back
SPREADS, SHARES = np.array([0.8, 3.0]), np.array([0.6, 0.4])  # cells of error in the goal's place, and how often
_AXES = np.array([[AHEAD[heading], AHEAD[(heading + 1) % 4]] for heading in range(4)])


class Belief:
    def __init__(self, goal: Seen, table: Array) -> None:
        self._goal, self._matcher, self._table = goal, Matcher(goal.patches), table
        self.forget()

    def forget(self) -> None:
        self.free = np.zeros((2 * REACH + 1, 2 * REACH + 1, len(self._goal.free)))  # log-odds, for each dropout sample
        self.evidence = np.zeros(len(POSES))
        self.latest = np.zeros(len(POSES))  # of the latest view alone
        self._seen_from: set[Pose] = set()
        self._wall, self._middle = np.zeros(4), np.zeros(2)

    def add(self, view: Seen, pose: Pose) -> None:
        """A second look from one pose is no new evidence."""
        relative = np.column_stack(
            [(POSES[:, :2] - pose.cell) @ _AXES[pose.heading].T, (POSES[:, 2] - pose.heading) % 4]
        )
        near = (np.abs(relative[:, :2]) <= REACH).all(axis=1)
        self.latest = np.zeros(len(POSES))
        self.latest[near] = self._matcher.evidence(view.patches, self._table)[index_of(relative[near])]
        if pose not in self._seen_from:
            self._seen_from.add(pose)
            self.evidence += TRUST * self.latest
            cells = JUDGED @ _AXES[pose.heading] + pose.cell
            kept = (np.abs(cells) <= REACH).all(axis=1)
            self.free[*(cells[kept] + REACH).T] += OVERLAP * view.free.T[kept]
            self._wall += np.roll(view.wall, -pose.heading)
            self._middle += view.middle @ _AXES[pose.heading] + pose.cell
        self.settle(pose.cell, True)

    def settle(self, cell: Cell, free: bool) -> None:
        self.free[cell[0] + REACH, cell[1] + REACH] = CERTAIN if free else -CERTAIN

    def rule_out(self, pose: Pose) -> None:
        self.evidence[index_of(np.array(pose))] = -np.inf

    def goal_odds(self) -> Array:
        """For each pose, the log of its prior chance of being the goal, times the likelihood of all that was seen."""
        views = len(self._seen_from)
        start, goal = softmax(self._wall / views), np.exp(self._goal.wall)
        heading = (1 - FORGETTING) * np.array([start @ np.roll(goal, -turn) for turn in range(4)]) + FORGETTING / 4
        expected = self._middle / views - self._goal.middle @ _AXES
        squared = ((POSES[:, :2] - expected[POSES[:, 2]]) ** 2).sum(axis=1, keepdims=True)
        place = logsumexp(np.log(SHARES / (2 * np.pi * SPREADS**2)) - squared / (2 * SPREADS**2), axis=1)
        open_cell = log_expit(self.free.mean(axis=2) + 1).ravel().repeat(4)
        return np.asarray(self.evidence + np.log(heading)[POSES[:, 2]] + place + open_cell)
