"""Rotations as (frames, 3, 3) matrices. SciPy's refuse NaN, and gaps are everywhere here."""

import numpy as np

from gaitplug.signals import Array

__all__ = ["cardan_rad"]


def about(axis: int, angle_rad: Array) -> Array:
    i, j = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.tile(np.eye(3), (len(angle_rad), 1, 1))
    matrices[:, i, i] = matrices[:, j, j] = np.cos(angle_rad)
    matrices[:, j, i], matrices[:, i, j] = np.sin(angle_rad), -np.sin(angle_rad)
    return matrices


def from_cardan(xyz_rad: Array, order: str) -> Array:
    """From the turns about x, y and z, each about an axis that those before it in `order` have moved."""
    first, second, third = (about(axis, xyz_rad[:, axis]) for axis in map("XYZ".index, order))
    return np.asarray(first @ second @ third)


def cardan_rad(matrices: Array, order: str) -> Array:
    """The turns about x, y and z that make each matrix, as (frames, 3). `order` is such as `YXZ`."""
    i, j, k = map("XYZ".index, order)
    sign = 1 if j == (i + 1) % 3 else -1
    xyz_rad = np.empty((len(matrices), 3))
    xyz_rad[:, i] = np.arctan2(-sign * matrices[:, j, k], matrices[:, k, k])
    xyz_rad[:, j] = np.arcsin((sign * matrices[:, i, k]).clip(-1, 1))
    xyz_rad[:, k] = np.arctan2(-sign * matrices[:, i, j], matrices[:, i, i])
    return xyz_rad


def heading_rad(vectors: Array) -> Array:
    return np.asarray(np.arctan2(vectors[:, 1], vectors[:, 0]))


def wrapped(angle_rad: Array) -> Array:
    return np.asarray((angle_rad + np.pi) % (2 * np.pi) - np.pi)
