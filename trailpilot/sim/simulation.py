"""One flight in one world, a camera frame at a time. The ROS graph and the lockstep loop both drive this."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from trailpilot.arrays import Image
from trailpilot.bebop.lens import BEBOP_SIZE
from trailpilot.control.gamepad import Gamepad
from trailpilot.control.motion import Odometry, camera_angles
from trailpilot.control.status import Status
from trailpilot.settings import Settings
from trailpilot.sim.camera import CameraPose, Lens
from trailpilot.sim.drone import ODOMETRY_PERIOD, Drone
from trailpilot.sim.flight_log import FlightLog, Tick
from trailpilot.sim.human_pilot import HumanPilot
from trailpilot.sim.safety_pilot import SafetyPilot, Task
from trailpilot.sim.streams import Stream, random_stream
from trailpilot.sim.world import World

FRAME_RATE = 30
SUBSTEPS = 4
STALLED_AFTER = 60.0  # s without a metre of progress
APART_FOR = 1.0  # s between two touches that count as two collisions


class Observation(NamedTuple):
    """All that the autopilot gets. None of it is ground truth."""

    image: Image
    odometry: Odometry | None  # in one tick of six
    flying_state: str
    gamepad: Gamepad | None  # none when a person flies


def flight_lens(settings: Settings) -> Lens:
    width, height = (round(side * settings.simulator.render_scale) for side in BEBOP_SIZE)
    return Lens(width, height)


class Simulation:
    """In each tick: `observe`, give `drone` its commands, `advance`."""

    def __init__(self, world: World, settings: Settings, render: Callable[[CameraPose], Image]) -> None:
        self.world, self.settings, self._render = world, settings, render
        self.drone = Drone(settings.simulator, random_stream(Stream.DRONE, world.look.seed))
        self.pilot: SafetyPilot | HumanPilot = SafetyPilot(world, self.drone, settings)
        self.log = FlightLog(world.trail.length)
        self.tick = 0
        self._aim = (0.0, 0.0)
        in_transit = round(settings.simulator.video_delay * FRAME_RATE * SUBSTEPS) + 1
        self._poses = deque([self.drone.camera_pose(*self._aim)] * in_transit, in_transit)
        self._image = render(self._poses[0])
        self._next_image: Image | None = None
        self.progress = 0.0  # m along the trail, in steps of about one
        self._progressed_at, self._touched_at = 0.0, -math.inf

    @property
    def time(self) -> float:
        return self.tick / FRAME_RATE

    @property
    def outcome(self) -> str:
        """Empty while the flight goes on."""
        if self.drone.state == "landed" and self.pilot.task != Task.TAKE_OFF:
            return "finished" if self.pilot.task == Task.LAND else "landed early"
        scripted = isinstance(self.pilot, SafetyPilot)
        return "stalled" if scripted and self.time - self._progressed_at > STALLED_AFTER else ""

    def hand_to_human(self) -> None:
        if isinstance(self.pilot, SafetyPilot):
            self.pilot = HumanPilot(self.pilot)

    def observe(self, status: Status) -> Observation:
        self.shown = self._image
        odometry = None if self.tick % round(ODOMETRY_PERIOD * FRAME_RATE) else self.drone.measure()
        return Observation(
            self._image, odometry, self.drone.state, self.pilot.update(self.time, status.mode, status.request)
        )

    def aim_camera(self, tilt: float, pan: float) -> None:
        """Degrees up and to the left, within the Bebop's limits."""
        if math.isfinite(tilt + pan):
            self._aim = camera_angles(tilt, pan)

    def render_ahead(self) -> None:
        """Optional: the next frame was exposed in the past, so it can be rendered while the autopilot works."""
        if len(self._poses) > SUBSTEPS:
            self._next_image = self._render(self._poses[SUBSTEPS])

    def advance(self, status: Status) -> None:
        """`status` is the autopilot's answer to the latest observation."""
        s, left = map(float, self.world.trail.locate(self.drone.position[:2]))
        if self.pilot.task not in (Task.TAKE_OFF, Task.LAND):
            x, y, _ = self.drone.position.tolist()
            self.log.add(Tick(self.time, x, y, s, left, status), self._image)
        if s > self.progress + 1:
            self.progress, self._progressed_at = s, self.time

        for _ in range(SUBSTEPS):
            self.drone.step(1 / FRAME_RATE / SUBSTEPS)
            if self.drone.bump(self.world):
                self.log.collisions += self.time - self._touched_at > APART_FOR
                self._touched_at = self.time
            self._poses.append(self.drone.camera_pose(*self._aim))
        self.tick += 1
        self._image = self._render(self._poses[0]) if self._next_image is None else self._next_image
        self._next_image = None

    def summary(self) -> dict[str, Any]:
        return {
            "world": self.world.name,
            "outcome": self.outcome or "interrupted",
            "length_m": self.world.trail.length,
            "interventions": self.pilot.interventions,
            "unasked_rescues": self.pilot.unasked_rescues,
            "takeover_requests": self.pilot.takeover_requests,
            **self.log.score(),
        }
