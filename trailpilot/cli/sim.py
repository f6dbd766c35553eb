"""Fly a trail in Gazebo through the full ROS graph."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from trailpilot.cli.options import add_flight, flight_settings
from trailpilot.files import require_unused
from trailpilot.paths import SHARE


def add_arguments(parser: ArgumentParser) -> None:
    add_flight(parser)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="a new folder for the report; one under flights/ by default"
    )


def run(options: Namespace) -> int:
    from trailpilot.cli.launch_file import read_launch_file
    from trailpilot.cli.launcher import launch
    from trailpilot.domains import DOMAINS, claim_domain, current_domain
    from trailpilot.perception.classifier import Classifier
    from trailpilot.sim.courses import choose_world

    # The nodes check all this too, but here a mistake costs one line and not six.
    flight_settings(options)
    choose_world(options.course, options.seed, options.length)
    Classifier(options.model)
    if options.out:
        require_unused(options.out)

    domain, claim = claim_domain("launcher", [current_domain()] if os.environ.get("ROS_DOMAIN_ID") else DOMAINS)
    if domain != current_domain():
        print(f"Another simulation is running, so this one has ROS_DOMAIN_ID={domain}", flush=True)
    os.environ["ROS_DOMAIN_ID"] = str(domain)
    names = ("course", "seed", "length", "speed", "out", "model", "config")
    with claim:
        arguments = {name: str(value) for name in names if (value := getattr(options, name))}
        return launch(read_launch_file(SHARE / "launch/sim.launch.xml", arguments))
