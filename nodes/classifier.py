"""Runs the model on each frame, and publishes its dropout samples under the frame's stamp."""

from sensor_msgs.msg import Image

from trailpilot.perception.classifier import Classifier

from . import messages, topics
from .base import TrailpilotNode, run
from .pictures import image_from


class ClassifierNode(TrailpilotNode):
    def __init__(self) -> None:
        super().__init__("classifier", "model")
        self._classifier = Classifier(self.model)
        self._publish = self.publisher(topics.SAMPLES)
        self.subscribe(topics.FRAME, self._on_frame)

    def _on_frame(self, message: Image) -> None:
        prediction = self._classifier(image_from(message))
        self._publish(messages.samples_message(prediction.samples, message.header))


def main() -> None:
    run(ClassifierNode)


if __name__ == "__main__":
    main()
