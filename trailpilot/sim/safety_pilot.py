"""A scripted human with a gamepad. It sees the truth, and reaches the drone only through `joy`."""

import math
from enum import Enum, auto

from trailpilot.control.craft import AIRBORNE
from trailpilot.control.gamepad import Control, Gamepad
from trailpilot.control.motion import Sticks, Velocity, limited
from trailpilot.control.supervisor import Mode
from trailpilot.control.velocity_loop import sticks_for
from trailpilot.settings import Settings
from trailpilot.sim.drone import Drone
from trailpilot.sim.trail import wrap
from trailpilot.sim.world import World

STEPS_IN_AT = 0.5  # m past the trail's edge
REACTION_TIME = 1.0  # s from a hold to touching the sticks
ENGAGE_PATIENCE = 3.0  # s of refusals before it flies on by hand
RESCUE_SPEED, SHORTEST_RESCUE = 1.0, 1.5  # m/s, m


class Task(Enum):
    TAKE_OFF = auto()
    ENGAGE = auto()
    WATCH = auto()
    REACT = auto()
    RESCUE = auto()
    LAND = auto()
    STAND_BY = auto()  # set from outside: hands off, whatever happens


class SafetyPilot:
    def __init__(self, world: World, drone: Drone, settings: Settings) -> None:
        self.world, self.drone, self.altitude = world, drone, settings.simulator.altitude
        self.task = Task.TAKE_OFF
        self.interventions = self.unasked_rescues = self.takeover_requests = 0
        self._settings = settings.supervisor
        self._tap_every = settings.supervisor.attention_interval / 2
        self._task_since = self._task_from = 0.0
        self._counted = False  # whether the present trouble has been counted; engaging ends it

    def update(self, now: float, mode: Mode, request: str) -> Gamepad:
        s, left, turned = self._where()
        task = self._next_task(now, mode, request, s, left, turned)
        if task != self.task:
            if task == Task.REACT or (
                task == Task.RESCUE and request and self.task == Task.ENGAGE and not self._counted
            ):
                self.takeover_requests += 1
            if task == Task.RESCUE and not self._counted:
                self.interventions += 1
                self.unasked_rescues += self.task == Task.WATCH
            self._counted = task == Task.RESCUE or (self._counted and task != Task.WATCH)
            self.task, self._task_since, self._task_from = task, now, s

        if task == Task.RESCUE:
            return Gamepad.holding(Control.TAKE_OVER, sticks=self.advice())
        if task == Task.TAKE_OFF and self.drone.state in AIRBORNE:
            return Gamepad(Sticks(up=math.copysign(0.08 + 0.3 * abs(self._climb_left()), self._climb_left())))
        if task == Task.WATCH:  # a tap now and then shows that it is still there
            return Gamepad(spare=now % self._tap_every < 0.2)
        control = {Task.TAKE_OFF: Control.TAKE_OFF, Task.ENGAGE: Control.ENGAGE, Task.LAND: Control.LAND}.get(task)
        waiting = self.drone.state in ("takingoff", "landing") or (now - self._task_since) % 0.6 < 0.3
        return Gamepad() if control is None or waiting else Gamepad.holding(control)

    def advice(self) -> Sticks:
        """What it would do with the sticks now, to fly down the centre line."""
        _, left, turned = self._where()
        forward, across = RESCUE_SPEED * max(0.0, 1 - abs(turned) / 0.6), limited(-left, 0.8)
        wanted = Velocity(forward + across * math.sin(turned), across * math.cos(turned), limited(-2 * turned))
        return sticks_for(wanted, self.drone.level_velocity, self._settings)

    def _where(self) -> tuple[float, float, float]:
        """Metres along the trail and to its left, and radians turned from it."""
        s, left = map(float, self.world.trail.locate(self.drone.position[:2]))
        return s, left, wrap(self.drone.yaw - self.world.trail.bearing(s, 2.0))

    def _next_task(self, now: float, mode: Mode, request: str, s: float, left: float, turned: float) -> Task:
        half, waited = float(self.world.half_width(s)), now - self._task_since
        if s >= self.world.trail.length and self.task != Task.STAND_BY:
            return Task.LAND
        match self.task:
            case Task.TAKE_OFF if self.drone.state in AIRBORNE and abs(self._climb_left()) < 0.03:
                return Task.ENGAGE
            case Task.ENGAGE if mode != Mode.MANUAL:
                return Task.WATCH
            case Task.ENGAGE if waited > ENGAGE_PATIENCE:
                return Task.RESCUE
            case Task.WATCH if mode != Mode.AUTO:
                return Task.REACT
            case Task.WATCH if abs(left) > half + STEPS_IN_AT or abs(turned) > math.radians(120):
                return Task.RESCUE
            case Task.REACT if waited > REACTION_TIME:
                return Task.RESCUE
            case Task.RESCUE if s - self._task_from > SHORTEST_RESCUE and not request:
                return Task.ENGAGE if abs(left) < 0.3 * half and abs(turned) < 0.15 else Task.RESCUE
        return self.task

    def _climb_left(self) -> float:
        """Allowing for how far the drone will coast."""
        return float(self.altitude - self.drone.position[2] - 0.35 * self.drone.velocity[2])
