"""The trials that providers are tried on, named by how they were recorded. They are shared: copy them."""

import dataclasses
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from gaitplug import signals
from gaitplug.landmarks import SIDES
from gaitplug.pipeline.preprocessing import preprocess
from gaitplug.testing import Camera, Limp, project, synthetic_static, synthetic_walk
from gaitplug.trial import Array, Plate, Trial

# The legs differ, so that a provider which takes one for the other is caught.
LIMP = Limp("right", step_pct=8, stance_pct=3, knee_deg=25)
PLATE_MARGINS_M = (0.1, 0.06)
WEIGHT_N = 700.0
GAP_S = (1.9, 2.5)


def walk(**changes: Any) -> Trial:
    """Three strides with a stiff right knee, with true angles and events and a static trial."""
    place = {name: changes[name] for name in ("heading_deg", "origin_m") if name in changes}
    trial = synthetic_walk(**{"strides": 3, "limp": LIMP, "medial_markers": True, **changes})
    return trial.replace(static=synthetic_static(medial_markers=True, **place))


@functools.cache
def walks() -> dict[str, Trial]:
    """Faultless recordings, on which the answer is known."""
    lab, video = _in_lab(), walk(rate_hz=50)
    return {
        "3D": lab,
        "3D on a treadmill": preprocess(walk(treadmill=True)),
        "2D, walking right": preprocess(project(video, Camera(90))),
        "2D, walking left": preprocess(project(video, Camera(-90))),
        "angles only": Trial(lab.name, lab.times_s, angles=lab.angles, events=lab.events),
    }


@functools.cache
def moved() -> Trial:
    """The 3D walk in a lab whose origin and axes lie elsewhere."""
    return _in_lab(heading_deg=137.0, origin_m=(-7.0, 4.0, 0.0))


@functools.cache
def awkward() -> dict[str, Trial]:
    """Recordings that a provider may decline with a reason, and must not crash on."""
    static = synthetic_static()
    trials = {
        "empty": Trial("empty", np.zeros(1)),
        "3D, static": static,
        "2D, static": project(static),
        "2D from the front": preprocess(project(walk(rate_hz=50), Camera(0, distance_m=7))),
    }
    for name in ("3D", "2D, walking right", "angles only"):
        trial = walks()[name]
        in_gap = (trial.times_s > GAP_S[0]) & (trial.times_s < GAP_S[1])
        trials |= {
            f"{name}, with a gap": _hidden(trial, in_gap, ""),
            f"{name}, left side unseen": _hidden(trial, slice(None), "left_"),
            f"{name}, nothing seen": _hidden(trial, slice(None), "").replace(events=()),
            f"{name}, two frames": _start(trial, 2),
        }
    return trials


def true_angle_deg(trial: Trial, name: str) -> Array:
    """The walker's angle at this trial's frames."""
    lab = walks()["3D"]
    return np.asarray(np.interp(trial.times_s, lab.times_s, lab.angles[name].values))


def _in_lab(**place: Any) -> Trial:
    trial = walk(**place)
    subject = dataclasses.replace(trial.subject, mass_kg=WEIGHT_N / 9.81)
    return preprocess(trial.replace(plates=tuple(_plates(trial)), subject=subject))


def _plates(trial: Trial) -> Iterator[Plate]:
    """One under each whole stance."""
    times_s = np.arange(0, trial.times_s[-1], 0.002)
    for side in SIDES:
        offs_s = trial.event_times_s(side, "foot_off")
        for strike_s in trial.event_times_s(side, "foot_strike"):
            for off_s in offs_s[offs_s > strike_s][:1]:
                flat_s = strike_s + 0.3 * (off_s - strike_s)
                heel, toe = (
                    signals.at(trial.points[f"{side}_{part}"], trial.times_s, flat_s) * (1, 1, 0)
                    for part in ("heel", "toe")
                )
                yield _plate(times_s, (times_s - strike_s) / (off_s - strike_s), heel, toe)


def _plate(times_s: Array, stance: Array, heel_m: Array, toe_m: Array) -> Plate:
    ahead = signals.unit(toe_m - heel_m)
    along, across = PLATE_MARGINS_M[0] * ahead, PLATE_MARGINS_M[1] * np.cross((0, 0, 1), ahead)
    back, front = heel_m - along, toe_m + along
    vertical_n = np.interp(stance, [0, 0.15, 0.85, 1], [0, WEIGHT_N, WEIGHT_N, 0])
    centre_m = np.where(vertical_n[:, None] > 0, heel_m + np.outer(stance, toe_m - heel_m), np.nan)
    corners_m = np.array([back - across, front - across, front + across, back + across])
    return Plate(times_s, corners_m, np.outer(vertical_n, (0, 0, 1)), centre_m)


def _hidden(trial: Trial, frames: Any, prefix: str) -> Trial:
    def hide(name: str, values: Array) -> Array:
        values = values.copy()
        if name.startswith(prefix):
            values[frames] = np.nan
        return values

    return trial.replace(
        points={name: hide(name, point) for name, point in trial.points.items()},
        angles={
            name: dataclasses.replace(a, values=hide(name, a.values)) for name, a in trial.angles.items()
        },
    )


def _start(trial: Trial, frames: int) -> Trial:
    return trial.replace(
        times_s=trial.times_s[:frames],
        points={name: point[:frames] for name, point in trial.points.items()},
        confidence={name: values[:frames] for name, values in trial.confidence.items()},
        angles={name: dataclasses.replace(a, values=a.values[:frames]) for name, a in trial.angles.items()},
        events=(),
    )
