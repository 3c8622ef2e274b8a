"""Whether two recordings show the same markers in the same places, as a walk and its static must.

Skin moves, so each distance on a segment has a range in a walk. The other recording must lie in that range.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from gaitplug import body, signals
from gaitplug.landmarks import LANDMARKS, SIDES
from gaitplug.markers import rigid
from gaitplug.markers.rigid import Link
from gaitplug.trial import Array, Trial

# Mean distances beyond the range. A person's own static gives under 1.5 mm, and another's 3 mm or more.
MAX_MISFIT_M, MAX_REMAINING_M = 0.0022, 0.0015
MOVED_M = 0.015  # one distance that is this far out shows a marker that has moved
MAX_MOVED = 2  # markers or clusters; more are another placement
LANDMARK_MOVED_M = 0.025  # a landmark that is nearer is still as well placed as is usual
MIN_LINKS = 3
SAMPLED_FRAMES = 200
_NEXT_TO = {"thigh": "asis", "shank": "heel"}  # a whole cluster that slips shows only against other markers


@dataclass(frozen=True)
class Match:
    is_alike: bool  # but for the markers that have moved
    moved: tuple[tuple[str, ...], ...] = ()  # each is one marker, or a whole cluster


def compare(walk: Trial, other: Trial, *, feet: bool = True) -> Match | None:
    """None if they share too few markers to tell. Estimated points are not placed, and vary too much."""
    if body.is_markerless(walk) or body.is_markerless(other):
        return None
    among = [link for link in _links(walk, feet) if other.points.keys() >= set(link)]
    beyond_m = dict(zip(among, _beyond_m(walk, other, among), strict=True)) if among else {}
    beyond_m = {link: float(metres) for link, metres in beyond_m.items() if np.isfinite(metres)}
    if len(beyond_m) < MIN_LINKS:
        return None
    is_close = _mean(beyond_m.values()) < MAX_MISFIT_M
    moved_m: dict[tuple[str, ...], float] = {}
    while culprit := _culprit(beyond_m, walk):
        if len(moved_m) == MAX_MOVED:
            return Match(False)
        moved_m[culprit] = max(beyond_m.pop(link) for link in [*beyond_m] if set(culprit) & set(link))
    if not (is_close or (len(beyond_m) >= MIN_LINKS and _mean(beyond_m.values()) < MAX_REMAINING_M)):
        return Match(False)
    far = (one for one, metres in moved_m.items() if metres > LANDMARK_MOVED_M or _only_tracks(one[0]))
    return Match(True, tuple(far))


def _only_tracks(marker: str) -> bool:
    """A wand or a cluster means nothing but where the static found it."""
    return marker not in LANDMARKS or marker.endswith(("_thigh", "_shank"))


def _links(walk: Trial, feet: bool) -> list[Link]:
    groups = [names for segment, names in rigid.segments(walk).items() if feet or "foot" not in segment]
    outer = [
        (label, f"{side}_{part}")
        for side in SIDES
        for bone, part in _NEXT_TO.items()
        if f"{side}_{part}" in walk.points and (feet or part != "heel")
        for label in walk.details.clusters.get(f"{side}_{bone}", ())
        if label in walk.points
    ]
    return rigid.links(groups) + outer


def _beyond_m(walk: Trial, other: Trial, among: Sequence[Link]) -> Array:
    own_m, others_m = (
        rigid.distances_m(one.points, among, slice(None, None, len(one.times_s) // SAMPLED_FRAMES + 1))
        for one in (walk, other)
    )
    ordered_m, last = np.sort(own_m, axis=1), np.maximum(np.isfinite(own_m).sum(axis=1) - 1, 0)
    low_m, high_m = (ordered_m[np.arange(len(among)), np.rint(q * last).astype(int)] for q in (0.05, 0.95))
    usual_m = signals.medians(others_m.T)
    return np.asarray(np.maximum(np.maximum(low_m - usual_m, usual_m - high_m), 0))


def _culprit(beyond_m: dict[Link, float], walk: Trial) -> tuple[str, ...] | None:
    """The marker or cluster that explains most far distances. One among many sound ones is only skin."""
    far = [link for link, metres in beyond_m.items() if metres > MOVED_M]
    markers: list[tuple[str, ...]] = [(name,) for link in far for name in link]
    blame = {}
    for suspect in (*markers, *map(tuple, walk.details.clusters.values())) if far else ():
        outward = [link for link in beyond_m if (link[0] in suspect) != (link[1] in suspect)]
        if (count := sum(link in far for link in outward)) and (count > 1 or len(outward) <= 3):
            blame[suspect] = count, _mean([beyond_m[link] for link in outward])
    return max(blame, key=blame.__getitem__, default=None)


def _mean(values: Collection[float]) -> float:
    return sum(values) / max(len(values), 1)
