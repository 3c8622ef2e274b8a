"""Runs the repairs in order, notes what they did, and marks the stretches that cannot be trusted."""

import numpy as np

from gaitplug.keypoints import ankle_separation, laterality, leg_swaps, outliers
from gaitplug.keypoints.trajectories import Trajectories
from gaitplug.landmarks import SIDES, Side
from gaitplug.notes import Note
from gaitplug.signals import moving_mean, runs
from gaitplug.trial import Array, Mask, Span

CONFUSED = "left and right could not be told apart"
BADLY_SEEN = "the leg was hidden or badly seen"
MERGED = "the two legs were seen as one"
UNSEEN = "the person was out of sight"
MAX_DOUBT = 0.05  # the chance that the legs are the other way round
MAX_GAP_S = 0.2
MAX_ABSENCE_S = 0.3
MERGED_S, MERGED_SHARE = 0.45, 0.45
PATCHY_S, PATCHY_SHARE = 0.6, 0.5


def repair(walker: Trajectories) -> tuple[list[Note], list[Span]]:
    """Repair the points in place. Returns what was done, and the stretches that still cannot be trusted."""
    seen = np.isfinite(walker.points).sum()
    legs = ankle_separation.estimate(walker, laterality.log_odds_per_s(walker))
    swapped = leg_swaps.unswap(walker, legs)
    merged = outliers.drop_merged_legs(walker, legs)
    plausible = np.isfinite(walker.points).sum()
    outliers.drop_impossible_limbs(walker, legs)
    outliers.drop_spikes(walker)
    dropped = plausible - np.isfinite(walker.points).sum()
    doubts = _spans(CONFUSED, legs.doubt > MAX_DOUBT, walker.times_s)
    long_merged = merged & (moving_mean(merged.astype(float), MERGED_S, walker.times_s) > MERGED_SHARE)
    doubts += _spans(MERGED, long_merged, walker.times_s)
    doubts += _absences(walker.times_s)
    whole = np.isfinite(walker.middle("hip")[:, None] + walker["knee"] + walker["ankle"])
    for side, leg in zip(SIDES, whole.T, strict=True):
        doubts += _spans(BADLY_SEEN, _badly_seen(leg, walker.times_s), walker.times_s, side)
    return _notes(swapped, merged, dropped, seen), sorted(doubts, key=lambda span: (span.start_s, span.end_s))


def _badly_seen(whole: Mask, times_s: Array) -> Mask:
    """The frames without the leg that are too many, in a row or close together, to be bridged."""
    bad = ~whole & (moving_mean(whole.astype(float), PATCHY_S, times_s) < PATCHY_SHARE)
    for start, end in runs(~whole):
        bad[start:end] |= times_s[min(end, len(times_s) - 1)] - times_s[start] > MAX_GAP_S
    return bad


def _absences(times_s: Array) -> list[Span]:
    gaps = np.flatnonzero(np.diff(times_s) > MAX_ABSENCE_S)
    inset_s = 0.01  # the frames on either side are sound
    return [Span(UNSEEN, float(times_s[i] + inset_s), float(times_s[i + 1] - inset_s)) for i in gaps]


def _spans(reason: str, frames: Mask, times_s: Array, side: Side | None = None) -> list[Span]:
    """The marked frames as spans, joined where less than a step lies between them."""
    at_s = times_s[frames]
    stretches = np.split(at_s, np.flatnonzero(np.diff(at_s) > 0.35) + 1) if len(at_s) else []
    return [Span(reason, float(stretch[0]), float(stretch[-1]), side) for stretch in stretches]


def _notes(swapped: Mask, merged: Mask, dropped: int, seen: int) -> list[Note]:
    notes = []
    if swapped.any():
        text = f"The pose network swapped the legs in {swapped.sum()} of {len(swapped)} frames."
        notes.append(Note("repaired", f"{text} They were put back."))
    if merged.any():
        text = f"The pose network drew both legs in one place in {merged.sum()} of {len(merged)} frames."
        notes.append(Note("left_out", f"{text} The misplaced leg was left out there."))
    if dropped:
        text = f"{dropped} of {seen} joint positions jumped or made a limb an impossible length"
        notes.append(Note("left_out", f"{text}, and were left out."))
    return notes
