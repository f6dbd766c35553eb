"""Keeps two simulations out of one ROS domain, where each would fly the other's drone."""

import os
import socket
from collections.abc import Sequence
from contextlib import suppress

from trailpilot.errors import BadInput

DOMAINS = range(102)  # those whose ports ROS calls safe on Linux


def current_domain() -> int:
    text = os.environ.get("ROS_DOMAIN_ID") or "0"
    if not text.isdecimal() or int(text) > 232:
        raise BadInput(f"ROS_DOMAIN_ID is {text!r}; it must be a number from 0 to 232")
    return int(text)


def claim_domain(role: str, domains: Sequence[int]) -> tuple[int, socket.socket]:
    """The first domain in which nothing else has this role, and a claim that lasts until it is closed."""
    held = socket.socket(socket.AF_UNIX)
    for domain in domains:
        with suppress(OSError):
            held.bind(f"\0trailpilot-{role}-{domain}")  # an abstract name, which goes with its process
            return domain, held
    held.close()
    raise BadInput(f"another simulation is running in ROS domain {domains[-1]}; set ROS_DOMAIN_ID to another number")
