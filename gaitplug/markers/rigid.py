"""The body as rigid segments: which markers share a bone, and so keep their distances."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from gaitplug import body, notes, signals
from gaitplug.landmarks import SIDES
from gaitplug.trial import Array, Trial

__all__ = ["carried", "is_broad"]

Link = tuple[str, str]  # two markers of one segment
Segments = dict[str, list[str]]

# A marker on a joint's axis belongs to both of its bones.
_KNEE, _ANKLE = ("knee_lateral", "knee_medial"), ("ankle_lateral", "ankle_medial")
MARKERS = {
    "pelvis": ("asis", "psis", "iliac_crest"),
    "thigh": ("trochanter", "thigh", *_KNEE),
    "shank": (*_KNEE, "fibular_head", "tibial_tuberosity", "shank", *_ANKLE),
    "foot": (*_ANKLE, "heel", "mt1", "mt2", "mt5", "toe", "small_toe"),
}
_CENTRES = {"thigh": ("hip", "knee"), "shank": ("knee", "ankle"), "foot": ("ankle",)}
_JOINTS_MOVED_BY = {
    **dict.fromkeys(("thigh", "hip", "knee", "knee_lateral"), ("hip", "knee", "ankle", "foot")),
    **dict.fromkeys(("shank", "ankle", "ankle_lateral"), ("knee", "ankle", "foot")),
    **dict.fromkeys(("heel", "mt1", "mt2", "mt5"), ("ankle", "foot")),
}
MIN_BREADTH_M = 0.015  # markers nearer than this to one line do not show a turn about it
LOOSE = notes.NoteType(
    "marker_loose",
    "withheld",
    "{label} does not stay on its segment, so the angles and moments that rest on it are withheld. "
    "Check its label, and that it did not come off.",
)


def segments(trial: Trial) -> Segments:
    """The trial's points on `pelvis`, `left_thigh` and so on. Joint centres count if they were measured."""
    measured = body.is_markerless(trial)
    named = {"pelvis": ["sacrum", *(f"{side}_{part}" for part in MARKERS["pelvis"] for side in SIDES)]}
    for side, (bone, centres) in ((side, item) for side in SIDES for item in _CENTRES.items()):
        named[f"{side}_{bone}"] = [f"{side}_{part}" for part in (*MARKERS[bone], *centres * measured)]
    return {
        segment: [name for name in (*names, *trial.details.clusters.get(segment, ())) if name in trial.points]
        for segment, names in named.items()
    }


def links(groups: Iterable[Sequence[str]]) -> list[Link]:
    return list(dict.fromkeys(link for group in groups for link in combinations(group, 2)))


def distances_m(points: Mapping[str, Array], among: Sequence[Link], frames: slice = slice(None)) -> Array:
    """A row for each link, and a column for each frame."""
    apart_m = np.empty((len(among), *points[among[0][0]][frames].shape))
    for row, (first, second) in zip(apart_m, among, strict=True):
        np.subtract(points[first][frames], points[second][frames], out=row)
    return np.asarray(np.sqrt(np.square(apart_m, out=apart_m) @ np.ones(3)))


def resting_on(marker: str) -> tuple[str, ...]:
    """What a note touches if this marker is wrong. Models do not build on the others, or do without them."""
    side, _, part = marker.partition("_")
    if marker == "sacrum" or part in ("asis", "psis"):
        return tuple(name for one in SIDES for name in (f"{one}_pelvis", *notes.leg(one)))
    return tuple(f"{side}_{joint}" for joint in _JOINTS_MOVED_BY.get(part, ()))


def is_broad(shape_m: Array) -> bool:
    """Whether markers at these places show every turn of their segment."""
    return len(shape_m) >= 3 and np.linalg.svd(shape_m - shape_m.mean(axis=0))[1][1] > MIN_BREADTH_M


def carried(shape_m: Array, moving_m: Array, landmarks_m: Array) -> Array:
    """Where landmarks go as a shape of markers moves, in each frame that shows enough of it.

    This is the least-squares pose of Söderkvist and Wedin (1993).
    """
    result = np.full((len(moving_m), *landmarks_m.shape), np.nan)
    patterns, which = np.unique(np.isfinite(moving_m).all(axis=2), axis=0, return_inverse=True)
    for index, seen in enumerate(patterns):
        if not is_broad(shape_m[seen]):
            continue
        frames = which.ravel() == index
        now_m, middle_m = moving_m[frames][:, seen], shape_m[seen].mean(axis=0)
        u, _, vt = np.linalg.svd((shape_m[seen] - middle_m).T @ now_m)
        u[..., 2] *= np.sign(np.linalg.det(u @ vt))[:, None]
        result[frames] = (landmarks_m - middle_m) @ u @ vt + now_m.mean(axis=1, keepdims=True)
    return result


def rebuilt(points: Mapping[str, Array], marker: str, mates: Sequence[str]) -> tuple[Array, float]:
    """A marker as its segment's others place it, and how far that is from it where it was seen, at most."""
    own, moving_m = points[marker], np.stack([points[mate] for mate in mates], axis=1)
    whole = np.flatnonzero(signals.seen(own) & signals.seen(moving_m))
    if not len(whole):
        return own, np.inf
    reach_m = signals.length(moving_m[whole] - own[whole, None])
    typical = whole[np.abs(reach_m - signals.medians(reach_m)).sum(axis=1).argmin()]
    placed = carried(moving_m[typical], moving_m, own[typical][None])[:, 0]
    return placed, float(np.nan_to_num(signals.quantile(signals.length(placed - own), 0.95), nan=np.inf))
