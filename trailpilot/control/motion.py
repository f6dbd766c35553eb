"""The two ways of saying how to move. Signs follow REP-103: x forward, y left, positive yaw turns left."""

import math
from typing import NamedTuple

from trailpilot.bebop.lens import HIGHEST_TILT, LOWEST_TILT, WIDEST_PAN

GRAVITY = 9.81
# The Bebop 2 as identified in tud-amr/mrca-mav: forward, then sideways.
TILT_GAIN = (1.108, 1.126)  # tilt reached for each unit of tilt asked for
TILT_LAG = (0.232, 0.237)  # s
DRAG = (0.25, 0.33)  # 1/s


class Velocity(NamedTuple):
    """m/s and rad/s, in the drone's level frame."""

    vx: float = 0.0
    vy: float = 0.0
    wz: float = 0.0


class Sticks(NamedTuple):
    """`cmd_vel`: fractions, from -1 to 1, of the drone's limits on tilt, climb rate and yaw rate."""

    forward: float = 0.0
    left: float = 0.0
    up: float = 0.0
    turn: float = 0.0


HOVER = Sticks()
COMMAND_TIMEOUT = 0.2  # s after which a `cmd_vel` gives way to a hover, as in bebop_autonomy


class Odometry(NamedTuple):
    position: tuple[float, float, float]  # integrated from the velocities, so it drifts
    yaw: float
    velocity: Velocity  # with no yaw rate, as the Bebop reports none
    climb: float


def limited(value: float, limit: float = 1.0) -> float:
    return max(-limit, min(limit, value))


def in_percent(sticks: Sticks) -> list[int]:
    """Clamped, then cut to whole percent, as bebop_autonomy does. Anything that is not finite means hover."""
    usable = sticks if all(map(math.isfinite, sticks)) else HOVER
    return [math.trunc(round(100 * limited(axis), 6)) for axis in usable]


def camera_angles(tilt: float, pan: float) -> tuple[float, float]:
    """Degrees up and to the left, within the Bebop's limits."""
    return min(max(tilt, LOWEST_TILT), HIGHEST_TILT), limited(pan, WIDEST_PAN)
