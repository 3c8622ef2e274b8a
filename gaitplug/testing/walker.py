"""Synthetic recordings whose events, angles and step lengths are known."""

import dataclasses
from typing import TypeVar

import numpy as np

from gaitplug.landmarks import SIDES, Side
from gaitplug.testing import footsteps, motion, skeleton
from gaitplug.testing.footsteps import Footsteps, Limp
from gaitplug.testing.skeleton import Limbs, Torso
from gaitplug.trial import Array, Details, Json, Signal, Trial

Part = TypeVar("Part", Torso, Limbs)
MIN_WORKING_RATE_HZ = 200.0
PLUG_IN_GAIT = {
    "asis": "ASI",
    "psis": "PSI",
    "thigh": "THI",
    "knee_lateral": "KNE",
    "shank": "TIB",
    "ankle_lateral": "ANK",
    "heel": "HEE",
    "mt2": "TOE",
    "shoulder": "SHO",
    "elbow": "ELB",
}
MEDIAL = {"knee_medial": "KNM", "ankle_medial": "MED"}


def synthetic_walk(
    *,
    strides: int = 4,
    duration_s: float | None = None,
    rate_hz: float = 100.0,
    speed_mps: float = 1.25,
    cadence_spm: float = 110.0,
    stance_pct: float = 61.0,
    step_width_m: float = 0.09,
    height_m: float = 1.72,
    heading_deg: float = 0.0,
    origin_m: tuple[float, float, float] = (0.0, 0.0, 0.0),
    treadmill: bool = False,
    out_and_back: bool = False,
    standing_s: tuple[float, float] = (0.0, 0.0),
    limp: Limp | None = None,
    variation: float = 0.0,
    noise_m: float = 0.0,
    seed: int = 0,
    medial_markers: bool = False,
    name: str = "synthetic_walk",
) -> Trial:
    """A walk in Plug-in Gait's markers, with joint centres, true angles, true events and `details["truth"]`.

    Each side takes `strides` whole strides, unless `duration_s` is given. `standing_s` is how long the person
    stands before and after. `variation` is the strides' coefficient of variation in time and length, such as
    0.02. `noise_m` is the SD of white noise on every coordinate. A heading of 0 is along X, and 90 along Y.
    """
    stride_s, limp = 120 / cadence_spm, limp or Limp()
    stride_m = speed_mps * stride_s
    if not 0.05 <= stride_m / height_m <= 1.15:
        raise ValueError(f"a person {height_m} m tall cannot walk with strides of {stride_m:.2f} m")
    if treadmill and (out_and_back or any(standing_s)):
        raise ValueError("a walk on a treadmill has no turn and no standing")
    if duration_s is not None:
        strides = max(int(np.ceil((duration_s - sum(standing_s)) * (1 + 3 * variation) / stride_s)), 1)
    rng = np.random.default_rng(seed)
    steps = footsteps.plan(
        strides, stride_s, stride_m, stance_pct, limp, variation, standing_s, out_and_back, rng
    )
    frames = round(duration_s * rate_hz) if duration_s is not None else int(steps.end_s * rate_hz) + 1
    times_s = np.arange(frames) / rate_hz
    steps = dataclasses.replace(steps, end_s=times_s[-1])

    finer = int(np.ceil(MIN_WORKING_RATE_HZ / rate_hz))
    ticks = np.arange(*np.ceil(steps.strike_s[[1, -1]] * rate_hz * finer).astype(int))
    torso, limbs = motion.move(steps, ticks / (rate_hz * finer), height_m, step_width_m, limp)
    kept = slice(-ticks[0], -ticks[0] + frames * finer, finer)
    trial = _posed(
        name, times_s, _cut(torso, kept), {s: _cut(limbs[s], kept) for s in SIDES}, height_m, medial_markers
    )
    belt_m = np.outer(times_s, [speed_mps * treadmill, 0, 0])
    trial = trial.replace(
        points={name: point - belt_m for name, point in trial.points.items()},
        events=steps.events(),
        details=Details(truth=_truth(steps, step_width_m)),
    )
    return _placed(trial, heading_deg, origin_m, noise_m, rng)


def synthetic_static(
    *,
    duration_s: float = 1.0,
    rate_hz: float = 100.0,
    height_m: float = 1.72,
    heading_deg: float = 0.0,
    origin_m: tuple[float, float, float] = (0.0, 0.0, 0.0),
    noise_m: float = 0.0,
    seed: int = 0,
    medial_markers: bool = False,
    name: str = "synthetic_static",
) -> Trial:
    """The same person standing still."""
    trial = synthetic_walk(
        duration_s=duration_s,
        rate_hz=rate_hz,
        height_m=height_m,
        speed_mps=0.7 * height_m,
        step_width_m=0.09 * height_m,
        standing_s=(duration_s + 2, 0),
        medial_markers=medial_markers,
        name=name,
    ).replace(is_static=True, details={})
    return _placed(trial, heading_deg, origin_m, noise_m, np.random.default_rng(seed))


def _cut(part: Part, frames: slice) -> Part:
    return type(part)(*(getattr(part, field.name)[frames] for field in dataclasses.fields(part)))


def _posed(
    name: str, times_s: Array, torso: Torso, limbs: dict[Side, Limbs], height_m: float, medial: bool
) -> Trial:
    points, labels = skeleton.midline_points(torso, height_m), {"c7": "C7"}
    angles: dict[str, Signal] = {}
    markers = PLUG_IN_GAIT | MEDIAL if medial else PLUG_IN_GAIT
    for side in SIDES:
        own_points, own_angles = skeleton.side_points_and_angles(torso, limbs[side], side, height_m)
        points |= {f"{side}_{part}": at for part, at in own_points.items() if medial or part not in MEDIAL}
        angles |= {f"{side}_{angle}": Signal(values, "plug-in-gait") for angle, values in own_angles.items()}
        labels |= {f"{side}_{part}": side[0].upper() + label for part, label in markers.items()}
    subject = skeleton.subject_of(height_m)
    return Trial(name, times_s, points, labels=labels, angles=angles, subject=subject, source="synthetic")


def _placed(
    trial: Trial,
    heading_deg: float,
    origin_m: tuple[float, float, float],
    noise_m: float,
    rng: np.random.Generator,
) -> Trial:
    turn = skeleton.turned("Z", np.radians([heading_deg]))[0]
    points = np.array(list(trial.points.values())) @ turn.T + origin_m
    if noise_m:
        points += rng.normal(0, noise_m, points.shape)
    return trial.replace(points=dict(zip(trial.points, points, strict=True)))


def _truth(steps: Footsteps, width_m: float) -> Json:
    """Means over the recorded steps that are straight and of full length, if both feet take one."""
    step_m, step_s = np.diff(steps.along_m, prepend=np.nan), np.diff(steps.strike_s, prepend=np.nan)
    used = steps.steady & (steps.strike_s <= steps.end_s)
    own = {side: used & (np.arange(len(used)) % 2 == i) for i, side in enumerate(SIDES)}
    if not all(mask.any() for mask in own.values()):
        return {}
    stride_m, stride_s = (
        float(sum(values[mask].mean() for mask in own.values())) for values in (step_m, step_s)
    )
    return {
        "speed_mps": stride_m / stride_s,
        "cadence_spm": 120 / stride_s,
        "stride_length_m": stride_m,
        "step_width_m": width_m,
        **{f"{side}_step_length_m": float(step_m[mask].mean()) for side, mask in own.items()},
    }
