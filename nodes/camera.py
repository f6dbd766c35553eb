"""Camera ingest: takes raw or compressed frames of any size, keeps the newest, and passes it on small."""

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Bool, Header

from trailpilot.arrays import Array
from trailpilot.errors import BadInput
from trailpilot.perception.card import Card
from trailpilot.perception.ingest import Ingest
from trailpilot.recording.images import decode_image

from . import messages, topics
from .base import TrailpilotNode, run


class CameraNode(TrailpilotNode):
    def __init__(self) -> None:
        super().__init__("camera", "model")
        self._ingest = Ingest(Card.read(self.model).size)
        self._publish_frame = self.publisher(topics.FRAME)
        self._publish_changed = self.publisher(topics.PICTURE_CHANGED)
        reliability = ReliabilityPolicy.RELIABLE if self.settings.camera.reliable else ReliabilityPolicy.BEST_EFFORT
        qos = QoSProfile(depth=1, reliability=reliability)
        self.subscribe(topics.IMAGE._replace(qos=qos), self._on_raw)
        self.subscribe(topics.COMPRESSED_IMAGE._replace(qos=qos), self._on_compressed)
        self._raw_seen = False

    def _on_raw(self, message: Image) -> None:
        try:
            self._pass_on(messages.image_from(message), message.header)
            self._raw_seen = True
        except BadInput as error:
            self._drop(str(error))

    def _on_compressed(self, message: CompressedImage) -> None:
        if self._raw_seen:  # a camera that offers both would have each frame counted twice
            return
        if (image := decode_image(bytes(message.data))) is None:
            self._drop(f"a compressed frame of format {message.format!r} does not decode")
        else:
            self._pass_on(image, message.header)

    def _pass_on(self, image: Array, header: Header) -> None:
        self._publish_frame(messages.image_message(self._ingest(image), header))
        self._publish_changed(Bool(data=self._ingest.changed))

    def _drop(self, reason: str) -> None:
        self.get_logger().error(f"dropping frames: {reason}", throttle_duration_sec=5)


def main() -> None:
    run(CameraNode)


if __name__ == "__main__":
    main()
