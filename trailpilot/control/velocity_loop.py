"""Turns a wanted velocity into tilt, since a Bebop takes tilt and not speed."""

import math

from trailpilot.control.motion import DRAG, GRAVITY, TILT_GAIN, Sticks, Velocity, limited
from trailpilot.settings import SupervisorSettings

MAX_INTEGRAL = 0.5  # m/s²
INTEGRATED_ERROR = 0.3  # m/s at most, so that speeding up from a hover does not wind the integral up
LONGEST_STEP = 0.1  # s


class VelocityLoop:
    """PI control on each level axis, with drag and the pull into a turn fed forward."""

    def __init__(self, settings: SupervisorSettings) -> None:
        self.settings = settings
        self.reset()

    def reset(self) -> None:
        self._integrals = [0.0, 0.0]
        self._last = math.inf

    def update(self, wanted: Velocity, measured: Velocity, now: float) -> Sticks:
        settings = self.settings
        elapsed, self._last = min(max(now - self._last, 0), LONGEST_STEP), now
        tilts = []
        for axis, turning in enumerate((0.0, measured.vx * wanted.wz)):
            error = wanted[axis] - measured[axis]
            gained = settings.integral_gain * limited(error, INTEGRATED_ERROR) * elapsed
            self._integrals[axis] = limited(self._integrals[axis] + gained, MAX_INTEGRAL)
            acceleration = DRAG[axis] * wanted[axis] + turning + settings.velocity_gain * error + self._integrals[axis]
            tilt = math.atan(limited(acceleration, settings.max_acceleration) / GRAVITY) / TILT_GAIN[axis]
            tilts.append(limited(math.degrees(tilt) / settings.max_tilt))
        return Sticks(tilts[0], tilts[1], 0.0, limited(math.degrees(wanted.wz) / settings.max_yaw_rate))
