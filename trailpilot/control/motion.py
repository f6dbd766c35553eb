"""The two ways of saying how to move. Signs follow REP-103: x forward, y left, positive yaw turns left."""

from typing import NamedTuple

GRAVITY = 9.81
# The Bebop 2 as identified in tud-amr/mrca-mav: forward, then sideways.
TILT_GAIN = (1.108, 1.126)  # tilt reached for each unit of tilt asked for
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


def limited(value: float, limit: float = 1.0) -> float:
    return max(-limit, min(limit, value))
