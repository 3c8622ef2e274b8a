"""Gives HDR video the tones and colours of ordinary video, on which the networks were trained.

The signal becomes light as ITU-R BT.2100 defines, exposed for BT.2408's reference white or, in a brighter
clip, for its bright parts. Highlights are compressed and never clipped, as a person may be in the sun.
"""

import functools
from collections.abc import Callable

import av
import numpy as np
from av.video.reformatter import Colorspace, Interpolation
from PIL import Image, ImageFilter

from gaitplug.trial import Array
from gaitplug.video.sampling import Pixels

BT709, PQ, HLG = 1, 16, 18  # FFmpeg's codes
# Tone mapping would magnify the slight colour cast of FFmpeg's quick conversion.
EXACT = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
WHITE_NITS = 203
BRIGHT_SHARE = 0.05  # of the picture; a lamp or a small window does not darken the rest
SHOULDER = 0.8  # the ordinary signal above which compression starts; white lands on 0.9
DISPLAY_GAMMA = 2.4
NODES = 52  # along each edge of the table of colours: one on every fifth 8-bit value
BT2020_LUMINANCE = np.array([0.2627, 0.6780, 0.0593])
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


class ToneMap:
    def __init__(self, nits: Callable[[Array], Array], to_bt709: Array, bright: float) -> None:
        self._nits, self._to_bt709 = nits, to_bt709
        self._white_nits = max(WHITE_NITS, nits(np.full((1, 3), bright))[0, 0])
        nodes = np.indices((NODES,) * 3)[::-1].reshape(3, -1).T / (NODES - 1)  # red changes fastest
        self._table = ImageFilter.Color3DLUT(NODES, self._ordinary(nodes).astype(np.float32))

    def rgb(self, pixels: Pixels) -> Pixels:
        return np.array(Image.fromarray(pixels).filter(self._table))

    def luma(self, values: Pixels, *, full_range: bool) -> Pixels:
        """As if the picture were grey."""
        black, span = (0, 255) if full_range else (16, 219)
        greys = ((np.arange(256) - black) / span).clip(0, 1)[:, None].repeat(3, axis=1)
        return np.rint(black + span * self._ordinary(greys)[:, 1]).astype(np.uint8)[values]

    def _ordinary(self, signal: Array) -> Array:
        """Both are (colours, 3), from 0 to 1."""
        light = (self._nits(signal) / self._white_nits @ self._to_bt709.T).clip(min=0)
        ordinary = light ** (1 / DISPLAY_GAMMA)
        excess = (ordinary - SHOULDER).clip(min=0)
        return ordinary.clip(max=SHOULDER) + excess / (1 + excess / (1 - SHOULDER))


def is_hdr(picture: av.VideoFrame) -> bool:
    return picture.color_trc in (HLG, PQ)


def bright_signal(picture: av.VideoFrame) -> float:
    """The signal, from 0 to 1, that the picture's bright parts reach."""
    matrix = Colorspace.BT2020
    small = picture.reformat(64, 64, "rgb24", matrix, matrix, EXACT, picture.color_range)
    return float(np.quantile(small.to_ndarray().max(axis=2), 1 - BRIGHT_SHARE)) / 255


@functools.lru_cache(8)
def tone_map(transfer: int, primaries: int, bright: float) -> ToneMap:
    to_bt709 = np.eye(3) if primaries == BT709 else BT2020_TO_BT709
    return ToneMap(_hlg_nits if transfer == HLG else _pq_nits, to_bt709, bright)


def _hlg_nits(signal: Array) -> Array:
    """On the reference display, which peaks at 1,000."""
    a, b, c = 0.17883277, 0.28466892, 0.55991073
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - c) / a) + b) / 12)
    return 1000 * scene * (scene @ BT2020_LUMINANCE)[:, None] ** 0.2


def _pq_nits(signal: Array) -> Array:
    m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
    root = signal ** (1 / m2)
    return 10_000 * ((root - c1).clip(min=0) / (c2 - c3 * root)) ** (1 / m1)
