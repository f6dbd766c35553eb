"""The Bebop 2's stand-in: what it does with `cmd_vel`, and what it reports.

Tilt and climb lag their commands, and drag acts on airspeed, with the figures of tud-amr/mrca-mav. The yaw lag, the
take-off and landing, and how hard it brakes itself on an all-zero command are assumed: we found none published.
"""

import math
from typing import NamedTuple

import numpy as np

from trailpilot.arrays import Array
from trailpilot.control.motion import DRAG, GRAVITY, HOVER, TILT_GAIN, Sticks, Velocity, limited
from trailpilot.control.supervisor import AIRBORNE, Action
from trailpilot.settings import SimulatorSettings
from trailpilot.sim.trail import wrap

MAX_TILT, MAX_CLIMB, MAX_YAW_RATE = math.radians(20), 1.0, math.radians(100)
TILT_LAG = np.array([0.232, 0.237])  # s
CLIMB_GAIN, CLIMB_LAG = 1.227, 0.337
YAW_LAG = 0.1  # s
BRAKING = 2.2  # m/s² for each m/s
TAKE_OFF_HEIGHT, TAKE_OFF_SPEED = 1.0, 0.7
COMMAND_TIMEOUT = 0.2  # s
ODOMETRY_PERIOD = 0.2  # s
GUST_TIME = 2.0  # s over which the wind forgets itself
RADIUS = 0.25  # m, with the propellers


class Odometry(NamedTuple):
    position: Array  # integrated from the noisy velocities, so it drifts
    yaw: float
    velocity: Velocity  # with no yaw rate, as the Bebop reports none
    climb: float


class Drone:
    def __init__(self, settings: SimulatorSettings, rng: np.random.Generator) -> None:
        self.settings, self._rng = settings, rng
        self.state = "landed"  # one of bebop_msgs' names
        self.position, self.velocity = np.zeros(3), np.zeros(3)
        self.yaw = self._yaw_rate = 0.0
        self._tilt, self._wind = np.zeros(2), np.zeros(2)
        self._sticks, self._command_age = HOVER, math.inf
        self._reckoned = np.zeros(3)

    @property
    def level_velocity(self) -> Velocity:
        forward, left = (self.velocity[:2] @ self._axes()).tolist()
        return Velocity(forward, left, self._yaw_rate)

    def command(self, sticks: Sticks) -> None:
        """Clamped, then cut to whole percent, as bebop_autonomy does."""
        usable = sticks if all(map(math.isfinite, sticks)) else HOVER
        self._sticks, self._command_age = Sticks(*(math.trunc(100 * limited(axis)) / 100 for axis in usable)), 0.0

    def act(self, action: Action) -> None:
        if action == Action.TAKE_OFF and self.state == "landed":
            self.state = "takingoff"
        elif action == Action.LAND and self.state in (*AIRBORNE, "takingoff"):
            self.state = "landing"
        elif action == Action.CUT_MOTORS and self.state != "landed":
            self.state = "emergency"

    def step(self, dt: float) -> None:
        sticks = self._sticks if self._command_age < COMMAND_TIMEOUT - 1e-9 else HOVER
        self._command_age += dt
        gust = self.settings.gusts * math.sqrt(2 * dt / GUST_TIME) * self._rng.standard_normal(2)
        self._wind += gust - self._wind * dt / GUST_TIME
        if self.state == "landed":
            return
        if self.state == "emergency":
            self.velocity[2] -= GRAVITY * dt
        else:
            self._fly(HOVER if self.state == "takingoff" else sticks, dt)
        self.position += self.velocity * dt
        if self.position[2] <= 0 and self.state != "takingoff":
            self.position[2] = self.velocity[2] = 0
            if self.state not in AIRBORNE:
                self.state, self.velocity[:], self._tilt[:], self._yaw_rate = "landed", 0, 0, 0.0

    def push(self, move: Array) -> None:
        """Out of an obstacle, losing the speed that carried it in."""
        normal = move / max(float(np.hypot(*move)), 1e-12)
        self.position[:2] += move
        self.velocity[:2] -= min(float(self.velocity[:2] @ normal), 0) * normal

    def measure(self) -> Odometry:
        """Call once every ODOMETRY_PERIOD."""
        velocity = self.velocity + self._rng.normal(0, self.settings.odometry_noise, 3) * (self.state != "landed")
        self._reckoned = self._reckoned + velocity * ODOMETRY_PERIOD
        return Odometry(self._reckoned, self.yaw, Velocity(*(velocity[:2] @ self._axes()).tolist()), float(velocity[2]))

    def _fly(self, sticks: Sticks, dt: float) -> None:
        risen = self.state == "takingoff" and self.position[2] >= TAKE_OFF_HEIGHT
        if risen or self.state in AIRBORNE or (self.state == "landing" and sticks.up > 0):
            self.state = "hovering" if sticks == HOVER else "flying"
        axes = self._axes()
        speed, wind = self.velocity[:2] @ axes, self._wind @ axes
        if sticks.forward or sticks.left:
            wanted = np.multiply(sticks[:2], TILT_GAIN) * MAX_TILT
        else:  # it brakes, and leans into the wind
            wanted = np.arctan(-(BRAKING * speed + DRAG * wind) / GRAVITY).clip(-MAX_TILT, MAX_TILT)
        self._tilt += (wanted - self._tilt) * dt / TILT_LAG
        self.velocity[:2] += axes @ (GRAVITY * np.tan(self._tilt) - DRAG * (speed - wind)) * dt

        climb = {"takingoff": TAKE_OFF_SPEED, "landing": -TAKE_OFF_SPEED}.get(
            self.state, CLIMB_GAIN * MAX_CLIMB * sticks.up
        )
        self.velocity[2] += (climb - self.velocity[2]) * dt / CLIMB_LAG
        self._yaw_rate += (MAX_YAW_RATE * sticks.turn - self._yaw_rate) * dt / YAW_LAG
        self.yaw = wrap(self.yaw + self._yaw_rate * dt)

    def _axes(self) -> Array:
        """Forward and left, as columns."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([[cos, -sin], [sin, cos]])
