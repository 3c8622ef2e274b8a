"""Turns keypoints upright, and refuses a walk that lies on its side."""

from gaitplug.context import Context
from gaitplug.keypoints.upright import upright_trial
from gaitplug.markers.frame import check_upright
from gaitplug.options import CYCLES
from gaitplug.trial import Trial


def upright(trial: Trial, context: Context) -> Trial:
    if trial.space == "image":
        return upright_trial(trial, context)
    if not context[CYCLES]:  # an exercise may be done lying down
        check_upright(trial)
    return trial
