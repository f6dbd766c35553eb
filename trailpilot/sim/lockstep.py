"""Flies a simulation with no ROS, as fast as frames render. The same world and model give the same flight."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from trailpilot.control.autopilot import Autopilot
from trailpilot.control.status import Status
from trailpilot.settings import Settings
from trailpilot.sim.gazebo import Gazebo
from trailpilot.sim.simulation import Simulation
from trailpilot.sim.stage import flight_lens
from trailpilot.sim.world import World


def fly(simulation: Simulation, autopilot: Autopilot) -> Iterator[Status]:
    """Yields after each tick, so that the caller can watch the flight, disturb it or end it."""
    supervisor, status = autopilot.supervisor, Status()
    simulation.aim_camera(autopilot.classifier.card.camera_tilt, 0)
    while not simulation.outcome:
        now, seen = simulation.time, simulation.observe(status)
        supervisor.craft.state = seen.flying_state
        if seen.odometry:
            supervisor.senses.on_odometry(seen.odometry.velocity, now, now)
        if seen.gamepad and (action := autopilot.on_gamepad(seen.gamepad, now)):
            simulation.drone.act(action)
        command, prediction = autopilot.on_frame(seen.image, now)
        simulation.drone.command(supervisor.step(now).sticks)
        status = Status(supervisor.mode, supervisor.request, command, prediction.uncertainty)
        simulation.advance(status)
        yield status


def fly_world(world: World, model: Path, settings: Settings) -> dict[str, Any]:
    """One whole flight, with a progress bar. Returns its summary."""
    autopilot, length = Autopilot(model, settings), round(world.trail.length)
    with (
        Gazebo(world, flight_lens(settings)) as gazebo,
        tqdm(desc=world.name, total=length, unit="m", mininterval=2) as bar,
    ):
        simulation = Simulation(world, settings, gazebo.render)
        for _ in fly(simulation, autopilot):
            bar.update(min(round(simulation.progress), length) - bar.n)
    return simulation.summary()
