"""The pixels of an image message. This is apart from `messages`, so that a node which sees none loads no OpenCV."""

import array

from cv_bridge import CvBridge
from sensor_msgs.msg import CompressedImage, Image

from trailpilot.arrays import Array
from trailpilot.recording.pixels import decode_message, pixel_bytes, to_rgb

_bridge = CvBridge()


def image_from(message: Image | CompressedImage) -> Array:
    """RGB. Row padding is cut first, because cv_bridge ignores `step` and would shear the picture."""
    if isinstance(message, CompressedImage):
        return decode_message(message)
    pixels = pixel_bytes(message)
    height, width, depth = pixels.shape
    data = message.data if pixels.size == len(message.data) else array.array("B", pixels.tobytes())
    plain = Image(height=height, width=width, encoding=f"8UC{depth}", step=width * depth, data=data)
    return to_rgb(_bridge.imgmsg_to_cv2(plain), message)
