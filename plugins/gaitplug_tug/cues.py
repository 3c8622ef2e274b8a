"""The signals that tell the phases apart: posture, trunk lean, heading and distance from the chair.

Lengths are in shanks, the one segment that stays upright and unshortened whether a person sits or walks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gaitplug import body, signals
from gaitplug.landmarks import SIDES
from gaitplug.trial import Array, Mask, Trial

Vectors = NDArray[np.complex128]
SMOOTH_S = 0.2
FOCAL_LENGTH = 0.8  # of the picture's long side, as on phones
MIN_HIDDEN_S = 0.3
DEPTH_S = 3.0
SQUEEZED = 0.8  # of the shank that goes with the trunk
SINKING = 0.15  # the weight of the shoulders' drop, which is all that shows of a lean from the front
AWAY, SIDE_ON = 3.0, 0.9  # shanks from the chair, and the share of them that lies across the picture


class Distance(NamedTuple):
    shanks: Array
    rough: bool


@dataclass(frozen=True, eq=False)
class Cues:
    trial: Trial
    shank: Array  # in the trial's unit
    thigh: Array  # how far the hips are above the knees: about 0 seated and 1 standing
    trunk: Array  # (frames, sides, axes): from each hip to its shoulder, the last axis being up

    @classmethod
    def of(cls, trial: Trial) -> Self:
        shank, up = _shank(trial), np.array([1, 1, 1] if trial.space == "lab" else [1, -1])
        thigh, trunk = (
            signals.moving_mean(_spans(trial, *parts) * up / shank[:, None, None], SMOOTH_S * trial.rate_hz)
            for parts in (("hip", "knee"), ("shoulder", "hip"))
        )
        return cls(trial, shank, _of_both(thigh[..., -1]), trunk)

    @property
    def times_s(self) -> Array:
        return self.trial.times_s

    @property
    def lean_deg(self) -> Array:
        """The trunk's angle from upright. From the front or behind, little of it shows."""
        trunk = _of_both(self.trunk)
        return np.degrees(np.arctan2(signals.length(trunk[:, :-1]), trunk[:, -1]))

    def leaning(self, seated: slice) -> tuple[Array, float]:
        """How far the shoulders seem to come towards the knees of someone who sits as in those frames.

        Also the share of a lean that the camera sees, as the thighs point forwards and are a shank long.
        """
        thighs = _of_both(_spans(self.trial, "knee", "hip"))[seated, :-1] / self.shank[seated, None]
        ahead = np.array([signals.median(axis) for axis in thighs.T])
        left, right = (self.trunk @ signals.unit(np.append(ahead, -SINKING))).T
        # One shoulder may come and go at the picture's edge.
        apart = np.nan_to_num(signals.median((left - right)[seated]))
        return signals.mean_of_seen(left - apart / 2, right + apart / 2), float(np.linalg.norm(ahead))

    def during(self, start_s: float, end_s: float) -> slice:
        return signals.between(self.times_s, start_s, end_s)

    def distance(self, chair: slice) -> Distance:
        """From where the hips are in those frames. A panning camera shortens it."""
        if self.trial.space == "lab":
            place = _middle(self.trial, "hip")[:, :2] / self.shank[:, None]
            return Distance(signals.length(_from(place, chair)), rough=False)
        shank = signals.moving_mean(self.shank, DEPTH_S * self.trial.rate_hz)
        across = _from(self._off_centre_px()[:, None] / shank[:, None], chair)[:, 0]
        depth = _from(self._focal_px() / self.shank[:, None], chair)[:, 0]
        # Depth, from apparent size, is far noisier, so a side view does without it.
        both = np.hypot(across, depth)
        if signals.median(np.abs(across[both > AWAY]) / both[both > AWAY]) > SIDE_ON:
            return Distance(np.abs(across), rough=False)
        return Distance(both, rough=True)

    def heading(self, upright: slice, walking: Array) -> tuple[Vectors, Vectors]:
        """Where the body faces, as level unit vectors. The frames must span at least half a turn.

        `walking` weighs each of them, from 0 to 1. The second answer holds if left and right are mixed up.
        """
        trial = self.trial
        across = [body.part(trial, "left", p) - body.part(trial, "right", p) for p in ("shoulder", "hip")]
        if trial.space == "lab":
            facing = signals.mean_of_seen(*map(signals.unit, across)) @ np.array([-1j, 1, 0])
            return np.exp(1j * np.angle(facing)), np.exp(1j * np.angle(facing))
        breadth = signals.mean_of_seen(*(self._of_its_greatest(span[:, 0], upright) for span in across))
        angle = np.arctan2(breadth, self._profile(upright))
        straightened = self._without_perspective(angle, upright, walking)
        return np.exp(1j * straightened), np.exp(1j * (straightened - 2 * angle))

    def _profile(self, upright: slice) -> Array:
        """From 1, facing to the right of the picture, to -1."""
        trial = self.trial
        cues = [_of_both(_spans(trial, "forefoot", "heel")[..., 0])]
        if {"nose", "left_ear", "right_ear"} <= trial.points.keys():
            ears = signals.mean_of_seen(trial.points["left_ear"], trial.points["right_ear"])
            cues.append((trial.points["nose"] - ears)[:, 0])
        feet, *head = (self._of_its_greatest(cue, upright) for cue in cues)
        # People look round before they turn, and at whoever speaks.
        profile = signals.mean_of_seen(feet, feet, feet, *head)
        return np.where(
            np.isfinite(profile), profile, self._of_its_greatest(body.facing(trial)[:, 0], upright)
        )

    def _of_its_greatest(self, extent: Array, upright: slice) -> Array:
        shanks = signals.moving_mean(extent / self.shank, SMOOTH_S * self.trial.rate_hz)
        sizes = np.abs(shanks[upright][np.isfinite(shanks[upright])])
        return shanks / max(np.quantile(sizes, 0.97), 0.05) if len(sizes) else shanks * np.nan

    def _without_perspective(self, angle: Array, upright: slice, walking: Array) -> Array:
        """Someone who walks straight seems to turn as they cross the picture, by how wide the lens is."""
        bearing = np.arctan(self._off_centre_px() / self._focal_px())
        tried = angle + np.outer(np.linspace(0, 1.6, 17), bearing)
        straightness = np.abs(np.nansum(walking * np.exp(2j * tried[:, upright]), axis=1))
        return tried[np.argmax(straightness)]

    def _off_centre_px(self) -> Array:
        return _middle(self.trial, "hip")[:, 0] - self._size_px()[0] / 2

    def _focal_px(self) -> float:
        return FOCAL_LENGTH * max(self._size_px())

    def _size_px(self) -> Sequence[float]:
        return self.trial.details.image_size_px or [np.nanmax(np.abs(_middle(self.trial, "hip"))) * 1.1]


