"""Rotated and scaled crops from one plane of a picture. Beyond the plane, its edge is repeated.

Pillow's affine transform takes twice as long, and OpenCV cannot be a dependency (docs/architecture.md).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gaitplug.trial import Array

Pixels = NDArray[np.uint8]  # a picture, (height, width, 3) if it is RGB

BITS = 8  # of a position's fraction of a pixel, so that a blend of two pixels fits in 16
ONE, HALF = 1 << BITS, 1 << BITS - 1


class Plane(NamedTuple):
    """`to_plane` maps a position in a cut, and a one, to x and y in the plane's pixels."""

    rows: Pixels  # contiguous, with any padding after each row
    width: int

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width, len(self.rows)

    def nearest(self, to_plane: Array, size_px: tuple[int, int]) -> Pixels:
        return self.rows.take(self._offsets(*self._positions(to_plane, size_px, 0.0)))

    def bilinear(self, to_plane: Array, size_px: tuple[int, int]) -> Pixels:
        x, y = self._positions(to_plane, size_px, 0.5)
        offsets, flat, stride = self._offsets(x, y), self.rows.ravel(), self.rows.shape[1]
        across, down = (values.astype(np.uint16) & np.uint16(ONE - 1) for values in (x, y))
        # A neighbour that lies past an edge has no weight, so any pixel may stand in for it.
        a, b, c, d = (
            flat[start % flat.size :].take(offsets, mode="clip").astype(np.uint16)
            for start in (0, 1, stride, stride + 1)
        )
        return _blend(_blend(a, b, across), _blend(c, d, across), down).astype(np.uint8)

    def smooth(self, to_plane: Array, size_px: tuple[int, int]) -> Pixels:
        """Bilinear, after averaging the pixels that shrinking would skip."""
        scale = math.hypot(*to_plane[:, 0])
        step = max(1, int(scale / 3))  # three samples across each output pixel are plenty
        factor = max(1, round(scale / step))
        reach, last, margin = to_plane[:, :2] * size_px, np.subtract(self.size_px, 1), step * factor
        low = (to_plane[:, 2] + reach.clip(max=0).sum(axis=1) - margin).clip(0, last).astype(int)
        high = (to_plane[:, 2] + reach.clip(min=0).sum(axis=1) + margin).clip(0, last).astype(int) + 1
        part = self.rows[low[1] : high[1] : step, low[0] : high[0] : step]
        shrunk = np.asarray(Image.fromarray(part).reduce(factor))
        to_part = np.column_stack([to_plane[:, :2], to_plane[:, 2] - low + (step - 1) / 2])
        return Plane(shrunk, shrunk.shape[1]).bilinear(to_part / (step * factor), size_px)

    def _positions(
        self, to_plane: Array, size_px: tuple[int, int], less_px: float
    ) -> list[NDArray[np.int32]]:
        """Fixed-point x and y under the centre of each of the cut's pixels."""
        across, down = (np.arange(0.5, count) for count in size_px)
        positions = []
        for (a, b, c), limit in zip(to_plane.tolist(), self.size_px, strict=True):
            x, y = (np.rint(ONE * part).astype(np.int32) for part in (a * across, b * down + c - less_px))
            position = x + y[:, None]
            positions.append(position.clip(0, (limit - 1) * ONE, out=position))
        return positions

    def _offsets(self, x: NDArray[np.int32], y: NDArray[np.int32]) -> NDArray[np.intp]:
        offsets = y >> BITS
        offsets *= self.rows.shape[1]
        offsets += x >> BITS
        return offsets.astype(np.intp)


def _blend(
    start: NDArray[np.uint16], end: NDArray[np.uint16], share: NDArray[np.uint16]
) -> NDArray[np.uint16]:
    """Overwrites both, as new arrays would cost as much as the arithmetic. Negative steps wrap round."""
    end -= start
    end *= share
    start *= ONE
    start += end
    start += HALF
    start >>= BITS
    return start
