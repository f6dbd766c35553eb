"""What every node shares: checked parameters, topics by name, and a clean end."""

import math
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import rclpy
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import try_shutdown

from trailpilot.errors import Failure
from trailpilot.parameters import require_known
from trailpilot.paths import SHIPPED_MODEL
from trailpilot.settings import SECTIONS, load_settings

from . import endings
from .topics import Topic


class TrailpilotNode(Node):
    """`arguments` names the text parameters that a launch file hands on. Any parameter left empty keeps its default."""

    def __init__(self, name: str, *arguments: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)
        given: dict[str, Any] = {key: self.get_parameter(key).value for key in self.get_parameters_by_prefix("")}
        for built_in in ("use_sim_time", "start_type_description_service"):
            given.pop(built_in, None)
        own = fields(SECTIONS[name]) if name in SECTIONS else ()
        for key in given:
            require_known(key, ["config", *arguments, *(field.name for field in own)], f"{name}: no parameter")
            self.undeclare_parameter(key)

        self.arguments = {key: str(given.pop(key, "")) for key in ("config", *arguments)}
        config = Path(self.arguments["config"]) if self.arguments["config"] else None
        changes = {key: value for key, value in given.items() if value != ""}
        self.settings = load_settings(config, **({name: changes} if own else {}))

        for key, text in self.arguments.items():
            self.declare_parameter(key, text, ParameterDescriptor(read_only=True), ignore_override=True)
        for field in own:
            descriptor = ParameterDescriptor(description=field.metadata["meaning"], read_only=True)
            low, high = field.metadata["low"], field.metadata["high"]
            if field.type is float:
                descriptor.floating_point_range = [FloatingPointRange(from_value=float(low), to_value=float(high))]
            elif field.type is int:
                descriptor.integer_range = [IntegerRange(from_value=low, to_value=high)]
            value = getattr(getattr(self.settings, name), field.name)
            self.declare_parameter(field.name, value, descriptor, ignore_override=True)

    @property
    def model(self) -> Path:
        return Path(self.arguments["model"] or SHIPPED_MODEL)

    def now(self) -> float:
        """On the ROS clock, so simulated in a simulation."""
        return float(self.get_clock().now().nanoseconds) / 1e9

    def publisher(self, topic: Topic) -> Callable[[Any], None]:
        return self.create_publisher(topic.kind, topic.name, topic.qos).publish

    def announcer(self, topic: Topic) -> Callable[[str], None]:
        """Publishes text on a latched topic when it changes."""
        publish, last = self.publisher(topic), None

        def announce(text: str) -> None:
            nonlocal last
            if text != last:
                last = text
                publish(topic.kind(data=text))

        return announce

    def subscribe(self, topic: Topic, callback: Callable[[Any], None]) -> None:
        self.create_subscription(topic.kind, topic.name, callback, topic.qos)

    def spin(self, seconds: float = math.inf) -> None:
        """Handle one message or timer, waiting no longer than `seconds` for it. A signal ends the node here."""
        self._spinner.spin_once(timeout_sec=min(seconds, 0.2))
        endings.check()

    def work(self) -> None:
        while True:
            self.spin()

    def finish(self) -> None:
        """Called however the node ends, while it can still publish."""


def run(make: Callable[[], TrailpilotNode]) -> None:
    """A node's `main`. It ends quietly on a signal, and with one line on bad input."""
    endings.listen()
    status, node = 0, None
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = make()
        node.work()
    except endings.Ended as ending:
        status = ending.exit_status
    except Failure as error:
        print(f"trailpilot: {error}", file=sys.stderr)
        status = error.exit_status
    finally:
        if node:
            node.finish()
            node.destroy_node()
        try_shutdown()
    sys.exit(status)
