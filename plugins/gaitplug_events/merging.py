"""Merges the file's labels, the force plates and the movement into one set of events.

The movement shows every event that there is. A clean plate contact times one better, and the lab's own
label overrides both if it lies near enough to be the same event.
"""

from collections.abc import Sequence

import numpy as np

from gaitplug import body, signals
from gaitplug.landmarks import SIDES, opposite
from gaitplug.trial import EVENT_KINDS, Array, Event, Mask, Trial

SAME_EVENT_S = 0.15
DISAGREE_S = 0.06  # a label further than this from the measured event is kept, with a warning
MIN_SOUND_SHARE = 0.5
MAX_LISTED = 4


def merge(trial: Trial, measured: Sequence[Event], plates: Sequence[Event]) -> Trial:
    """`trial.events` are the labels, and `measured` the events of the movement."""
    events = _overridden(measured, plates)
    labels = list(trial.events)
    if not labels:
        return trial.replace(events=tuple(events)).noting("inferred", *_origins(events))
    gaps_s = _gaps_s(labels, events)
    # A label cannot be checked where the foot was hidden, or at the very ends of the recording.
    checkable = (gaps_s <= SAME_EVENT_S) | _foot_in_view(trial, labels)
    unsound = checkable & (gaps_s > SAME_EVENT_S)
    if not events:
        return trial.noting(
            "warning", "The feet show no steps, so the file's event labels could not be checked."
        )
    if unsound.sum() > (1 - MIN_SOUND_SHARE) * checkable.sum():
        return trial.replace(events=tuple(events)).noting("warning", _why_unusable(labels, events))

    kept = [label for label, bad in zip(labels, unsound, strict=True) if not bad]
    merged = _overridden(events, _deduplicated(kept))
    trial = trial.replace(events=tuple(merged)).noting("inferred", *_origins(merged))
    if unsound.any():
        trial = trial.noting(
            "warning", f"Labels that match no movement of that foot were dropped: {_listed(labels, unsound)}."
        )
    if (apart := ~unsound & checkable & (gaps_s > DISAGREE_S)).any():
        text = f"Labels were kept that lie over {DISAGREE_S * 1000:.0f} ms from the measured event"
        trial = trial.noting("warning", f"{text}: {_listed(labels, apart)}.")
    return trial


def _gaps_s(events: Sequence[Event], others: Sequence[Event]) -> Array:
    """How far each event is from the nearest of the same side and kind among the others."""
    gaps_s = np.full(len(events), np.inf)
    for key in ((side, kind) for side in SIDES for kind in EVENT_KINDS):
        own = [i for i, event in enumerate(events) if (event.side, event.kind) == key]
        others_s = np.sort(
            [-np.inf, np.inf, *(event.time_s for event in others if (event.side, event.kind) == key)]
        )
        times_s = np.array([events[i].time_s for i in own])
        after = np.searchsorted(others_s, times_s)
        gaps_s[own] = np.minimum(others_s[after] - times_s, times_s - others_s[after - 1])
    return gaps_s


def _overridden(events: Sequence[Event], better: Sequence[Event]) -> list[Event]:
    gaps_s = _gaps_s(events, better)
    return [*better, *(event for event, gap_s in zip(events, gaps_s, strict=True) if gap_s > SAME_EVENT_S)]


def _deduplicated(labels: Sequence[Event]) -> list[Event]:
    kept: list[Event] = []
    last_s: dict[tuple[str, str], float] = {}
    for label in labels:
        if label.time_s - last_s.get((label.side, label.kind), -np.inf) > 2 * SAME_EVENT_S:
            kept.append(label)
            last_s[label.side, label.kind] = label.time_s
    return kept


def _foot_in_view(trial: Trial, labels: Sequence[Event]) -> Mask:
    times_s = np.array([label.time_s for label in labels])
    in_view = (times_s > trial.times_s[0] + SAME_EVENT_S) & (times_s < trial.times_s[-1] - SAME_EVENT_S)
    if trial.points:
        seen = {side: signals.seen(body.foot(trial, side)) for side in SIDES}
        around = [signals.between(trial.times_s, t - SAME_EVENT_S, t + SAME_EVENT_S) for t in times_s]
        in_view &= [seen[label.side][frames].all() for label, frames in zip(labels, around, strict=True)]
    return in_view


def _why_unusable(labels: Sequence[Event], events: Sequence[Event]) -> str:
    swapped = [Event(label.time_s, opposite(label.side), label.kind) for label in labels]
    if np.mean(_gaps_s(swapped, events) <= SAME_EVENT_S) > MIN_SOUND_SHARE:
        return "The file's labels fit the opposite foot, or exchange strike and off, and were not used."
    return "Most of the file's event labels match no movement of the feet, so none was used."


def _origins(events: Sequence[Event]) -> list[str]:
    counts = {
        origin: sum(event.origin == origin for event in events)
        for origin in sorted({e.origin for e in events})
    }
    return (
        [f"Events: {', '.join(f'{count} from the {origin}' for origin, count in counts.items())}."]
        if counts
        else []
    )


def _listed(labels: Sequence[Event], chosen: Mask) -> str:
    names = [str(label) for label, on in zip(labels, chosen, strict=True) if on]
    return ", ".join(names[:MAX_LISTED]) + (
        f" and {len(names) - MAX_LISTED} more" if len(names) > MAX_LISTED else ""
    )
