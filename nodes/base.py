"""What every node shares: checked parameters, topics by name, and a clean end."""

import signal
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from types import FrameType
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

from .topics import Topic

ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class TrailpilotNode(Node):
    """`arguments` names the text parameters that a launch file hands on. Any parameter left empty keeps its default."""

    def __init__(self, name: str, *arguments: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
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

    def work(self, executor: SingleThreadedExecutor) -> None:
        while True:
            executor.spin_once(timeout_sec=0.2)  # Python hears of a signal only between waits

    def finish(self) -> None:
        """Called however the node ends, while it can still publish."""


def run(make: Callable[[], TrailpilotNode]) -> None:
    """A node's `main`. It ends quietly on a signal, and with one line on bad input."""
    for ending in ENDINGS:
        signal.signal(ending, _interrupt)
    status, node = 0, None
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = make()
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        node.work(executor)
    except KeyboardInterrupt as interrupt:
        status = 0 if interrupt.args[0] == signal.SIGINT else 128 + interrupt.args[0]
    except Failure as error:
        print(f"trailpilot: {error}", file=sys.stderr)
        status = error.exit_status
    finally:
        _ignore_signals()
        if node:
            node.finish()
            node.destroy_node()
        try_shutdown()
    sys.exit(status)


def _interrupt(number: int, _: FrameType | None) -> None:
    _ignore_signals()  # a launcher repeats itself, which must not cut the clean-up short
    raise KeyboardInterrupt(number)


def _ignore_signals() -> None:
    for ending in ENDINGS:
        signal.signal(ending, signal.SIG_IGN)
