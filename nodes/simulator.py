"""Simulates a flight along a trail."""

from pathlib import Path

from trailpilot.sim.courses import choose_world
from trailpilot.sim.report import write_flight
from trailpilot.sim.simulation import Simulation

from .base import run
from .simulating import SimulatingNode


class SimulatorNode(SimulatingNode[Simulation]):
    def __init__(self) -> None:
        super().__init__("course", "seed", "length", "speed")
        self._world = choose_world(self.arguments["course"], self.arguments["seed"], self.arguments["length"])
        self.title, self.length = self._world.name, round(self._world.trail.length)

    def begin(self) -> Simulation:
        return Simulation(self._world, self.settings, self.start_gazebo(self._world))

    def report(self, folder: Path, flight: Simulation, threshold: float) -> str:
        return write_flight(folder, flight, threshold)


def main() -> None:
    run(SimulatorNode)


if __name__ == "__main__":
    main()
