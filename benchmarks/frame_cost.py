"""Times the autopilot's whole frame on one thread, from 856×480 pixels to a command.

python benchmarks/frame_cost.py
"""

import time

import cv2
import numpy as np

from trailpilot.control.autopilot import Autopilot
from trailpilot.paths import SHIPPED_MODEL
from trailpilot.settings import load_settings


def main() -> None:
    cv2.setNumThreads(1)
    autopilot = Autopilot(SHIPPED_MODEL, load_settings())
    frames = np.random.default_rng(0).integers(256, size=(20, 480, 856, 3), dtype=np.uint8)
    seconds = []
    for tick in range(2000):
        start = time.perf_counter()
        autopilot.on_frame(frames[tick % len(frames)], tick / 30)
        seconds.append(time.perf_counter() - start)
    print("median {:.2f} ms, 99th percentile {:.2f} ms".format(*1000 * np.quantile(seconds, [0.5, 0.99])))


if __name__ == "__main__":
    main()
