"""Measure a flight, staged hazards, learning from takeovers or goal navigation, in Gazebo without ROS."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trailpilot.cli.options import add_autopilot, add_world, launch_arguments, whole_number
from trailpilot.errors import BadInput
from trailpilot.files import write_json
from trailpilot.paths import SHIPPED_GOAL_MODEL, SHIPPED_MODEL

if TYPE_CHECKING:
    from trailpilot.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("benchmark", choices=["flight", "hazards", "learn", "goal"])
    add_world(parser)
    add_autopilot(parser, speed=2)
    parser.set_defaults(model=None)
    parser.add_argument("--rooms", type=whole_number(2, 100), metavar="N", help="for `bench goal` (20)")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")


def run(options: Namespace) -> None:
    from trailpilot.settings import launch_settings

    if options.rooms and options.benchmark != "goal":
        raise BadInput("only `bench goal` has rooms; leave --rooms out")
    options.model = options.model or (SHIPPED_GOAL_MODEL if options.benchmark == "goal" else SHIPPED_MODEL)
    settings = launch_settings(launch_arguments(options) | {"driver": "sim"})
    figures = {"learn": _learn, "goal": _goal}.get(options.benchmark, _fly)(options, settings)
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


def _seed_alone(options: Namespace) -> int:
    from trailpilot.parameters import checked
    from trailpilot.sim.courses import SeededTrail

    if options.course or options.length:
        raise BadInput(f"`bench {options.benchmark}` draws its own worlds; leave --course and --length out")
    return int(checked(SeededTrail, {"seed": options.seed or 0}, "bench")["seed"])


def _goal(options: Namespace, settings: "Settings") -> dict[str, Any]:
    from trailpilot.learning.goal.scoring import ROOMS, score_policy

    if options.speed or options.config:
        raise BadInput("`bench goal` steps from cell to cell and flies nothing; leave --speed and --config out")
    return score_policy(options.model, _seed_alone(options), options.rooms or ROOMS)


def _learn(options: Namespace, settings: "Settings") -> dict[str, Any]:
    seed = _seed_alone(options)

    from trailpilot.learning.practice import compare_strategies

    return compare_strategies(seed, options.model, settings)
