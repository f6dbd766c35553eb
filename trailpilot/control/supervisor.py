"""Decides who flies: a state machine with no sockets and no clock."""

import math
from enum import StrEnum

from trailpilot.control import gamepad
from trailpilot.control.gamepad import Gamepad
from trailpilot.control.motion import HOVER, Sticks, Velocity
from trailpilot.control.velocity_loop import VelocityLoop
from trailpilot.settings import SupervisorSettings

CUT_MOTORS_AFTER = 1.0  # s that the chord must be held
AIRBORNE = ("hovering", "flying")


class Mode(StrEnum):
    MANUAL = "manual"  # the sticks fly
    AUTO = "auto"  # the camera flies
    HOLD = "hold"  # hovering, until the pilot takes over or engages again


class Action(StrEnum):
    """By the name of the drone's topic."""

    TAKE_OFF = "takeoff"
    LAND = "land"
    CUT_MOTORS = "reset"


class Supervisor:
    """Feed it each input as it arrives, and send what `output` returns. An input that is not finite is missing."""

    def __init__(self, settings: SupervisorSettings) -> None:
        self.settings = settings
        self.mode = Mode.MANUAL
        self.reason = ""  # why it last held or refused; empty once engaged
        self.request = ""  # the monitor's
        self.flying_state: str | None = None  # None for a driver that reports none
        self._told_to_fly = False
        self._loop = VelocityLoop(settings)
        self._command = self._velocity = Velocity()
        self._pad = Gamepad()
        self._chord_since = math.inf
        self._arrivals: dict[str, float] = {}
        self._timeouts = {
            "gamepad": settings.gamepad_timeout,
            "steering command": settings.command_timeout,
            "uncertainty score": settings.command_timeout,
            "change in the picture": settings.frozen_timeout,
            "odometry": settings.odometry_timeout,
        }

    def on_command(self, command: Velocity, now: float) -> None:
        self._command = command
        self._arrived("steering command", now, *command)

    def on_uncertainty(self, score: float, now: float) -> None:
        self._arrived("uncertainty score", now, score)

    def on_picture(self, changed: bool, now: float) -> None:
        if changed:
            self._arrived("change in the picture", now)

    def on_odometry(self, velocity: Velocity, now: float) -> None:
        self._velocity = velocity
        self._arrived("odometry", now, *velocity)

    def on_gamepad(self, pad: Gamepad, now: float) -> Action | None:
        """Buttons act as they go down. One that is already down when the gamepad appears has not been pressed."""
        live = self._fresh("gamepad", now)
        before, self._pad = self._pad.held if live else pad.held, pad
        self._arrived("gamepad", now)

        def pressed(chord: frozenset[int]) -> bool:
            return chord <= pad.held and not chord <= before

        if pressed(gamepad.CUT_MOTORS):
            self._chord_since = now
        elif not (live and pad.held >= gamepad.CUT_MOTORS):
            self._chord_since = math.inf
        if now - self._chord_since >= CUT_MOTORS_AFTER:
            return self._end_flight(Action.CUT_MOTORS)
        if pressed(gamepad.LAND) or (not live and pad.held >= gamepad.LAND):
            return self._end_flight(Action.LAND)

        pilot_flies = self._sticks() != HOVER or pad.held >= gamepad.TAKE_OVER
        if pilot_flies:
            self.mode = Mode.MANUAL
        if pressed(gamepad.ENGAGE) and self.mode != Mode.AUTO:
            objection = "the sticks are not centred" if pilot_flies else self._objection(now)
            self.mode, self.reason = (self.mode, f"cannot engage: {objection}") if objection else (Mode.AUTO, "")
        if pressed(gamepad.TAKE_OFF):
            if not pilot_flies and self.flying_state in (None, "landed"):
                self._told_to_fly = True
                return Action.TAKE_OFF
            self.reason = (
                f"cannot take off: {'the sticks are not centred' if pilot_flies else 'the drone is not landed'}"
            )
        return None

    def output(self, now: float) -> Sticks:
        if self.mode == Mode.AUTO and (objection := self._objection(now)):
            self.mode, self.reason = Mode.HOLD, objection
        if self.mode == Mode.AUTO:
            return self._loop.update(self._command, self._velocity, now)
        self._loop.reset()
        return self._sticks() if self.mode == Mode.MANUAL and self._fresh("gamepad", now) else HOVER

    def _objection(self, now: float) -> str:
        """Why the autopilot may not fly now, if anything stands against it."""
        airborne = self._told_to_fly if self.flying_state is None else self.flying_state in AIRBORNE
        if not airborne:
            return "the drone is not airborne"
        return next((f"no recent {name}" for name in self._timeouts if not self._fresh(name, now)), self.request)

    def _end_flight(self, action: Action) -> Action:
        self.mode, self._told_to_fly = Mode.MANUAL, False
        return action

    def _sticks(self) -> Sticks:
        return Sticks(*(axis if abs(axis) > self.settings.stick_deadzone else 0.0 for axis in self._pad.sticks))

    def _arrived(self, name: str, now: float, *values: float) -> None:
        self._arrivals[name] = now if all(map(math.isfinite, values)) else -math.inf

    def _fresh(self, name: str, now: float) -> bool:
        return 0 <= now - self._arrivals.get(name, -math.inf) <= self._timeouts[name]
