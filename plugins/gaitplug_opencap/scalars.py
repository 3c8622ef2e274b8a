"""Gait scalars as `gait_analysis` in opencap-processing defines them (Uhlrich et al. 2023).

Its events are kept too, as its times depend on them: a strike is the frame where the heel is furthest ahead
of that side's PSIS, and a foot off the frame where the toe is furthest behind it (Zeni et al. 2008).

Departures: the strides are those that the report uses, of both legs, where it takes one leg's; speed is
that of the four pelvic markers, as the centre of mass would need OpenSim; and a step runs along the pelvis's
mean heading in its stride, where it takes the middle half of the trial, which fails in a walk with a turn.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gaitplug import body, signals
from gaitplug.analysis import Analysis, TrialAnalysis
from gaitplug.landmarks import SIDES, Side, opposite
from gaitplug.pipeline import Timeline
from gaitplug.trial import Array, EventKind, Json, Trial

UNITS = {
    "gait_speed": "m/s",
    "stride_length": "m",
    "step_length": "m",
    "step_length_symmetry": "% (R/L)",
    "step_width": "m",
    "cadence": "steps/min",
    "stance_time": "s",
    "swing_time": "s",
    "double_support_time": "%",
    "single_support_time": "%",
    "treadmill_speed": "m/s",
}
RESTS_ON = {  # a scalar is withheld with any of these parameters
    "gait_speed": ("speed_mps",),
    "stride_length": ("stride_length_m",),
    "step_length": ("step_length_m",),
    "step_length_symmetry": ("step_length_m",),
    "step_width": ("step_width_m",),
    "cadence": ("cadence_spm",),
    "stance_time": ("stride_time_s", "stance_pct"),
    "swing_time": ("stride_time_s", "stance_pct"),
    "double_support_time": ("double_support_pct",),
    "single_support_time": ("double_support_pct",),
    "treadmill_speed": ("speed_mps",),
}
MIN_BELT_MPS = 0.3
SEARCH_S = 0.15  # around our own event
_PARTS = ("heel", "mt2", "asis", "psis", "ankle_lateral", "ankle_medial")


@dataclass(frozen=True)
class Stride:
    """Frame numbers, in order."""

    side: Side
    start: int
    other_off: int
    other_strike: int
    off: int
    end: int


def suits(analysis: TrialAnalysis) -> bool:
    trial = analysis.trial
    return trial.source == "opencap" and all(f"{s}_{part}" in trial.points for s in SIDES for part in _PARTS)


def compute(analysis: Analysis) -> Json:
    rows: dict[Side, list[dict[str, float]]] = {side: [] for side in SIDES}
    for measured in filter(suits, analysis.trials):
        trial, strides = measured.trial, list(_strides(measured))
        belt_mps = float(np.mean([_stance_mps(trial, stride) for stride in strides])) if strides else 0.0
        given = [name for name in UNITS if not _is_withheld(trial, name)]
        for stride in strides:
            found = _scalars(trial, stride, belt_mps if belt_mps >= MIN_BELT_MPS else 0.0)
            rows[stride.side].append({name: found[name] for name in given})
    both = rows["left"] + rows["right"]
    return {
        "cycles": {side: len(rows[side]) for side in SIDES},
        **{
            name: {
                "value": _mean(both, name),
                "units": unit,
                "sd": _sd(both, name),
                **{side: _mean(rows[side], name) for side in SIDES},
            }
            for name, unit in UNITS.items()
        },
    }


def _mean(rows: list[dict[str, float]], name: str) -> float | None:
    values = [row[name] for row in rows if name in row]
    return float(np.mean(values)) if values else None


def _sd(rows: list[dict[str, float]], name: str) -> float | None:
    values = [row[name] for row in rows if name in row]
    return float(np.std(values, ddof=1)) if len(values) > 1 else None


def _is_withheld(trial: Trial, name: str) -> bool:
    return any(trial.withheld(own, *(f"{side}_{own}" for side in SIDES)) for own in RESTS_ON[name])


def _strides(analysis: TrialAnalysis) -> Iterator[Stride]:
    trial, timeline, forward = analysis.trial, Timeline(analysis.trial), body.forward(analysis.trial)

    def frame(side: Side, kind: EventKind, near_s: float | None) -> int:
        """-1 if the foot does not turn back near that time."""
        if near_s is None:
            return -1
        near = signals.between(trial.times_s, near_s - SEARCH_S, near_s + SEARCH_S)
        part, sign = ("heel", 1) if kind == "foot_strike" else ("mt2", -1)
        reach = trial.points[f"{side}_{part}"][near] - trial.points[f"{side}_psis"][near]
        peak = int(np.argmax(sign * signals.dot(reach, forward[near])))
        return near.start + peak if np.isfinite(reach).all() and 0 < peak < len(reach) - 1 else -1

    for cycle in analysis.cycles:
        side, other, start_s, end_s = cycle.side, opposite(cycle.side), cycle.start_s, cycle.end_s
        between: tuple[tuple[Side, EventKind], ...] = (
            (other, "foot_off"),
            (other, "foot_strike"),
            (side, "foot_off"),
        )
        frames = [
            frame(side, "foot_strike", start_s),
            *(frame(foot, kind, timeline.only(foot, kind, start_s, end_s)) for foot, kind in between),
            frame(side, "foot_strike", end_s),
        ]
        if frames[0] >= 0 and (np.diff(frames) > 0).all():
            yield Stride(side, *frames)


def _stance_mps(trial: Trial, stride: Stride) -> float:
    """The ankle's speed from 10 to 70 % of stance."""
    first, last = (stride.start + round(share * (stride.off - stride.start)) for share in (0.1, 0.7))
    ankle = trial.points[f"{stride.side}_ankle_lateral"]
    return float(signals.length(ankle[last - 1] - ankle[first]) * trial.rate_hz / max(last - 1 - first, 1))


