"""Takes the safety pilot's place when a person has a gamepad: it flies nothing, and only keeps the count."""

from trailpilot.control.status import Handovers
from trailpilot.control.supervisor import Mode
from trailpilot.sim.safety_pilot import SafetyPilot, Task


class HumanPilot:
    def __init__(self, relieved: SafetyPilot) -> None:
        self.task, self._world, self._drone = relieved.task, relieved.world, relieved.drone
        self._handovers = Handovers()
        self._handovers.takeovers, self._handovers.requests = relieved.interventions, relieved.takeover_requests

    @property
    def interventions(self) -> int:
        return self._handovers.takeovers

    @property
    def takeover_requests(self) -> int:
        return self._handovers.requests

    @property
    def unasked_rescues(self) -> int:
        return max(self.interventions - self.takeover_requests, 0)

    def update(self, now: float, mode: Mode, request: str) -> None:
        trail = self._world.trail
        if self.task == Task.LAND or trail.locate(self._drone.position[:2])[0] >= trail.length:
            self.task = Task.LAND
        elif self._drone.state not in ("landed", "takingoff"):
            self.task = Task.WATCH
            self._handovers.update(mode)
