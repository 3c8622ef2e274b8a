"""One leg's points, with a right leg mirrored into a left one so that the model is written once."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from gaitplug import body, signals
from gaitplug.landmarks import LANDMARKS, Side, opposite
from gaitplug.markers import labels
from gaitplug.notes import Note, NoteKind
from gaitplug.trial import Array, Mask, Trial
from gaitplug_segments.geometry import typical

Points = dict[str, Array]  # `asis` is this side's and `other_asis` the other's; the rest keep their label
MIRROR: dict[Side, Array] = {"left": np.array([1.0, 1.0, 1.0]), "right": np.array([1.0, -1.0, 1.0])}
SWINGING_SHARE = 0.4  # of the speed at which the feet pass
MARKER_RADIUS_M = 0.007
MIN_SEEN = 0.25  # of the frames in which a typical landmark is seen


@dataclass
class Leg:
    """What is known of one leg. Each stage adds the points that it finds and notes what it did."""

    side: Side
    walk: Points
    static: Points  # one frame; empty without a static trial
    measures: Mapping[str, float]  # without their side
    single_support: Mask  # the frames in which the other foot swings past
    foot_flat: bool | None = None  # in the static, if the user said
    notes: list[Note] = field(default_factory=list)

    def note(self, kind: NoteKind, text: str) -> None:
        self.notes.append(Note(kind, text))


def leg_of(trial: Trial, side: Side, static: Trial | None, foot_flat: bool | None) -> Leg:
    measures = {**(static.subject.measures if static else {}), **trial.subject.measures}
    standing = {name: typical(point)[None] for name, point in _points(static, side).items()} if static else {}
    own = {name.removeprefix(f"{side}_"): value for name, value in measures.items()}
    return Leg(side, _points(trial, side), standing, own, _single_support(trial, side), foot_flat)


def _single_support(trial: Trial, side: Side) -> Mask:
    apart = body.foot(trial, opposite(side)) - body.foot(trial, side)
    passing_mps = signals.dot(signals.velocity(apart, trial.times_s), body.forward(trial))
    return passing_mps > (np.inf if trial.is_static else SWINGING_SHARE * signals.quantile(passing_mps, 0.95))


def has(points: Points, *names: str) -> bool:
    return all(name in points for name in names)


def _points(trial: Trial, side: Side) -> Points:
    counts = {name: np.count_nonzero(np.isfinite(point[:, 0])) for name, point in trial.points.items()}
    usual = signals.median(np.array([count for name, count in counts.items() if name in LANDMARKS], float))
    points = {
        _key(name, side): point * MIRROR[side]
        for name, point in trial.points.items()
        if counts[name] > MIN_SEEN * usual
    }
    if has(points, "psis", "other_psis"):
        between = (points["psis"] + points["other_psis"]) / 2
        # The landmark is between the spines, but Plug-in Gait takes a sacral marker where there is one.
        if "sacrum" not in points or (
            "thigh" not in points and signals.seen(between).sum() >= 0.9 * counts["sacrum"]
        ):
            points["sacrum"] = between
    return points


def _key(name: str, side: Side) -> str:
    if name in LANDMARKS:
        return name.removeprefix(f"{side}_").replace(f"{opposite(side)}_", "other_")
    label_side, stem = labels.spelling(name)
    return stem if label_side == side and stem in ("kax", "kd1", "kd2") else f":{name}"
