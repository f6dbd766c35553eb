"""The shipped goal policy: it heads for the likeliest place of the goal, and so finds it or rules that place out."""

import numpy as np
from scipy.special import expit, softmax

from trailpilot.goal.belief import Belief
from trailpilot.goal.decision import Decision
from trailpilot.goal.grid import Move, Pose
from trailpilot.goal.matching import POSES, REACH
from trailpilot.goal.planner import Plan
from trailpilot.goal.sight import Seen, Sight

MOST_STEPS = 100
IMPATIENCE = 0.2  # nats of the goal's odds that one step is worth
SURE = 0.8  # the chance that the goal is within a cell, to stop
LAST_STEP = 1.25  # the most that the step into the goal's own cell may cost
HOPELESS = -7.5  # the odds of the best pose within reach, below which the goal is given up


class Navigator:
    """Poses come from odometry, and count from where the trip began."""

    def __init__(self, sight: Sight, goal: Seen) -> None:
        self._belief, self._arrival = Belief(goal, sight.table), sight.arrival
        self.restart()

    def restart(self) -> None:
        self._belief.forget()
        self._expected, self._steps = Pose(), 0

    def decide(self, view: Seen, pose: Pose) -> Decision:
        belief, count = self._belief, len(view.free)
        if pose != self._expected:
            belief.settle(self._expected.cell, False)
        belief.add(view, pose)
        plan, odds = Plan(belief.free.mean(axis=2), pose), belief.goal_odds()
        beside = (POSES[:, 2] == pose.heading) & (np.abs(POSES[:, :2] - pose.cell).sum(axis=1) <= 1)
        here = softmax(odds)[beside].sum() > SURE and belief.latest[beside].max() > self._arrival
        worth = odds - IMPATIENCE * plan.costs
        target = int(worth.argmax())
        one_safe_step_off = beside[target] and 0 < plan.costs[target] < LAST_STEP
        if here and not one_safe_step_off:
            return Decision.to_make(Move.ARRIVED, np.zeros(count))
        if plan.costs[target] == 0:
            belief.rule_out(pose)
            odds[target] = worth[target] = -np.inf
            target = int(worth.argmax())
        if self._steps >= MOST_STEPS or odds[np.isfinite(plan.costs)].max() < HOPELESS:
            return Decision.to_make(None, np.zeros(count))
        move = plan.first_move(target)
        self._expected, self._steps = pose.after(move), self._steps + 1
        return Decision.to_make(move, expit(-belief.free[self._expected.x + REACH, self._expected.y + REACH]))
