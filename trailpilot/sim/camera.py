"""A pinhole camera: where it is, and where the world falls in its picture."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from trailpilot.arrays import Array
from trailpilot.bebop.lens import BEBOP_FOV


class CameraPose(NamedTuple):
    """Metres and radians, as in REP-103: positive pitch looks down."""

    x: float
    y: float
    z: float
    yaw: float
    pitch: float = 0.0
    roll: float = 0.0

    @property
    def rotation(self) -> Rotation:
        return Rotation.from_euler("ZYX", [self.yaw, self.pitch, self.roll])

    def sees(self, points: Array) -> Array:
        """World points as forward, left and up from the camera."""
        return np.asarray((points - [self.x, self.y, self.z]) @ self.rotation.as_matrix())


class Lens(NamedTuple):
    width: int
    height: int
    fov: float = BEBOP_FOV  # radians, across

    @property
    def focal_length(self) -> float:
        return self.width / 2 / math.tan(self.fov / 2)

    def project(self, seen: Array) -> Array:
        """Pixel xy of points that lie in front of the camera."""
        centre = np.array([self.width - 1, self.height - 1]) / 2
        return np.asarray(centre - self.focal_length * seen[..., 1:] / seen[..., :1])
