"""Questions a cadence, swing time or stride that no walker has."""

from collections.abc import Sequence

import numpy as np

from gaitplug import signals
from gaitplug.analysis import Cycle
from gaitplug.landmarks import SIDES
from gaitplug.trial import Trial

FASTEST_CADENCE_SPM, SMALL_CHILD_YEARS = 180, 8
SLOWEST_CADENCE_SPM = 30
# Of the quicker leg. Most slow walkers only stand longer, but a video at half speed doubles the swing too.
SLOW_MOTION_SWING_S = 0.7
SHORTEST_STRIDE_M = 0.08


def noting_unlikely_pace(trial: Trial, used: Sequence[Cycle]) -> Trial:
    cadence_spm, stride_m = (
        signals.median(np.array([cycle.parameters.get(key) for cycle in used], dtype=float))
        for key in ("cadence_spm", "stride_length_m")
    )
    if cadence_spm > FASTEST_CADENCE_SPM and not (trial.subject.age_years or np.inf) < SMALL_CHILD_YEARS:
        text = f"Only small children walk at {cadence_spm:.0f} steps/min. Check the frame rate."
        trial = trial.noting("warning", text)
    if cadence_spm < SLOWEST_CADENCE_SPM:
        text = f"{cadence_spm:.0f} steps/min is extremely slow. If it is slow motion, give the true rate."
        trial = trial.noting("warning", text)
    elif trial.space == "image" and (swing_s := _quicker_swing_s(used)) > SLOW_MOTION_SWING_S:
        text = f"Each swing takes {swing_s:.1f} s or more. If it is slow motion, give the true rate (--fps)."
        trial = trial.noting("warning", text)
    if stride_m < SHORTEST_STRIDE_M:
        trial = trial.noting(
            "warning", "The feet cover next to no ground. If this is a treadmill, lengths are wrong."
        )
    return trial


def _quicker_swing_s(used: Sequence[Cycle]) -> float:
    swings_s = (
        [
            pct / 100 * (cycle.end_s - cycle.start_s)
            for cycle in used
            if cycle.side == side and (pct := cycle.parameters.get("swing_pct"))
        ]
        for side in SIDES
    )
    return min((float(np.median(own)) for own in swings_s if own), default=0.0)
