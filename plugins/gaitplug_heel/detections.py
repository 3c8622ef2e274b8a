"""Detects each heel with a network, in several frames in which the heel should be at rest.

The paper uses the strike's own frame. A strike found from keypoints can be a frame early, when the heel is
still some centimetres from its place, and from about half a step later the other foot may cover it.
"""

import functools
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from gaitplug import body, heel_labels, signals
from gaitplug.context import Progress, silent
from gaitplug.heel_labels import CROP_PX
from gaitplug.trial import Array, Trial
from gaitplug.video.decoding import Video
from gaitplug.video.frame import Frame, Window
from gaitplug_heel.footprints import Stance
from gaitplug_heel.model import HeelModel

RESTING = (0.07, 0.4)  # in shares of the time to the other foot's strike
FRAMES = 6
AGREEMENT = 0.02  # leg lengths in the picture, about 1.6 cm


class Detection(NamedTuple):
    time_s: float
    pixel: Array


class _Crop(NamedTuple):
    model: HeelModel
    time_s: float
    window: Window | None


def resting_times_s(trial: Trial, stance: Stance) -> Array:
    wanted_s = stance.strike.time_s + np.linspace(*RESTING, FRAMES) * stance.step_s
    return trial.times_s[np.unique(np.searchsorted(trial.times_s[:-1], wanted_s))]


def find(
    trial: Trial, video: Video, searches: Sequence[tuple[Stance, HeelModel]], progress: Progress = silent
) -> list[Detection | None]:
    """For each stance, the point on which most of the frames agree that show one."""
    crops = [
        [
            _Crop(model, time_s, heel_labels.foot_window(trial, stance.strike.side, time_s))
            for time_s in resting_times_s(trial, stance).tolist()
        ]
        for stance, model in searches
    ]
    seen_px = _seen_px(trial.sha256 or object(), video.clock_scale)
    new = [crop for own in crops for crop in own if crop.window and crop not in seen_px]
    new_s = np.array([crop.time_s for crop in new])

    def detect(frame: Frame) -> None:
        apart_s = np.abs(new_s - frame.time_s)
        for crop in compress(new, apart_s == apart_s.min()):
            if crop.window:
                point_px = crop.model.sure_point_px(heel_labels.cut(frame, crop.window))
                seen_px[crop] = crop.window.to_frame(point_px, CROP_PX)
            advance(1)

    with progress("Finding heels", len(new)) as advance:
        video.at(new_s.tolist(), detect)
    legs_px = body.leg_length(trial)
    return [
        consensus(
            np.array([crop.time_s for crop in own]),
            np.array([seen_px.get(crop, (np.nan, np.nan)) for crop in own]),
            AGREEMENT * float(signals.at(legs_px, trial.times_s, own[0].time_s)),
        )
        for own in crops
    ]


def consensus(times_s: Array, pixels: Array, within_px: float) -> Detection | None:
    close = signals.length(pixels[:, None] - pixels) < within_px
    most = close[close.sum(axis=1).argmax()]
    if most.sum() <= max(signals.seen(pixels).sum() / 2, 1):
        return None
    return Detection(float(times_s[most][0]), np.median(pixels[most], axis=0))


@functools.lru_cache(maxsize=8)
def _seen_px(video: object, clock_scale: float) -> dict[_Crop, Array]:
    """Kept, as the review app analyses a video again after each correction."""
    return {}
