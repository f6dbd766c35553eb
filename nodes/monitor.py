"""Publishes each frame's uncertainty, and the reason for a takeover request while it is too high."""

from collections.abc import Callable

from sensor_msgs.msg import Image
from std_msgs.msg import Float32

from trailpilot.arrays import Array
from trailpilot.goal.decision import Decision
from trailpilot.perception.card import Card
from trailpilot.perception.monitor import Monitor, Scored
from trailpilot.perception.prediction import Prediction

from . import messages, topics
from .base import TrailpilotNode, run


class MonitorNode(TrailpilotNode):
    shares_memory = False

    def __init__(self) -> None:
        super().__init__("monitor", "model")
        card = Card.read(self.model)
        self._monitor = Monitor(self.settings.monitor, card.threshold)
        self._read: Callable[[Array], Scored] = Decision if card.task == "goal" else Prediction
        self._publish_score = self.publisher(topics.UNCERTAINTY)
        self._announce_request = self.announcer(topics.DOUBT)
        self.subscribe(topics.SAMPLES, self._on_samples)

    def _on_samples(self, message: Image) -> None:
        prediction = self._read(messages.samples_from(message))
        self._announce_request(self._monitor.update(prediction, self.now()))
        self._publish_score(Float32(data=prediction.uncertainty))


def main() -> None:
    run(MonitorNode)


if __name__ == "__main__":
    main()
