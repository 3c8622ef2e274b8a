"""Pose2Sim and Sports2D fill a long gap with the last position seen, which would pass for stance.
They bridge a shorter one by a straight line, which `straight` finds.

A measured keypoint always jitters, so one that does not move at all was not measured. A foot is the one
part that can truly rest, so it counts as frozen only if it then jumps, or the leg goes on without it.
"""

from collections.abc import Sequence

import numpy as np

from gaitplug import signals
from gaitplug.landmarks import side_of
from gaitplug.markers import straight
from gaitplug.markers.keypoints import Keypoints
from gaitplug.trial import Array, Mask, Signal, Span, Trial

__all__ = ["blanked", "find"]

REASON = "the leg was not seen"
MIN_FROZEN_S = 0.1
RINGING_S = (0.3, 0.55)  # how far the usual 6 Hz filter spreads a gap's start, and the jump at its end
# In leg lengths.
STILL_PER_FRAME = 1e-5
JUMP_PER_FRAME = 0.08
STRETCH = 0.2
FOOT = ("ankle", "heel", "toe", "small_toe")
LEG = ("hip", "knee", *FOOT)

Gap = tuple[str, float, float]  # landmark, start and end in seconds


def find(keypoints: Keypoints, filtered: bool) -> list[Gap]:
    """The stretches in which a keypoint is frozen or on a made-up line. Give them to `blanked`."""
    times_s, leg, gaps = keypoints.times_s, keypoints.leg_length, []
    before_s, after_s = RINGING_S if filtered else (0.0, 0.0)
    for name, point in keypoints.points.items():
        steps = signals.length(np.diff(point, axis=0)) / leg
        foot = name.partition("_")[2] in FOOT
        astray = _astray(keypoints, name, steps) if foot else np.ones(len(times_s), dtype=bool)
        for start, stop in signals.runs(steps < STILL_PER_FRAME):
            lasts = stop - start >= max(MIN_FROZEN_S * keypoints.rate_hz, 2) and stop - start < len(steps)
            if lasts and astray[start : stop + 1].any():
                # A gap at the very start is filled backwards, so its first frame is not real either.
                gaps.append(
                    (name, float(times_s[start + (start > 0)] - before_s), float(times_s[stop] + after_s))
                )
    of_legs = {name: at for name, at in keypoints.points.items() if name.partition("_")[2] in LEG}
    lines = straight.find(of_legs, keypoints.rate_hz, leg)
    return gaps + [(name, float(times_s[frames][0]), float(times_s[frames][-1])) for name, frames in lines]


def blanked(trial: Trial, gaps: Sequence[Gap]) -> Trial:
    """The trial without the frozen points, nor the angles and strides that rest on them."""
    points, angles, doubts = dict(trial.points), dict(trial.angles), list(trial.doubts)
    for name, start_s, end_s in gaps:
        during = signals.between(trial.times_s, start_s, end_s)
        if name in points:
            points[name] = _without(points[name], during)
        if name.partition("_")[2] in ("hip", "knee", "ankle", "heel", "toe"):
            side = side_of(name)
            doubts.append(Span(REASON, start_s, end_s, side))
            # In 2D the other leg's steps are read off this foot, whose line may have been missed.
            foot = {f"{side}_{part}" for part in FOOT if trial.space == "image"} & points.keys()
            points |= {key: _without(points[key], during) for key in foot}
            for key in (key for key in angles if side in (None, side_of(key))):
                angles[key] = Signal(_without(angles[key].values, during), angles[key].convention)
    trial = trial.replace(points=points, angles=angles, doubts=tuple(dict.fromkeys(doubts)))
    names = ", ".join(dict.fromkeys(name.replace("_", " ") for name, _, _ in gaps))
    text = (
        f"Points that were held still while unseen, or bridged by a line, were left out meanwhile: {names}."
    )
    return trial.noting("left_out", text) if gaps else trial


def _astray(keypoints: Keypoints, foot: str, steps: Array) -> Mask:
    knee = keypoints[f"{side_of(foot)}_knee"]
    reach = signals.length(keypoints[foot] - knee)
    stretched = np.abs(reach - signals.median(reach)) > STRETCH * keypoints.leg_length
    return np.asarray(stretched | np.append(steps > JUMP_PER_FRAME, False))


def _without(values: Array, frames: slice) -> Array:
    values = values.copy()
    values[frames] = np.nan
    return values
