"""Fly a trail in Gazebo through the full ROS graph."""

import os
from argparse import ArgumentParser, Namespace

from trailpilot.cli.options import add_flight, add_world, launch_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add_world(parser)
    add_flight(parser, speed=2)


def run(options: Namespace) -> int:
    from trailpilot.cli.launcher import launch
    from trailpilot.domains import DOMAINS, claim_domain, current_domain
    from trailpilot.preflight import check_common
    from trailpilot.sim.courses import choose_world

    # The nodes check all this too, but here a mistake costs one line and not six.
    arguments = launch_arguments(options)
    check_common(arguments | {"driver": "sim"})
    choose_world(options.course, options.seed, options.length)

    domain, claim = claim_domain("simulation", [current_domain()] if os.environ.get("ROS_DOMAIN_ID") else DOMAINS)
    if domain != current_domain():
        print(f"Another simulation is running, so this one has ROS_DOMAIN_ID={domain}", flush=True)
    os.environ["ROS_DOMAIN_ID"] = str(domain)
    with claim:
        if (status := launch("sim", arguments)) is None:
            raise KeyboardInterrupt
    return status