def between_feet(cues: Cues) -> Array:
    """From the right foot to the left, in shanks. A camera's shake leaves it as it is."""
    return (body.foot(cues.trial, "left") - body.foot(cues.trial, "right")) / cues.shank[:, None]


def hidden(trial: Trial, part: str) -> Mask:
    """The frames in which that part is missing on both sides, for long enough to hide a step."""
    missing = ~signals.seen(_middle(trial, part))
    for start, stop in signals.runs(missing.copy()):
        missing[start:stop] = stop - start >= MIN_HIDDEN_S * trial.rate_hz
    return missing


def _middle(trial: Trial, part: str) -> Array:
    return signals.mean_of_seen(*(body.part(trial, side, part) for side in SIDES))


def _from(places: Array, frames: slice) -> Array:
    return places - np.array([signals.median(axis) for axis in places[frames].T])


def _spans(trial: Trial, upper: str, lower: str) -> Array:
    return np.stack([body.part(trial, side, upper) - body.part(trial, side, lower) for side in SIDES], axis=1)


def _of_both(values: Array) -> Array:
    return signals.mean_of_seen(values[:, 0], values[:, 1])


def _shank(trial: Trial) -> Array:
    """The longer one, as a swinging shank is foreshortened. The trunk stands in while feet are cut off."""
    shank = np.fmax(*signals.length(_spans(trial, "knee", "ankle")).T)
    shank[shank == 0] = np.nan
    if trial.space == "lab":
        return np.full(len(shank), signals.median(shank))
    trunk = _of_both(signals.length(_spans(trial, "shoulder", "hip")))
    by_trunk = trunk / signals.median(trunk / shank)
    # Networks squeeze legs that leave the picture back into it.
    shank = np.where(np.isfinite(shank), np.fmax(shank, SQUEEZED * by_trunk), by_trunk)
    return signals.bridged(signals.moving_mean(shank, 0.8 * trial.rate_hz))
