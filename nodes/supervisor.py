"""The only publisher of `cmd_vel`: on each new command, on each gamepad message, and on a timer."""

from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Joy
from std_msgs.msg import Empty

from trailpilot.control.gamepad import Gamepad
from trailpilot.control.motion import HOVER
from trailpilot.control.supervisor import Supervisor

from . import messages, topics
from .base import TrailpilotNode, run


class SupervisorNode(TrailpilotNode):
    def __init__(self) -> None:
        super().__init__("supervisor")
        self._supervisor = supervisor = Supervisor(self.settings.supervisor)
        self._reason = ""
        self._publish_sticks = self.publisher(topics.CMD_VEL)
        self._publish_action = {action: self.publisher(topic) for action, topic in topics.ACTIONS.items()}
        self._announce_mode = self.announcer(topics.MODE)
        self.subscribe(topics.JOY, self._on_joy)
        self.subscribe(topics.COMMAND, self._on_command)
        self.subscribe(topics.ODOMETRY, self._on_odometry)
        self.subscribe(topics.UNCERTAINTY, lambda message: supervisor.on_uncertainty(message.data, self.now()))
        self.subscribe(topics.PICTURE_CHANGED, lambda message: supervisor.on_picture(message.data, self.now()))
        self.subscribe(topics.TAKEOVER_REQUEST, lambda message: setattr(supervisor, "request", message.data))
        self.subscribe(topics.FLYING_STATE, lambda message: setattr(supervisor, "flying_state", message.data))
        self.create_timer(1 / self.settings.supervisor.rate, self._send)

    def finish(self) -> None:
        self._publish_sticks(messages.sticks_message(HOVER))

    def _on_joy(self, message: Joy) -> None:
        pad = Gamepad.from_joy(message.axes, message.buttons)
        if pad and (action := self._supervisor.on_gamepad(pad, self.now())):
            self._publish_action[action](Empty())
        self._send()

    def _on_command(self, message: TwistStamped) -> None:
        self._supervisor.on_command(messages.velocity_from(message.twist), self.now())
        self._send()

    def _on_odometry(self, message: Odometry) -> None:
        self._supervisor.on_odometry(messages.velocity_from(message.twist.twist), self.now())

    def _send(self) -> None:
        supervisor = self._supervisor
        self._publish_sticks(messages.sticks_message(supervisor.output(self.now())))
        self._announce_mode(supervisor.mode.value)
        if supervisor.reason not in ("", self._reason):
            self.get_logger().warning(f"{supervisor.mode}: {supervisor.reason}")
        self._reason = supervisor.reason


def main() -> None:
    run(SupervisorNode)


if __name__ == "__main__":
    main()
