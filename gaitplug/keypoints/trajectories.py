"""One person's keypoints over time, as x + iy in pixels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gaitplug.keypoints.bodies import NOWHERE, Bodies, Points, Rows, split
from gaitplug.keypoints.poses import Poses
from gaitplug.landmarks import SIDES, side_of
from gaitplug.signals import mean_of_seen, moving_quantile, ramp
from gaitplug.trial import Array, Mask

FOOT = ("heel", "toe", "small_toe")
LEG = ("hip", "knee", "ankle", *FOOT)


@dataclass(frozen=True, eq=False)
class Trajectories:
    """Only the frames that show the person are held. The repairs change the arrays in place."""

    times_s: Array
    stature_px: Array  # smoothed, as it changes with distance
    landmarks: tuple[str, ...]
    points: Points  # (frames, landmarks)
    confidence: Array

    @classmethod
    def of(cls, poses: Poses, bodies: Bodies, track: Rows) -> Self:
        times_s = bodies.time_s[track]
        stature_px = moving_quantile(bodies.stature_px[track], times_s, 2.0, 0.6)
        return cls(times_s, stature_px, poses.landmarks, *split(poses.keypoints[bodies.row[track]]))

    def __getitem__(self, part: str) -> Points:
        """A copy of a paired part, shaped (frames, SIDES); NaN if the skeleton has none."""
        columns = self._columns(part)
        return self.points[:, columns] if columns else np.full((len(self.times_s), 2), NOWHERE)

    def apart(self, part: str) -> Points:
        """The vector from the right joint to the left one, in statures."""
        left, right = self[part].T
        return np.asarray((left - right) * (1 / self.stature_px))

    def middle(self, part: str) -> Points:
        return mean_of_seen(*self[part].T)

    def midline(self, name: str) -> Points:
        known = name in self.landmarks
        return self.points[:, self.landmarks.index(name)] if known else np.full(len(self.times_s), NOWHERE)

    def end_on(self) -> Array:
        """From 0 in a side view to 1 in a view from the front or back, by the shoulders' width."""
        width = moving_quantile(np.abs(self.apart("shoulder").real), self.times_s, 0.5, 0.3)
        return ramp(np.nan_to_num(width), 0.11, 0.16)

    def upper_parts(self) -> list[str]:
        parts = [name.removeprefix("left_") for name in self.landmarks if side_of(name) == "left"]
        return [part for part in parts if part not in LEG]

    def swap(self, frames: Mask, *parts: str) -> None:
        rows = np.flatnonzero(frames)[:, None]
        for columns in filter(None, map(self._columns, parts)):
            for values in (self.points, self.confidence):
                values[rows, columns] = values[rows, columns[::-1]]

    def drop(self, where: Mask, *parts: str) -> None:
        """Set paired parts to NaN. `where` is shaped (frames, SIDES)."""
        for part in parts:
            for side, frames in zip(SIDES, where.T, strict=True):
                self.drop_landmarks(frames, f"{side}_{part}")

    def drop_landmarks(self, frames: Mask, *names: str) -> None:
        for column in (self.landmarks.index(name) for name in names if name in self.landmarks):
            self.points[frames, column], self.confidence[frames, column] = NOWHERE, 0

    def _columns(self, part: str) -> list[int]:
        names = [f"{side}_{part}" for side in SIDES]
        return [self.landmarks.index(name) for name in names] if set(names) <= set(self.landmarks) else []
