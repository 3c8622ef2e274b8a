"""Finds markers that leave their segment or were made up, and rebuilds them from it or takes them out."""

from collections.abc import Mapping

import numpy as np

from gaitplug import body, signals
from gaitplug.markers import rigid, straight
from gaitplug.markers.rigid import Link, Segments
from gaitplug.notes import NoteType
from gaitplug.trial import Array, Mask, Signal, Trial

# Two markers of a segment keep their distance to a centimetre or two; keypoints keep it less well.
MAX_STRETCH_M = {False: 0.045, True: 0.1}  # by whether the points are markerless
MAX_FOOT_SHARE = 0.25  # a foot bends
ON_THE_WAY = {False: 0.4, True: 1.0}  # of the limit: a marker that drifts off is wrong from here on
MIN_BLAME = 0.45  # the share of its distances that a marker must get wrong
MAX_REBUILT_M = 0.012  # how far a rebuilt marker may lie from the real one, where both are known
MAX_FAULTY_SHARE = 0.5  # beyond it, nothing shows which of its places is the right one

_FOUND = "Markers had left their segment, stood frozen or run along a straight line, and were "
REBUILT = NoteType("markers_rebuilt", "repaired", _FOUND + "rebuilt from their neighbours: {listed}.")
TAKEN_OUT = NoteType("markers_taken_out", "repaired", _FOUND + "taken out for that time: {listed}.")


def without_strays(trial: Trial) -> Trial:
    segments = rigid.segments(trial)
    if not (faulty := _faulty(trial, segments)):
        return trial
    points, rebuilt, loose = dict(trial.points), {}, []
    for name, frames in faulty.items():
        if frames.sum() > MAX_FAULTY_SHARE * signals.seen(points[name]).sum():
            loose.append(name)
            frames[:] = True
        points[name] = signals.where_seen(points[name], ~frames)
    for name, frames in faulty.items():
        if (point := _rebuilt(points, name, frames, segments)) is not None:
            rebuilt[name] = point
    notes = [
        note(*names, listed=_listed(trial, {name: faulty[name] for name in names}))
        for note, names in ((REBUILT, [*rebuilt]), (TAKEN_OUT, [n for n in faulty if n not in rebuilt]))
        if names
    ]
    notes += [rigid.LOOSE(*on, label=trial.labels.get(n, n)) for n in loose if (on := rigid.resting_on(n))]
    return trial.replace(
        points=points | rebuilt,
        angles=_blanked(trial.angles, faulty, by_leg=False),
        kinetics=_blanked(trial.kinetics, faulty, by_leg=True),
    ).with_notes(*notes)


def _faulty(trial: Trial, segments: Segments) -> dict[str, Mask]:
    points = {name: trial.points[name] for names in segments.values() for name in names}
    faulty: dict[str, Mask] = {}
    leg_m = float(body.leg_length(trial)[0])
    for name, frames in straight.find(points, trial.rate_hz, leg_m, segments.values()):
        faulty.setdefault(name, np.zeros(len(trial.times_s), dtype=bool))[frames] = True
    points |= {name: signals.where_seen(points[name], ~frames) for name, frames in faulty.items()}
    for name, astray in _astray(points, segments, body.is_markerless(trial)).items():
        faulty[name] = astray | faulty.get(name, False)
    return faulty


def _astray(points: Mapping[str, Array], segments: Segments, markerless: bool) -> dict[str, Mask]:
    """Of two markers at the wrong distance, the one that agrees less with the rest is at fault, or both."""
    links, strain = _strain(points, segments, markerless)
    wrong, drifting = strain > 1, strain > ON_THE_WAY[markerless]
    if not wrong.any():
        return {}
    joins = np.array([[name in link for link in links] for name in points], dtype=float)
    shares = (joins @ wrong + joins @ drifting) / np.maximum(2 * joins @ np.isfinite(strain), 1)
    blame = dict(zip(points, shares, strict=True))
    astray = {name: np.zeros(strain.shape[1], dtype=bool) for name in points}
    for row in np.flatnonzero(wrong.any(axis=1)):
        for frames in (slice(*run) for run in signals.runs(drifting[row])):
            if (far := wrong[row, frames]).any():
                own = {name: blame[name][frames][far].mean() for name in links[row]}
                for name in (name for name in own if own[name] >= max(*own.values(), MIN_BLAME)):
                    astray[name][frames] = True
    return {name: frames for name, frames in astray.items() if frames.any()}


def _strain(points: Mapping[str, Array], segments: Segments, markerless: bool) -> tuple[list[Link], Array]:
    """How far each link is from its usual length, as a share of what it may be.

    Estimated thighs and shanks change their length even in a sound recording, so only such feet are checked.
    """
    of_feet = rigid.links(names for segment, names in segments.items() if "foot" in segment)
    if not (links := of_feet if markerless else rigid.links(segments.values())):
        return [], np.empty((0, 0))
    apart_m = rigid.distances_m(points, links)
    usual_m = signals.medians(apart_m.T)
    bends = np.array([link in of_feet for link in links])
    limit_m = np.maximum(MAX_STRETCH_M[markerless], MAX_FOOT_SHARE * usual_m * bends)
    return links, np.abs(apart_m - usual_m[:, None]) / limit_m[:, None]


def _rebuilt(points: Mapping[str, Array], marker: str, frames: Mask, segments: Segments) -> Array | None:
    """From the segment that follows it best, and joined to what was measured at each end."""
    groups = [
        [name for name in names if name != marker and signals.seen(points[name][frames]).all()]
        for names in segments.values()
        if marker in names
    ]
    tries = [rigid.rebuilt(points, marker, mates) for mates in groups if len(mates) >= 3]
    placed, error_m = min(tries, key=lambda one: one[1], default=(points[marker], np.inf))
    if error_m > MAX_REBUILT_M:
        return None
    return np.where(frames[:, None], placed + signals.bridged(points[marker] - placed), points[marker])


def _blanked(own: Mapping[str, Signal], faulty: Mapping[str, Mask], *, by_leg: bool) -> dict[str, Signal]:
    """The file's own curves were made from the markers as they were. A moment rests on the whole leg."""
    kept = dict(own)
    for marker, frames in faulty.items():
        prefixes = tuple(p.partition("_")[0] if by_leg else p for p in rigid.resting_on(marker))
        for name in (name for name in own if name.startswith(prefixes)):
            signal = kept[name]
            kept[name] = Signal(signals.where_seen(signal.values, ~frames), signal.convention, signal.unit)
    return kept


def _listed(trial: Trial, faulty: Mapping[str, Mask]) -> str:
    durations_s = {trial.labels.get(name, name): mask.sum() / trial.rate_hz for name, mask in faulty.items()}
    return ", ".join(f"{label} ({duration_s:.2f} s)" for label, duration_s in durations_s.items())
