"""Measure a flight, or staged hazards, in lockstep Gazebo without ROS."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from trailpilot.cli.options import add_autopilot, add_world, launch_arguments
from trailpilot.errors import BadInput
from trailpilot.files import write_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("benchmark", choices=["flight", "hazards"])
    add_world(parser)
    add_autopilot(parser, speed=2)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")


def run(options: Namespace) -> None:
    from trailpilot.settings import launch_settings
    from trailpilot.sim.courses import choose_world
    from trailpilot.sim.hazards import SPEED, stage_hazards
    from trailpilot.sim.lockstep import fly_world

    if options.benchmark == "hazards" and options.speed:
        raise BadInput(f"hazards are staged at {SPEED:g} m/s; leave --speed out")
    measure = fly_world if options.benchmark == "flight" else stage_hazards
    figures = measure(
        choose_world(options.course, options.seed, options.length),
        options.model,
        launch_settings(launch_arguments(options) | {"driver": "sim"}),
    )
    print("\n".join(f"{name}: {value}" for name, value in figures.items()))
    if options.json:
        write_json(options.json, figures)
