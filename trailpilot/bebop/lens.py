"""The Bebop 2's streamed picture, from bebop_autonomy's calibration."""

import math

BEBOP_SIZE = (856, 480)
BEBOP_FOV = 2 * math.atan(BEBOP_SIZE[0] / 2 / 537.29)  # 77°
LOWEST_TILT, HIGHEST_TILT, WIDEST_PAN = -83, 17, 35  # degrees to which the picture can be aimed
