"""Makes a trial's numbers independent of where the file's origin and axes happen to lie."""

import numpy as np

from gaitplug import body, signals
from gaitplug.context import Context
from gaitplug.landmarks import SIDES
from gaitplug.options import CYCLES
from gaitplug.pipeline.geometry import levelling, origin, own_angles, size
from gaitplug.trial import Trial

MIN_FRAMES = 8
MIN_SWING_M = 0.03  # as an SD


def against_the_ground(trial: Trial, context: Context) -> Trial:
    """Takes a trial with an even clock. Exports keep the recorded points, so none of this moves them."""
    trial = size.checked(trial, context)
    if trial.space != "lab" or trial.is_static or len(trial.times_s) < MIN_FRAMES:
        return trial
    if context[CYCLES]:  # an exercise has no direction of travel, and may be done lying down
        return trial
    turn = np.eye(3)
    if _takes_steps(trial):
        trial, turn = levelling.levelled(origin.checked(trial), context)
    elif any(signals.seen(body.foot(trial, side)).any() for side in SIDES):
        return trial
    return own_angles.against_floor_and_travel(trial, turn)


def _takes_steps(trial: Trial) -> bool:
    """Whether one foot passes the other, or the pelvis if only one leg has markers."""
    left, right = (body.foot(trial, side) for side in SIDES)
    for apart in (left - right, left - body.pelvis(trial), right - body.pelvis(trial)):
        if (there := signals.seen(apart)).any():
            return bool(np.hypot(*apart[there, :2].std(axis=0)) > MIN_SWING_M)
    return False
