"""Measure a flight, staged hazards or learning from takeovers, in lockstep Gazebo without ROS."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trailpilot.cli.options import add_autopilot, add_world, launch_arguments
from trailpilot.errors import BadInput
from trailpilot.files import write_json

if TYPE_CHECKING:
    from trailpilot.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("benchmark", choices=["flight", "hazards", "learn"])
    add_world(parser)
    add_autopilot(parser, speed=2)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")


def run(options: Namespace) -> None:
    from trailpilot.settings import launch_settings

    settings = launch_settings(launch_arguments(options) | {"driver": "sim"})
    figures = _learn(options, settings) if options.benchmark == "learn" else _fly(options, settings)
    print("\n".join(f"{name}: {value}" for name, value in figures.items()))
    if options.json:
        write_json(options.json, figures)


def _fly(options: Namespace, settings: "Settings") -> dict[str, Any]:
    from trailpilot.sim.courses import choose_world
    from trailpilot.sim.hazards import SPEED, stage_hazards
    from trailpilot.sim.lockstep import fly_world

    if options.benchmark == "hazards" and options.speed:
        raise BadInput(f"hazards are staged at {SPEED:g} m/s; leave --speed out")
    measure = fly_world if options.benchmark == "flight" else stage_hazards
    return measure(choose_world(options.course, options.seed, options.length), options.model, settings)


def _learn(options: Namespace, settings: "Settings") -> dict[str, Any]:
    from trailpilot.parameters import checked
    from trailpilot.sim.courses import SeededTrail

    if options.course or options.length:
        raise BadInput("`bench learn` draws its own trails; leave --course and --length out")
    seed = checked(SeededTrail, {"seed": options.seed or 0}, "bench")["seed"]

    from trailpilot.learning.practice import compare_strategies

    return compare_strategies(seed, options.model, settings)
