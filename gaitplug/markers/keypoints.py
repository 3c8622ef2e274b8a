"""A file's keypoints, in any unit and axes, before it is a trial."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from gaitplug import signals
from gaitplug.landmarks import SIDES
from gaitplug.markers import labels
from gaitplug.trial import Array


@dataclass(frozen=True, eq=False)
class Keypoints:
    """A file's keypoints in its own unit and axes."""

    times_s: Array  # of each frame
    points: dict[str, Array]  # by landmark, (frames, 3), NaN where missing
    labels: dict[str, str]  # the file's label for each landmark

    @classmethod
    def of(cls, times_s: Array, markers: Iterable[tuple[str, Array]]) -> Self:
        """From a file's labelled points, without the markers that were predicted from the keypoints."""
        seen = {
            label: np.where(point[:, :2].any(axis=1, keepdims=True), point, np.nan)
            for label, point in markers
            if not labels.is_predicted(label)
        }
        named = labels.assign(seen, {})
        return cls(times_s, {landmark: seen[label] for landmark, label in named.items()}, named)

    def __getitem__(self, landmark: str) -> Array:
        """A landmark's positions; all NaN if the file does not have it."""
        return self.points.get(landmark, np.full((len(self.times_s), 3), np.nan))

    @property
    def rate_hz(self) -> float:
        """The usual frame rate."""
        return float(1 / np.median(np.diff(self.times_s))) if len(self.times_s) > 1 else 1.0

    @property
    def leg_length(self) -> float:
        """The usual distance from hip to ankle, in the file's unit; NaN without legs."""
        lengths = [signals.length(self[f"{side}_hip"] - self[f"{side}_ankle"]) for side in SIDES]
        return signals.median(np.concatenate(lengths)) or float("nan")
