"""Withholds lengths where the strides are too short to be told from the error of measuring them."""

from collections.abc import Sequence

import numpy as np

from gaitplug import signals
from gaitplug.analysis import Cycle
from gaitplug.notes import LENGTHS, NoteType
from gaitplug.trial import Trial

# Markers show a shuffle of 0.18 m well. Keypoints wander by centimetres on feet that never clear each other.
SHORTEST_STRIDE_M = {"lab": 0.08, "image": 0.2}
REMEDIES = {
    "lab": "If this is a treadmill, give --treadmill.",
    "image": "Time the walk over a measured distance instead. If it is a treadmill, leave out --overground.",
}
TOO_SHORT = NoteType(
    "strides_too_short",
    "withheld",
    "Speed and lengths are withheld: strides of under {shortest_m:.2f} m cannot be measured in this kind of "
    "recording. {remedy}",
)


def noting_short_strides(trial: Trial, used: Sequence[Cycle]) -> Trial:
    stride_m = signals.median(np.array([cycle.parameters.get("stride_length_m") for cycle in used], float))
    if not stride_m < (shortest_m := SHORTEST_STRIDE_M[trial.space]):
        return trial
    return trial.with_notes(TOO_SHORT(*LENGTHS, shortest_m=shortest_m, remedy=REMEDIES[trial.space]))
