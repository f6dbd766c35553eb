"""`bench latency`: runs `fly` against the emulator, works its gamepad, and times it from outside."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.qos import QoSProfile
from std_msgs.msg import Header

from trailpilot.control.gamepad import Control, Gamepad, Layout
from trailpilot.control.motion import Velocity
from trailpilot.control.supervisor import Mode
from trailpilot.control.velocity_loop import sticks_for
from trailpilot.emulator.reel import Reel, film
from trailpilot.emulator.server import Emulator
from trailpilot.errors import Failure
from trailpilot.files import write_json
from trailpilot.latency.frame import time_frame
from trailpilot.latency.trace import Trace, Turn
from trailpilot.latency.usage import Usage
from trailpilot.paths import SHARE
from trailpilot.perception.card import Card
from trailpilot.sim.courses import choose_world

from . import endings, messages, topics
from .base import TrailpilotNode, run

ADDRESS = "127.0.0.1"
PATIENCE = 60.0  # s for the stack to start, and again for it to take off and engage
SETTLING = 1.0  # s
BACKLOG = QoSProfile(depth=100)
# The stack is ready when the autopilot has all that it needs, and the nodes that publish none of that have reported.
SIGNS_OF_LIFE = (topics.COMMAND, topics.UNCERTAINTY, topics.ODOMETRY, topics.CMD_VEL, topics.GUARD)
REPORTERS = ("gamepad", "recorder")


class StopwatchNode(TrailpilotNode):
    def __init__(self) -> None:
        super().__init__("stopwatch", "model", "seed", "seconds", "json")
        self._resources, self._trace, self._layout = ExitStack(), Trace(), Layout(self.settings.gamepad)
        self._unheard = {*(topic.name for topic in SIGNS_OF_LIFE), *REPORTERS}
        self._mode = ""
        self._publish_joy = self.publisher(topics.JOY)
        self._listeners = [
            self.create_subscription(kind, name, partial(self._on_sign_of_life, name), qos)
            for name, kind, qos in SIGNS_OF_LIFE
        ]
        self.subscribe(topics.DIAGNOSTICS, self._on_diagnostics)
        self.follow(topics.MODE, self, "_mode")

    def work(self) -> None:
        world = choose_world(seed=self.arguments["seed"], length="5" if self.arguments["seed"] else "")
        with endings.at_once():
            frames = film(world, Card.read(self.model).camera_tilt)
            figures = time_frame(frames, self.model, self.settings)
        self._emulator = self._resources.enter_context(Emulator(ADDRESS, world, self.settings, Reel(frames)))

        launched_at, self._stack = time.monotonic(), self._launch()
        self._require(lambda: not self._unheard, "start")
        ready = round(time.monotonic() - launched_at, 2)
        self._begin_trace()
        self.every(0.05, self._work_gamepad)
        self._require(lambda: self._mode == Mode.AUTO, "engage")
        self._wait(SETTLING)

        usage, start = Usage(self._stack.pid), time.time()
        self._wait(float(self.arguments["seconds"]))
        end, used = time.time(), usage.figures()
        self._wait(SETTLING)
        write_json(Path(self.arguments["json"]), figures | self._trace.figures(start, end) | used | {"ready_s": ready})

    def finish(self) -> None:
        self._resources.close()

    def _launch(self) -> subprocess.Popen[bytes]:
        """Under this node's namespace, where no real drone is."""
        folder = Path(self._resources.enter_context(tempfile.TemporaryDirectory(prefix="trailpilot-latency-")))
        flags = {"address": ADDRESS, "namespace": self.get_namespace().strip("/"), "model": self.model}
        flags |= {"config": SHARE / "config/latency.yaml", "out": folder / "flight"}
        command = ["setpriv", "--pdeathsig", "TERM", sys.executable, "-P", "-m", "trailpilot", "fly"]
        command += [f"--{name}={value}" for name, value in flags.items()]
        stack = subprocess.Popen(command, stdout=subprocess.DEVNULL, process_group=0)
        self._resources.callback(self._land, stack)
        return stack

    def _land(self, stack: subprocess.Popen[bytes]) -> None:
        self._emulator.drone.state = "landed"
        stack.terminate()
        while stack.poll() is None:
            self._emulator.serve()

    def _begin_trace(self) -> None:
        for listener in self._listeners:
            self.destroy_subscription(listener)
        handlers: dict[str, Any] = {
            topics.CAMERA_INFO.name: lambda info: self._trace.frames.append(messages.seconds(info.header.stamp)),
            topics.COMMAND.name: self._on_command,
            topics.CMD_VEL.name: self._on_cmd_vel,
        }
        for name, kind, _ in (topics.CAMERA_INFO, topics.COMMAND, topics.CMD_VEL):
            self.create_subscription(kind, name, handlers[name], BACKLOG)

    def _on_sign_of_life(self, name: str, _: object) -> None:
        self._unheard.discard(name)

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        self._unheard -= {status.name.removeprefix(f"{self.get_namespace()}/") for status in message.status}

    def _on_command(self, message: TwistStamped, info: dict[str, int]) -> None:
        sticks = sticks_for(messages.velocity_from(message.twist), Velocity(), self.settings.supervisor)
        self._trace.commands[messages.seconds(message.header.stamp)] = _turn(sticks.turn, info)

    def _on_cmd_vel(self, message: Twist, info: dict[str, int]) -> None:
        self._trace.sticks.append(_turn(message.angular.z, info))

    def _work_gamepad(self) -> None:
        control = Control.TAKE_OFF if self._emulator.drone.state == "landed" else Control.ENGAGE
        tap = Gamepad(spare=True) if self._mode == Mode.AUTO else Gamepad.holding(control)
        pad = tap if self.now() % 0.4 < 0.2 else Gamepad()
        self._publish_joy(messages.joy_message(pad, self._layout, Header(stamp=self.stamp())))

    def _wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        """The drone is on a treadmill: it meets no tree, and its battery never runs down."""
        deadline, emulator = time.monotonic() + seconds, self._emulator
        while not until() and time.monotonic() < deadline:
            if self._stack.poll() is not None:
                raise Failure("the flight stack ended before it was measured; try `doctor`")
            emulator.drone.position[:2], emulator.firmware.battery = 0, 100
            self.spin(emulator.until_due)
            emulator.serve(wait=False)

    def _require(self, condition: Callable[[], bool], what: str) -> None:
        self._wait(PATIENCE, condition)
        if not condition():
            raise Failure(f"the flight stack did not {what} in {PATIENCE:.0f} s; try `doctor`")


def _turn(stick: float, info: dict[str, int]) -> Turn:
    """With the middleware's times, which do not wait for this process."""
    return Turn(info["source_timestamp"] / 1e9, info["received_timestamp"] / 1e9, stick)


def main() -> None:
    run(StopwatchNode)


if __name__ == "__main__":
    main()
