"""Finds gaps that a program has bridged by a straight line, whether or not it then filtered them.

No part of a moving leg keeps one velocity for long, except a foot that stands on the floor or on a belt.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from gaitplug import signals
from gaitplug.trial import Array, Mask

FOOT = ("ankle", "ankle_lateral", "ankle_medial", "heel", "mt1", "mt2", "mt5", "toe", "small_toe")
LAG_S = 1 / 40  # over single frames at a high rate, noise or rounding would hide the acceleration
# The share of a point's usual acceleration that it stays under, and for how long.
PERFECT, EXACT, ROUNDED = (0.0005, 0.12), (0.004, 0.03), (0.04, 0.13)
CORNER_SHARE = 0.25  # a filter rounds the line's ends, which reach to where the acceleration is this again
ROUNDING_S = 0.1  # and it spreads them this far into what was measured
SAME_SPEED_SHARE = 0.1  # of the feet's speed in swing
MIN_GROUND_SHARE, AROUND_S = (
    0.05,
    2.5,
)  # feet have the ground's velocity at least this often, before and after
MIN_SWING_LEGS_PER_S = 0.3
MAX_DRIFT_LEGS = 0.008
MIN_JUMP_SHARE = 3.0  # a marker that was frozen catches up at once, and a foot that stood leaves gently


def find(
    points: Mapping[str, Array], rate_hz: float, leg_length: float, segments: Collection[Sequence[str]] = ()
) -> list[tuple[str, slice]]:
    """Each point and the frames in which it was made up. `segments` are groups of points on one bone."""
    lag, names = max(round(LAG_S * rate_hz), 1), list(points)
    feet = [row for row, name in enumerate(names) if name.partition("_")[2] in FOOT]
    if not feet or len(points[names[0]]) < 8 * lag:
        return []
    paths = np.array(list(points.values()))
    steps = paths[:, lag:] - paths[:, :-lag]
    bend = signals.length(steps[:, lag:] - steps[:, :-lag])
    with np.errstate(invalid="ignore", divide="ignore"):
        share = bend / _usual(bend)[:, None]
    of_feet = steps[feet, ::lag]
    swing = signals.quantile(
        signals.length(of_feet - signals.medians(of_feet.reshape(-1, paths.shape[2]))), 0.9
    )
    if not swing * rate_hz / lag > MIN_SWING_LEGS_PER_S * leg_length:
        return []

    def is_at_rest(row: int, start: int, stop: int) -> bool:
        step, reach = steps[row, (start + stop) // 2], round(AROUND_S * rate_hz / lag)
        if step @ step < (SAME_SPEED_SHARE * swing) ** 2:
            return True
        first, last = start // lag, stop // lag + 2
        around = np.concatenate(
            [of_feet[:, max(first - reach, 0) : first], of_feet[:, last : last + reach]], 1
        )
        alike = signals.length(around - step) < SAME_SPEED_SHARE * swing
        return bool(row in feet and alike.sum() > MIN_GROUND_SHARE * alike.size)

    def is_left_behind(row: int, start: int, stop: int) -> bool:
        """A point that really rests is not perfectly still while the rest of its bone draws away."""
        if stop - start < PERFECT[1] * rate_hz or np.median(share[row, start:stop]) > PERFECT[0]:
            return False
        mates = [names.index(mate) for group in segments if names[row] in group for mate in group]
        apart = signals.length(paths[mates, start : stop + 2 * lag] - paths[row, start : stop + 2 * lag])
        return bool((np.ptp(apart, axis=1) > MAX_DRIFT_LEGS * leg_length).any())

    return [
        (names[row], _with_corners(share[row], start, stop, lag, rate_hz))
        for limit, duration_s in (EXACT, ROUNDED)
        for row, start, stop in _runs(share < limit, max(round(duration_s * rate_hz), 2))
        if (limit == EXACT[0] and (share[row, stop : stop + 1] > MIN_JUMP_SHARE).any())
        or not is_at_rest(row, start, stop)
        or (limit == EXACT[0] and is_left_behind(row, start, stop))
    ]


def _usual(bend: Array) -> Array:
    """A high quantile of each row, since a line may fill most of it."""
    ordered, last = np.sort(bend, axis=1), np.maximum(np.isfinite(bend).sum(axis=1) - 1, 0)
    rows = np.arange(len(bend))
    return np.asarray(ordered[rows, (0.8 * last).astype(int)])


def _runs(mask: Mask, at_least: int) -> list[tuple[int, int, int]]:
    """Row, start and stop of each long stretch of True."""
    width = mask.shape[1] + 1
    edges = np.flatnonzero(np.diff(np.pad(mask, ((0, 0), (0, 1))).ravel(), prepend=False)).reshape(-1, 2)
    long = edges[edges[:, 1] - edges[:, 0] >= at_least].tolist()
    return [(start // width, start % width, stop % width) for start, stop in long]


def _with_corners(share: Array, start: int, stop: int, lag: int, rate_hz: float) -> slice:
    reach = round(ROUNDING_S * rate_hz)
    first, last = max(start - reach, 0), min(stop + reach, len(share))
    while start > first and share[start - 1] < CORNER_SHARE:
        start -= 1
    while stop < last and share[stop] < CORNER_SHARE:
        stop += 1
    is_sharp = np.quantile(share[start:stop], 0.75) < EXACT[0]
    margin = 0 if is_sharp else reach
    return slice(max(start - margin, 0), stop + 2 * lag + margin)
