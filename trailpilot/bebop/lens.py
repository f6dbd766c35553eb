"""The Bebop 2's streamed picture, from bebop_autonomy's calibration."""

import math

BEBOP_SIZE = (856, 480)
BEBOP_FOV = 2 * math.atan(BEBOP_SIZE[0] / 2 / 537.29)  # 77°
