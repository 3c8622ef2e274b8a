"""Replaces the heel landmarks with a network's points, and then with those that a person placed."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gaitplug import signals
from gaitplug.context import Progress
from gaitplug.floor import Floor
from gaitplug.heel_labels import VIEWS, View
from gaitplug.landmarks import SIDES
from gaitplug.trial import Array, Trial
from gaitplug.video.decoding import Video
from gaitplug_heel import detections
from gaitplug_heel.footprints import Footprint
from gaitplug_heel.model import HeelModel

MAX_FROM_LANDMARKS = 0.12  # leg lengths in the picture, about 10 cm
MAX_FROM_STRIKE_S = 0.4


@dataclasses.dataclass(frozen=True)
class HeelProjection:
    """Converts between a heel's centre and the pixel of the point that a view shows."""

    floor: Floor
    leg_m: float

    def pixel(self, footprint: Footprint) -> Array:
        return self.floor.to_pixels(footprint.centre_m + footprint.edge_m(footprint.view, self.leg_m))

    def moved(self, footprint: Footprint, pixel: Array, view: View, origin: str, frame_s: float) -> Footprint:
        centre_m = self.floor.to_floor(pixel) - footprint.edge_m(view, self.leg_m)
        return dataclasses.replace(footprint, centre_m=centre_m, view=view, origin=origin, frame_s=frame_s)


def by_model(
    trial: Trial,
    projection: HeelProjection,
    found: Sequence[Footprint],
    video: Video,
    models: Mapping[View, HeelModel],
    progress: Progress,
) -> list[Footprint]:
    """The model's points, for each view in which it finds most of the heels that come down."""
    searched = [footprint for footprint in found if footprint.view in models and not footprint.heel_up]
    seen = detections.find(trial, video, [(f.stance, models[f.view]) for f in searched], progress)
    placed = {
        footprint: projection.moved(footprint, detection.pixel, footprint.view, "model", detection.time_s)
        for footprint, detection in zip(searched, seen, strict=True)
        if detection and _is_near(projection, footprint, detection.pixel)
    }
    used: dict[Footprint, Footprint] = {}
    for view in models:
        own = {before: after for before, after in placed.items() if before.view == view}
        if 2 * len(own) > sum(footprint.view == view for footprint in searched):
            # This person's landmarks are offset from the model's points, and a step between one of each
            # would take that for length.
            ahead_m = np.median([(new.centre_m - old.centre_m) @ old.forward for old, new in own.items()])
            others = (footprint for footprint in found if footprint.view == view)
            used |= {
                f: dataclasses.replace(f, centre_m=f.centre_m + ahead_m * f.forward) for f in others
            } | own
    return [used.get(footprint, footprint) for footprint in found]


def _is_near(projection: HeelProjection, footprint: Footprint, pixel: Array) -> bool:
    expected_px = projection.pixel(footprint)
    reach_px = MAX_FROM_LANDMARKS * projection.leg_m * projection.floor.pixels_per_m(expected_px)
    return bool(signals.length(pixel - expected_px) < reach_px)


def by_person(
    trial: Trial, projection: HeelProjection, found: Sequence[Footprint]
) -> tuple[list[Footprint], int]:
    """With the points of `details["heel_points"]`, the last for each strike; and how many fit no strike."""
    placed, unused = list(found), 0
    for point in trial.details.heel_points:
        side, time_s, pixel, view = _parsed(trial, point)
        gaps_s = [abs(f.strike.time_s - time_s) if f.strike.side == side else np.inf for f in found]
        if (
            min(gaps_s, default=np.inf) > MAX_FROM_STRIKE_S
            or np.isnan(projection.floor.to_floor(pixel)).any()
        ):
            unused += 1
        else:
            number = int(np.argmin(gaps_s))
            placed[number] = projection.moved(found[number], pixel, view, "person", time_s)
    return placed, unused


def _parsed(trial: Trial, point: Any) -> tuple[str, float, Array, View]:
    try:
        side, view = SIDES[SIDES.index(point["side"])], VIEWS[VIEWS.index(point["view"])]
        return side, float(point["time_s"]), np.array(point["pixel"], dtype=float).reshape(2), view
    except (KeyError, TypeError, ValueError):
        remedy = 'Each needs a "side", a "time_s", a "pixel" and a "view" of side or front.'
        raise trial.refusal(f"the heel point {point!r} is incomplete", remedy) from None
