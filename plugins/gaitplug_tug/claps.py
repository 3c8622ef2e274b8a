"""Finds claps in a video's sound, and the time offset between the claps of two videos."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.audio.resampler import AudioResampler
from numpy.lib.stride_tricks import sliding_window_view

from gaitplug import signals
from gaitplug.trial import Array
from gaitplug.video import container

SAMPLE_RATE_HZ, BIN_S = 16_000, 0.002
BIN_SAMPLES = round(BIN_S * SAMPLE_RATE_HZ)
BEFORE_S, ATTACK_S, APART_S = 0.06, 0.01, 0.1
SUDDEN = 30.0  # in power, over the moment before: 15 dB
LOUD = 300.0  # over the recording's usual power: 25 dB
NEAR_LOUDEST = 0.03
SAME_S = 0.015  # sound crosses 5 m in this time
MAX_CLAPS = 50


def claps_s(path: Path) -> Array:
    """When sharp, loud sounds begin, on the file's clock."""
    times_s, power = _power(path)
    before, attack = round(BEFORE_S / BIN_S), round(ATTACK_S / BIN_S)
    if len(power) <= before + attack:
        return np.empty(0)
    windows = sliding_window_view(power + 1e-10, before + attack)
    quiet, peak = windows[:, :before].mean(axis=1), windows[:, before:].max(axis=1)
    sharp = (peak > SUDDEN * quiet) & (peak > max(LOUD * np.median(power), NEAR_LOUDEST * power.max(), 1e-7))
    onsets = np.array([start + before + attack - 1 for start, _ in signals.runs(sharp)], dtype=int)
    found_s = times_s[onsets]
    return found_s[np.diff(found_s, prepend=-np.inf) > APART_S][:MAX_CLAPS]


def offset_s(side_s: Array, front_s: Array, between_s: tuple[float, float]) -> float | None:
    """Side minus front for the most claps; None if there is none, or if another shift does as well."""
    shifts_s = np.subtract.outer(side_s, front_s).ravel()
    shifts_s = shifts_s[(shifts_s >= between_s[0]) & (shifts_s <= between_s[1])]
    if not len(shifts_s):
        return None
    alike = np.abs(np.subtract.outer(shifts_s, shifts_s)) < SAME_S
    best = alike.sum(axis=1) == alike.sum(axis=1).max()
    return float(np.median(shifts_s[best])) if np.ptp(shifts_s[best]) < 2 * SAME_S else None


def _power(path: Path) -> tuple[Array, Array]:
    """Of the first sound track, with its low notes weakened, in short bins."""
    times_s, power = [np.empty(0)], [np.empty(0)]
    for block in _blocks(path):
        samples = np.nan_to_num(block.to_ndarray().astype(float)).reshape(-1, BIN_SAMPLES)
        power.append(np.mean(np.diff(samples) ** 2, axis=1))
        times_s.append((block.time or 0.0) + BIN_S * np.arange(len(samples)))
    return np.concatenate(times_s), np.concatenate(power)


def _blocks(path: Path) -> Iterator[av.AudioFrame]:
    """Mono sound in whole bins, up to any damage or change of format: what was heard before still serves."""
    resampler = AudioResampler("flt", "mono", SAMPLE_RATE_HZ, frame_size=50 * BIN_SAMPLES)
    with container.opened(path) as (file, _), suppress(av.FFmpegError, ValueError):
        for frame in file.decode(audio=0) if file.streams.audio else ():
            yield from resampler.resample(frame)
