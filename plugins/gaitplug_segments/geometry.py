"""Segment axes, as (frames, 3, 3) matrices whose columns point forward, left and up. NaN passes through."""

import numpy as np

from gaitplug import signals
from gaitplug.rotations import cardan_rad
from gaitplug.trial import Array

X, Y, Z = 0, 1, 2
UP = np.array([[0.0, 0.0, 1.0]])


def axes(first: int, along: Array, second: int, towards: Array) -> Array:
    """Axes of which one lies along a vector, and a second as near to another vector as it can."""
    exact = signals.unit(along)
    near = signals.unit(towards - signals.dot(towards, exact)[:, None] * exact)
    columns = {first: np.broadcast_to(exact, near.shape), second: near}
    third = 3 - first - second
    columns[third] = np.cross(columns[(third + 1) % 3], columns[(third + 2) % 3])
    return np.stack([columns[axis] for axis in (X, Y, Z)], axis=-1)


def local(segment: Array, vectors: Array) -> Array:
    return np.asarray(np.einsum("...ij,...i->...j", segment, vectors))


def typical(vectors: Array) -> Array:
    """The median vector; NaN if none was seen."""
    return signals.medians(vectors[signals.seen(vectors)] if len(vectors) else vectors)


def distance_m(a: Array, b: Array) -> float:
    return signals.median(signals.length(a - b))


def cardan_deg(parent: Array, child: Array, second: int = X) -> tuple[Array, Array, Array]:
    """The turns about x, y and z that take the parent to the child: first about y, then about `second`."""
    turn = np.swapaxes(parent, -1, -2) @ child
    x, y, z = np.degrees(cardan_rad(turn, "YXZ" if second == X else "YZX")).T
    return x, y, z
