"""Unlabelled footage, from videos and images, as a bounded list of upright frames."""

import logging
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from tqdm import tqdm

from trailpilot.arrays import Image
from trailpilot.errors import BadInput
from trailpilot.recording.images import IMAGE_SUFFIXES, find_files, read_image

VIDEO_SUFFIXES = {".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".mts", ".webm"}
FRAME_GAP = 0.25  # s; closer frames of a video show nothing new
LONGEST_SIDE = 640  # pixels
FEWEST, MOST = 40, 1000  # frames; more are thinned evenly

log = logging.getLogger(__name__)


def read_footage(paths: list[Path]) -> list[Image]:
    """Files that cannot be read are named and skipped."""
    files = find_files(paths, IMAGE_SUFFIXES | VIDEO_SUFFIXES | {".heic"})
    kept: list[Image] = []
    stride = 1
    for number, frame in enumerate(tqdm(_frames(files), "reading footage", unit="frame", delay=2)):
        if number % stride == 0:
            scale = min(1.0, LONGEST_SIDE / max(frame.shape))
            kept.append(cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
            if len(kept) > MOST:
                kept, stride = kept[::2], 2 * stride
    if len(kept) < FEWEST:
        raise BadInput(
            f"too little footage: {len(kept)} distinct frames; give at least {FEWEST} images, "
            f"or {FEWEST * FRAME_GAP:.0f} s of video along the trail"
        )
    return kept


def _frames(files: list[Path]) -> Iterator[Image]:
    """Each frame that differs from the one before."""
    previous = None
    for path in files:
        try:
            for frame in [read_image(path)] if path.suffix.lower() in IMAGE_SUFFIXES else _video_frames(path):
                if min(frame.shape[:2]) < max(64, max(frame.shape) / 5):
                    raise BadInput("too small or too narrow")
                if previous is None or not np.array_equal(frame, previous):
                    yield frame
                previous = frame
        except (BadInput, OSError, av.FFmpegError):
            log.warning("skipping %s: it is damaged, tiny, or not an image or a video", path)


def _video_frames(path: Path) -> Iterator[Image]:
    # Opened as a plain file and with no protocols, so that a playlist cannot send FFmpeg to the network.
    with path.open("rb") as file, av.open(file, "r", options={"protocol_whitelist": "none"}) as container:
        if not container.streams.video:
            raise BadInput("no video stream")
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"
        last_slot = None
        for number, frame in enumerate(container.decode(stream)):
            slot = (number / 30 if frame.time is None else frame.time) // FRAME_GAP
            if slot != last_slot:
                yield np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
            last_slot = slot
