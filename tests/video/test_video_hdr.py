"""HDR clips are made here from ordinary pictures, by ITU-R BT.2087, BT.2100 and BT.2408."""

import av
import numpy as np
import pytest

from gaitplug.video.decoding import Video
from gaitplug.video.frame import Window

PQ, HLG, BT2020 = 16, 18, 9
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
LUMINANCE = np.array([0.2627, 0.6780, 0.0593])
# Two greys, skin, a shirt, grass and a shoe.
COLOURS = np.array(
    [[30, 30, 30], [200, 200, 200], [202, 155, 126], [76, 110, 190], [90, 150, 70], [170, 64, 60]]
)


def hlg(nits):
    scene = nits / 1000 * (nits @ LUMINANCE / 1000)[:, None] ** (1 / 1.2 - 1)
    bright = 0.17883277 * np.log(np.maximum(12 * scene, 1) - 0.28466892) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


def pq(nits):
    power = (nits / 10_000) ** (2610 / 16384)
    return ((3424 + 32 * 2413 * power) / (4096 + 32 * 2392 * power)) ** (2523 / 32)


def stripes(path, signals, transfer, *, pix_fmt="yuv420p10le", full=False):
    """The first frame of an HEVC clip with a stripe 32 pixels wide for each signal."""
    luma = signals @ LUMINANCE
    planes = np.array([luma, (signals[:, 2] - luma) / 1.8814, (signals[:, 0] - luma) / 1.4746])
    codes = np.rint(planes * [[876], [896], [896]] + [[64], [512], [512]]).astype("<u2")
    picture = av.VideoFrame(32 * len(signals), 64, "yuv444p10le")
    for plane, row in zip(picture.planes, codes, strict=True):
        np.frombuffer(plane, "<u2").reshape(64, -1)[:, : plane.width] = row.repeat(32)
    picture = picture.reformat(format=pix_fmt, src_color_range=1, dst_color_range=1 + full)
    with av.open(path, "w") as file:
        stream = file.add_stream("libx265", 30, {"x265-params": "lossless=1:log-level=none"})
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt, codec.color_range = picture.width, 64, pix_fmt, 1 + full
        codec.color_trc, codec.color_primaries, codec.colorspace = transfer, BT2020, BT2020
        for picture.pts in range(3):
            file.mux(stream.encode(picture))
        file.mux(stream.encode())
    return Video(path).frame_at(0)


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("pix_fmt", ["yuv420p10le", "yuv422p10le", "yuv420p"])
@pytest.mark.parametrize(("transfer", "signal"), [(HLG, hlg), (PQ, pq)])
def test_hdr_looks_like_the_picture_that_it_was_made_from(tmp_path, transfer, signal, pix_fmt, full):
    nits = 203 * (COLOURS / 255) ** 2.4 @ TO_BT2020.T
    frame = stripes(tmp_path / "a.mov", signal(nits), transfer, pix_fmt=pix_fmt, full=full)
    for picture in (frame.rgb(), frame.crop(frame.whole, frame.size_px)):
        assert picture[32, 16::32].astype(int) == pytest.approx(COLOURS, abs=6)
    greys = frame.brightness(Window(32, 32, 64), (8, 8))[4, [2, 6]]
    assert greys == pytest.approx(COLOURS[:2, 0] if full else 16 + COLOURS[:2, 0] * 219 / 255, abs=3)


@pytest.mark.parametrize(("transfer", "white"), [(HLG, 0.75), (PQ, 0.58)])
def test_highlights_keep_their_order_above_reference_white(tmp_path, transfer, white):
    signals = np.array([white, white + 0.08, white + 0.16, 1] + [0] * 96)[:, None].repeat(3, axis=1)
    greys = stripes(tmp_path / "a.mov", signals, transfer).rgb()[32, 16::32].astype(int)
    assert greys[[0, -1]] == pytest.approx(np.array([[230] * 3, [0] * 3]), abs=2)
    assert (np.diff(greys[:4], axis=0) > 0).all()


@pytest.mark.parametrize(("transfer", "signal"), [(HLG, hlg), (PQ, pq)])
def test_a_bright_clip_is_not_washed_out(tmp_path, transfer, signal):
    greys = np.array([30, 90, 150, 200, 255])[:, None].repeat(3, axis=1)
    picture = stripes(tmp_path / "a.mov", signal(800 * (greys / 255) ** 2.4), transfer).rgb()
    assert picture[32, 16:-32:32].astype(int) == pytest.approx(greys[:-1], abs=6)