def _scalars(trial: Trial, stride: Stride, belt_mps: float) -> dict[str, float]:
    times_s, side = trial.times_s, stride.side
    heel, other_heel = (trial.points[f"{foot}_heel"] for foot in (side, opposite(side)))

    def covered_m(before: Array, first: int, after: Array, last: int, along: Array) -> float:
        """Signed: on a treadmill, a heel may land behind where the last one did."""
        forward_m = (after[last] - before[first]) @ signals.unit(along)
        return float(forward_m + belt_mps * (times_s[last] - times_s[first]))

    front, back = ([f"{foot}_{part}" for foot in SIDES] for part in ("asis", "psis"))
    facing = _centre(trial, front, stride.start, stride.end) - _centre(trial, back, stride.start, stride.end)
    facing[2] = 0
    steps_m = {
        side: covered_m(other_heel, stride.other_strike, heel, stride.end, facing),
        opposite(side): covered_m(heel, stride.start, other_heel, stride.other_strike, facing),
    }
    stride_s, stance_s = (float(times_s[last] - times_s[stride.start]) for last in (stride.end, stride.off))
    double_pct = 100 * (stance_s - float(times_s[stride.other_strike] - times_s[stride.other_off])) / stride_s
    start, end = (_centre(trial, front + back, frame, frame + 1) for frame in (stride.start, stride.end))
    travel_m, ankle = end - start, trial.points[f"{side}_ankle_lateral"]
    ahead = ankle[stride.end] - ankle[stride.off] if belt_mps else travel_m
    return {
        "gait_speed": float(signals.length(travel_m)) / stride_s + belt_mps,
        "stride_length": covered_m(heel, stride.start, heel, stride.end, ahead),
        "step_length": steps_m[side],
        "step_length_symmetry": 100 * steps_m["right"] / steps_m["left"] if steps_m["left"] > 0 else np.nan,
        "step_width": _width_m(trial, stride, ahead),
        "cadence": 120 / stride_s,
        "stance_time": stance_s,
        "swing_time": stride_s - stance_s,
        "double_support_time": double_pct,
        "single_support_time": 100 - double_pct,
        "treadmill_speed": belt_mps,
    }


def _width_m(trial: Trial, stride: Stride, ahead: Array) -> float:
    """Between the ankle centres, each averaged over 40-60 % of its stance, square to the heading."""

    def ankle(side: Side, strike: int, stance: int) -> Array:
        first, last = (strike + round(share * stance) for share in (0.4, 0.6))
        names = [f"{side}_ankle_lateral", f"{side}_ankle_medial"]
        return _centre(trial, names, min(first, stride.end - 1), min(max(last, first + 1), stride.end))

    other_stance = stride.end - stride.start - (stride.other_strike - stride.other_off)
    apart_m = ankle(opposite(stride.side), stride.other_strike, other_stance)
    apart_m = apart_m - ankle(stride.side, stride.start, stride.off - stride.start)
    left, right = (_centre(trial, [f"{side}_asis"], stride.start, stride.end) for side in SIDES)
    across = signals.unit(np.cross(ahead, np.cross(right - left, ahead)))
    return float(abs(apart_m @ across))


def _centre(trial: Trial, names: list[str], start: int, stop: int) -> Array:
    return np.asarray(np.mean([trial.points[name][start:stop] for name in names], axis=(0, 1)))
