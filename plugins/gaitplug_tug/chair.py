"""Leaving the chair and coming back: when the hips rise and come down."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from gaitplug import signals
from gaitplug.trial import Array
from gaitplug_tug.cues import Cues

STANDING = (0.7, 1.15)  # the height of a standing person's hips over their knees, in shanks
# Of this person's standing height. A high seat, or a camera that looks down from the front, raises the first.
SEATED_SHARES, UPRIGHT_SHARE = (0.55, 0.7), 0.8
MIN_POSTURE_S = 0.3
SETTLING_S, HOVERING_S, REST_S = 3.0, 15.0, 1.0
SAME_SEAT = 0.15  # in the hips' height
MAX_TRY_S = 5.0  # on the feet
MIN_LEAN_DEG, STRAIGHTENING_S = 15.0, 1.5
STRAIGHT = 0.15  # of the lean remains
HALT_S = 0.7
NEAR, FURTHER = 0.1, 0.3  # shares of a movement, through which its end is extrapolated


@dataclass(frozen=True)
class Excursion:
    """One time away from the chair, as the frames in which the person sits, stands, and sits again."""

    before: slice
    upright: slice
    after: slice
    waiting_from: int  # before any tries in which the person stood, and dropped back


def postures(cues: Cues) -> list[tuple[bool, slice]]:
    """Stretches of being seated (True) and upright (False), in turn."""
    seen = cues.thigh[np.isfinite(cues.thigh)]
    tallest = min(np.quantile(seen, 0.97), STANDING[1])
    standing = float(np.clip(signals.median(seen[seen >= min(UPRIGHT_SHARE * tallest, tallest)]), *STANDING))
    seated_share = np.clip((1 + np.quantile(seen, 0.03) / standing) / 2, *SEATED_SHARES)
    masks = {True: cues.thigh < seated_share * standing, False: cues.thigh > UPRIGHT_SHARE * standing}
    runs = sorted(
        (start, stop, seated)
        for seated, mask in masks.items()
        for start, stop in signals.runs(mask)
        if stop - start >= MIN_POSTURE_S * cues.trial.rate_hz
    )
    groups = [list(group) for _, group in groupby(runs, key=lambda run: run[2])]
    return [(group[0][2], slice(group[0][0], group[-1][1])) for group in groups]


def excursions(cues: Cues, postures: Sequence[tuple[bool, slice]]) -> Iterator[Excursion]:
    waiting_from = None
    for (seated, before), (_, upright), (_, after) in zip(postures, postures[1:], postures[2:], strict=False):
        if seated:
            if waiting_from is None:
                waiting_from = before.start if before is not postures[0][1] else 0
            yield Excursion(before, upright, after, waiting_from)
            if np.ptp(cues.times_s[upright]) > MAX_TRY_S:
                waiting_from = None


def rising(cues: Cues, excursion: Excursion) -> tuple[Array, float, float]:
    """How far the hips have risen, from 0 to 1; when they leave the seat; and when hips and trunk are up."""
    times_s, last = cues.times_s, excursion.before.stop - 1
    low = _seat_beside(cues, cues.thigh[excursion.before][::-1], cues.thigh[excursion.after])
    share = _risen(cues, excursion, low)
    lift_s = _end_s(times_s[last::-1], share[last::-1])
    return share, lift_s, _straight_s(cues, excursion, lift_s, _end_s(times_s[last:], 1 - share[last:]))


def sitting_s(cues: Cues, excursion: Excursion) -> tuple[float, float] | None:
    """From when the hips start down until they reach the seat; None if the recording ends well before."""
    times_s, first = cues.times_s, excursion.after.start
    seated, last_s = cues.thigh[excursion.after], times_s[excursion.after.stop - 1]
    low = _seat_beside(cues, seated, cues.thigh[excursion.before])
    before = _seat(cues.thigh[excursion.before])
    share = _risen(cues, excursion, low)
    if last_s - _end_s(times_s[first:], share[first:]) < REST_S:  # too short to show the seat's level
        if np.nanmin(seated) > before + SAME_SEAT:
            return None
        share = _risen(cues, excursion, min(low, before + SAME_SEAT / 3))
    seat_s = min(_end_s(times_s[first : excursion.after.stop], share[first : excursion.after.stop]), last_s)
    return _end_s(times_s[first::-1], 1 - share[first::-1]), float(seat_s)


def _risen(cues: Cues, excursion: Excursion, low: float) -> Array:
    return signals.bridged((cues.thigh - low) / (signals.median(cues.thigh[excursion.upright]) - low))


def _seat_beside(cues: Cues, thigh: Array, other_time: Array) -> float:
    """The seat's level in the first of these frames, unless the person hangs on the armrests in those."""
    near, far = (_seat(thigh[: round(span_s * cues.trial.rate_hz)]) for span_s in (SETTLING_S, HOVERING_S))
    return far if near > max(far, _seat(other_time)) + SAME_SEAT else near


def _seat(thigh: Array) -> float:
    """The level of frames that also hold the end of a descent or the start of a rise."""
    seen = thigh[np.isfinite(thigh)]
    return signals.median(seen[seen <= np.quantile(seen, 0.1) + 0.1])


def _end_s(times_s: Array, remaining: Array) -> float:
    """When a movement ends, given the share of it that remains. Times may run backwards, to find a start."""
    levels = (FURTHER + NEAR, FURTHER, (FURTHER + NEAR) / 2, NEAR)
    early_s, further_s, nearly_s, near_s = (crossing_s(times_s, remaining, level) for level in levels)
    # The last stretch is hardly above the noise: short of a halt, it takes no longer than the two before.
    due_s = 2 * nearly_s - early_s
    if 0 < abs(near_s - further_s) - abs(due_s - further_s) < HALT_S:
        near_s = due_s
    return near_s + float(np.clip((near_s - further_s) * NEAR / (FURTHER - NEAR), -0.3, 0.3))


def crossing_s(times_s: Array, values: Array, level: float) -> float:
    """When the values first fall to this level; the last time if they never do."""
    below = np.flatnonzero(values <= level)
    if not len(below) or below[0] == 0:
        return float(times_s[0 if len(below) else -1])
    pair = [below[0], below[0] - 1]
    return float(np.interp(level, values[pair], times_s[pair]))


def _straight_s(cues: Cues, excursion: Excursion, lift_s: float, up_s: float) -> float:
    """The trunk often straightens after the legs. Someone who walks on bent is up when their hips are."""
    frames = cues.during(lift_s, up_s + max(STRAIGHTENING_S, 2 * (up_s - lift_s)))
    lean_deg = signals.bridged(cues.lean_deg)[frames]
    # A stoop shows more from some places on the path than from others.
    lean_deg = lean_deg - max(
        signals.median(cues.lean_deg[excursion.upright]), lean_deg[-len(lean_deg) // 4 :].min()
    )
    if not np.isfinite(lean_deg).all():
        return up_s
    deepest = int(np.argmax(lean_deg[: np.searchsorted(cues.times_s[frames], up_s) + 1]))
    if lean_deg[deepest] < MIN_LEAN_DEG or lean_deg[deepest:].min() > STRAIGHT * lean_deg[deepest]:
        return up_s
    return max(
        up_s, crossing_s(cues.times_s[frames][deepest:], lean_deg[deepest:], STRAIGHT * lean_deg[deepest])
    )
