"""Leaves out angles that no joint can reach."""

import dataclasses
from collections import Counter
from collections.abc import Sequence

import numpy as np

from gaitplug.analysis import Cycle
from gaitplug.landmarks import SIDES
from gaitplug.trial import FAILED_FIT, Signal, Trial

# Wide enough for a deep squat, a severe recurvatum and a fixed equinus.
JOINT_LIMITS_DEG = {"hip_flexion": (-60, 160), "knee_flexion": (-42, 170), "ankle_dorsiflexion": (-95, 70)}


def is_possible(name: str, curve: Signal) -> bool:
    low, high = JOINT_LIMITS_DEG.get(name.partition("_")[2], (-np.inf, np.inf))
    return curve.convention == FAILED_FIT or bool(low <= curve.values.min() and curve.values.max() <= high)


def noting_missing_curves(trial: Trial, used: Sequence[Cycle]) -> Trial:
    """Says which of the main curves lack cycles, since the two sides may then rest on different strides."""
    cycles = Counter(cycle.side for cycle in used)
    joints = JOINT_LIMITS_DEG.keys() if any("flexion" in name for name in trial.angles) else ()
    lacking, impossible = [], []
    for side, joint in ((side, joint) for side in SIDES for joint in joints):
        name, words = f"{side}_{joint}", f"{side} {joint.partition('_')[0]}"
        if missing := cycles[side] - sum(name in cycle.curves for cycle in used):
            lacking.append(f"{words} in {missing} of {cycles[side]}")
            if (angle := trial.angles.get(name)) and np.isfinite(angle.values).any():
                seen = dataclasses.replace(angle, values=angle.values[np.isfinite(angle.values)])
                impossible += [] if is_possible(name, seen) else [words]
    if impossible:
        trial = trial.noting(
            "warning",
            f"Angles that no joint can reach were left out: {', '.join(impossible)}. Check the labels.",
        )
    note = f"Cycles with no curve (points hidden, astray or not side on): {', '.join(lacking)}."
    return trial.noting("left_out", note) if lacking else trial
