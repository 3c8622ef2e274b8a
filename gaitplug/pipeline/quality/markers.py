"""Takes out what no body can do from 3D points: markers that leave their foot, and jumps."""

from itertools import combinations

import numpy as np

from gaitplug import body, signals
from gaitplug.landmarks import SIDES, Side
from gaitplug.trial import Array, Mask, Span, Trial

FOOT = ("heel", "mt1", "mt2", "mt5", "toe", "small_toe", "ankle_lateral", "ankle_medial", "ankle")
# Two markers of a foot keep their distance to a centimetre or two; keypoints keep it less well.
MAX_STRETCH_M = {False: 0.045, True: 0.1}  # by whether the points are markerless
MAX_STRETCH_SHARE = 0.25
MAX_FOOT_MPS, MAX_PELVIS_MPS = 14.0, 10.0  # a fast walker's foot reaches 6
MIN_JUMP_M = 0.15
MAX_SWAP_S = 1.0
MARGIN_S = 0.05
JUMP = "the markers jump, as when legs are confused or recordings joined"


def clean(trial: Trial) -> Trial:
    if trial.space != "lab" or trial.is_static or not trial.points or len(trial.times_s) < 8:
        return trial
    for side in SIDES:
        trial = _with_toes_ahead(_without_strays(trial, side), side)
    jumps = _jumps(trial)
    return trial.replace(doubts=(*trial.doubts, *jumps)) if jumps else trial


def _without_strays(trial: Trial, side: Side) -> Trial:
    """A marker is removed while it is at the wrong distance from most of its foot's others."""
    names = [name for part in FOOT if (name := f"{side}_{part}") in trial.points]
    wrong, compared = np.zeros((2, len(names), len(trial.times_s)))
    for (i, first), (j, second) in combinations(enumerate(names), 2):
        apart_m = signals.length(trial.points[first] - trial.points[second])
        usual_m = signals.median(apart_m)
        limit_m = max(MAX_STRETCH_M[body.is_markerless(trial)], MAX_STRETCH_SHARE * usual_m)
        wrong[[i, j]] += np.abs(apart_m - usual_m) > limit_m
        compared[[i, j]] += np.isfinite(apart_m)
    # Of a pair that disagrees, the one that agrees less with the rest is at fault; both, if they are alone.
    share = wrong / np.maximum(compared, 1)
    astray = (share >= 0.5) & (share == share.max(axis=0, initial=0))
    gone = {name: frames for name, frames in zip(names, astray, strict=True) if frames.any()}
    if not gone:
        return trial
    points = {name: np.where(frames[:, None], np.nan, trial.points[name]) for name, frames in gone.items()}
    listed = ", ".join(
        f"{trial.labels.get(n, n)} ({frames.sum() / trial.rate_hz:.2f} s)" for n, frames in gone.items()
    )
    note = f"Markers were taken out where they had left the {side} foot: {listed}."
    return trial.replace(points={**trial.points, **points}).noting("repaired", note)


def _with_toes_ahead(trial: Trial, side: Side) -> Trial:
    """Heel and toe labels that were exchanged for the whole trial."""
    heel, toe = f"{side}_heel", f"{side}_mt2"
    if not {heel, toe, "left_asis", "right_asis"} <= trial.points.keys():
        return trial
    ahead = np.cross(trial.points["left_asis"] - trial.points["right_asis"], [0, 0, 1])
    along = {s: body.part(trial, s, "forefoot") - body.rearfoot(trial, s) for s in SIDES}
    cosines = {s: signals.median(signals.dot(signals.unit(ahead), signals.unit(along[s]))) for s in SIDES}
    if not cosines[side] < -0.5 < 0.3 < max(cosines.values()):
        return trial
    points = {**trial.points, heel: trial.points[toe], toe: trial.points[heel]}
    note = f"The {side} heel and toe markers carried each other's label, and were put right."
    return trial.replace(points=points).noting("warning", note)


def _jumps(trial: Trial) -> list[Span]:
    """Legs that are confused jump there and back, so what lies between two close jumps is in doubt too."""

    def exceeds(point: Array, limit_mps: float) -> Mask:
        # At high rates a millimetre of noise is a speed, so a jump must also be a distance.
        moved_m = signals.length(np.diff(point, axis=0))
        return moved_m > np.maximum(MIN_JUMP_M, limit_mps * np.diff(trial.times_s))

    jumping = exceeds(body.pelvis(trial), MAX_PELVIS_MPS)
    for side in SIDES:
        jumping |= exceeds(body.foot(trial, side), MAX_FOOT_MPS)
    spans: list[Span] = []
    for frame in np.flatnonzero(jumping):
        start_s, end_s = trial.times_s[frame] - MARGIN_S, trial.times_s[frame + 1] + MARGIN_S
        if spans and start_s - spans[-1].end_s < MAX_SWAP_S:
            start_s = spans.pop().start_s
        spans.append(Span(JUMP, float(start_s), float(end_s)))
    return spans
