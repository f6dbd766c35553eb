"""Publishes each frame's uncertainty, and the reason for a takeover request while it is too high."""

from sensor_msgs.msg import Image
from std_msgs.msg import Float32

from trailpilot.perception.card import Card
from trailpilot.perception.monitor import Monitor

from . import messages, topics
from .base import TrailpilotNode, run


class MonitorNode(TrailpilotNode):
    def __init__(self) -> None:
        super().__init__("monitor", "model")
        self._monitor = Monitor(self.settings.monitor, Card.read(self.model).threshold)
        self._publish_score = self.publisher(topics.UNCERTAINTY)
        self._announce_request = self.announcer(topics.DOUBT)
        self.subscribe(topics.SAMPLES, self._on_samples)

    def _on_samples(self, message: Image) -> None:
        prediction = messages.prediction_from(message)
        self._announce_request(self._monitor.update(prediction, self.now()))
        self._publish_score(Float32(data=prediction.uncertainty))


def main() -> None:
    run(MonitorNode)


if __name__ == "__main__":
    main()
