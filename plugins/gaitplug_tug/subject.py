"""Tells the subject from staff who walk beside them: the subject is the one who rises from the chair."""

import numpy as np

from gaitplug.keypoints import HIP, KNEE, Bodies, Choice, Rows
from gaitplug.notes import Note
from gaitplug.signals import interpolated, moving_quantile
from gaitplug.trial import Array, Mask

SEATED, UPRIGHT = 0.15, 0.19  # the hips over the knees, in statures; 0.245 with straight legs
MIN_SEATED_S, MIN_UPRIGHT_S = 0.3, 2.0
SAME_SEAT, MEETING = 0.25, 0.5  # in statures
MAX_HIDDEN_S = 1.0
MIXED_UP = "Two people overlap at {:.1f} s, and whoever then sits down was followed. Check the stills."


def first_to_rise(bodies: Bodies, tracks: list[Rows]) -> Choice | None:
    """The first of these people who rises from a seat. Staff may walk more than the subject, and nearer."""
    if not (risers := [number for number, track in enumerate(tracks) if risen_s(bodies, track) is not None]):
        return None
    first = tracks[risers[0]]
    track, met_s = brought_back(bodies, first, [other for other in tracks if other is not first])
    mixed_up = [] if met_s is None else [Note("warning", MIXED_UP.format(met_s))]
    return Choice(risers[0], track, [*_rising_notes(risers), *mixed_up])


def _rising_notes(risers: list[int]) -> list[Note]:
    if len(risers) == 1:
        return [Note("inferred", "Others are in view. The person who rises from a seat was followed.")]
    text = f"Several people rise. Check that the right one was followed, or choose with --person {risers[1]}."
    return [Note("warning", text)]


def risen_s(bodies: Bodies, track: Rows) -> float | None:
    """When someone who was seated has been on their feet for a while."""
    seated, upright = _postures(bodies, track)
    has_sat = _time_spent_s(bodies, track, seated) >= MIN_SEATED_S
    risen = _time_spent_s(bodies, track, has_sat & upright) >= MIN_UPRIGHT_S
    return float(bodies.time_s[track][risen.argmax()]) if risen.any() else None


def brought_back(bodies: Bodies, riser: Rows, others: list[Rows]) -> tuple[Rows, float | None]:
    """A track that never sits again goes on as the one that takes its seat; and when the two met, if so."""
    time_s, (seated, _) = bodies.time_s[riser], _postures(bodies, riser)
    up_s = risen_s(bodies, riser) or time_s[-1]
    if _time_spent_s(bodies, riser, seated & (time_s > up_s))[-1] >= MIN_SEATED_S:
        return riser, None
    on_seat = riser[seated & (time_s < up_s)]
    seat, stature_px = bodies.axis[on_seat, HIP].mean(), np.median(bodies.stature_px[on_seat])
    for other in others:
        other_s = bodies.time_s[other]
        there = np.abs(bodies.axis[other, HIP] - seat) < SAME_SEAT * stature_px
        sits = _postures(bodies, other)[0] & there
        if _time_spent_s(bodies, other, sits)[-1] < MIN_SEATED_S:
            continue
        near_in_time = (other_s > up_s) & (other_s <= min(other_s[sits][0], time_s[-1] + MAX_HIDDEN_S))
        apart_px = np.abs(bodies.footing[other] - interpolated(bodies.footing[riser], time_s, other_s))
        apart_px = np.where(near_in_time, apart_px, np.inf)
        if apart_px.min() < MEETING * stature_px:
            met_s = float(other_s[apart_px.argmin()])
            return np.concatenate([riser[time_s < met_s], other[other_s >= met_s]]), met_s
    return riser, None


def _postures(bodies: Bodies, track: Rows) -> tuple[Mask, Mask]:
    height = (bodies.axis[track, KNEE] - bodies.axis[track, HIP]).imag / bodies.stature_px[track]
    usual = moving_quantile(height, bodies.time_s[track], 2 * MIN_SEATED_S)
    return np.isfinite(height) & (usual < SEATED), np.isfinite(height) & (usual > UPRIGHT)


def _time_spent_s(bodies: Bodies, track: Rows, mask: Mask) -> Array:
    time_s = bodies.time_s[track]
    return np.cumsum(np.minimum(np.diff(time_s, append=time_s[-1]), 0.5) * mask)
