"""A body's rough size and directions, in any unit and axes, from whichever markers it has."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from gaitplug import signals
from gaitplug.landmarks import SIDES, Side
from gaitplug.trial import Array

SEGMENTS = {
    "foot": ("heel", "toe", "small_toe", "mt1", "mt2", "mt5", "ankle", "ankle_lateral", "ankle_medial"),
    "shank": ("shank", "fibular_head", "tibial_tuberosity"),
    "knee": ("knee", "knee_lateral", "knee_medial"),
    "thigh": ("thigh",),
    "pelvis": ("asis", "psis", "hip", "trochanter", "iliac_crest", "sacrum", "mid_hip"),
    "trunk": ("shoulder", "c7", "neck"),
}
# Height above the foot's markers when standing, in leg lengths.
_LEVELS = {"foot": 0.0, "shank": 0.3, "knee": 0.48, "thigh": 0.68, "pelvis": 1.0, "trunk": 1.5}
_SAMPLED_FRAMES = 240


def extent(point: Array) -> Array:
    """How far a point ranges along each axis, without its wildest frames."""
    return np.array([signals.quantile(axis, 0.97) - signals.quantile(axis, 0.03) for axis in point.T])


class MarkerCloud:
    """Points by landmark or label, thinned to a few hundred frames so that length costs nothing."""

    def __init__(self, points: Mapping[str, Array], clusters: Mapping[str, Sequence[str]]) -> None:
        frames = len(next(iter(points.values())))
        # Golden-ratio steps, as even ones could keep time with the stride and see still feet.
        spread = np.sort((np.arange(_SAMPLED_FRAMES) * 0.618034 % 1 * frames).astype(int))
        sample = spread if frames > _SAMPLED_FRAMES else np.arange(frames)
        # By landmark or label.
        self.points = {name: point.take(sample, axis=0) for name, point in points.items()}
        self._clusters = clusters
        self._unseen: Array = np.full((len(sample), 3), np.nan)
        self._centres: dict[tuple[str, Side | None], Array] = {}

    def members(self, segment: str, side: Side | None = None) -> list[Array]:
        """The points on a segment, of one side or of both."""
        prefixes = [f"{side}_"] if side else ["", "left_", "right_"]
        names = [prefix + part for prefix in prefixes for part in SEGMENTS[segment]]
        names += [label for prefix in prefixes for label in self._clusters.get(prefix + segment, ())]
        return [self.points[name] for name in names if name in self.points]

    def centre(self, segment: str, side: Side | None = None) -> Array:
        """A segment's place in each frame; NaN where it has no marker."""
        if (segment, side) not in self._centres:
            self._centres[segment, side] = signals.medians(self.members(segment, side) or [self._unseen])
        return self._centres[segment, side]

    def between(self, starts: Iterable[str], ends: Iterable[str]) -> Array:
        """The vector from the mean of some landmarks to the mean of others, in each frame."""
        start, end = ([self.points[n] for n in names if n in self.points] for names in (starts, ends))
        return signals.mean_of(end) - signals.mean_of(start) if start and end else self._unseen

    @cached_property
    def levels(self) -> list[str]:
        """The segments that have markers, from the feet up."""
        return [segment for segment in _LEVELS if self.members(segment)]

    @cached_property
    def upward(self) -> Array | None:
        """The usual vector from the lowest segment to the highest."""
        if len(self.levels) < 2:
            return None
        vector = signals.medians(self.centre(self.levels[-1]) - self.centre(self.levels[0]))
        return vector if np.isfinite(vector).all() and vector.any() else None

    @cached_property
    def leg_length(self) -> float:
        """Roughly from foot to pelvis when most upright, in the points' unit; NaN if it cannot be told."""
        if len(self.levels) < 2:
            return float("nan")
        low, high = self.levels[0], "pelvis" if "pelvis" in self.levels[1:] else self.levels[-1]
        reach = np.concatenate([self.centre(high) - self.centre(low, side) for side in SIDES])
        return signals.quantile(signals.length(reach), 0.8) / (_LEVELS[high] - _LEVELS[low])

    def forward(self) -> Array:
        """Where the pelvis points in each frame, or else the feet; not of unit length."""
        pelvis = self.between(["sacrum", "left_psis", "right_psis"], ["left_asis", "right_asis"])
        if signals.seen(pelvis).mean() > 0.5:
            return pelvis
        fronts = ("toe", "small_toe", "mt1", "mt2", "mt5")
        backs = ("heel", "ankle", "ankle_lateral", "ankle_medial")
        cues = [self.between([f"{s}_{p}" for p in backs], [f"{s}_{p}" for p in fronts]) for s in SIDES]
        return signals.medians([*cues, pelvis])

    def is_mirrored(self, leftward: Array) -> bool:
        """Whether this direction is not where right-handed axes put the left, given up and forward."""
        if self.upward is None or not self.leg_length > 0:
            return False
        handedness = np.cross(self.forward(), leftward) @ signals.unit(self.upward) / self.leg_length**2
        return signals.quantile(handedness, 0.8) < -0.003  # a normal body gives about +0.04

    @cached_property
    def has_legs_crossed(self) -> bool:
        """Whether most labels are on the wrong side while the pelvis's are not. Axes would mirror all."""
        pairs = [self.between([f"left_{part}"], [f"right_{part}"]) for part in ("asis", "psis", "hip")]
        seen = [rightward for rightward in pairs if signals.seen(rightward).any()]
        return self.is_mirrored(self.leftward()) and bool(seen) and all(map(self.is_mirrored, seen))

    def leftward(self) -> Array:
        """From the right side's markers to the left's in each frame."""
        parts = [part for parts in SEGMENTS.values() for part in parts]
        pairs = [self.between([f"right_{part}"], [f"left_{part}"]) for part in parts]
        return signals.medians([pair for pair in pairs if pair is not self._unseen] or [self._unseen])
