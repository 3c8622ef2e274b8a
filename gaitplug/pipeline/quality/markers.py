"""Puts right or takes out what no body can do in 3D points: exchanged labels, stray markers and jumps."""

import numpy as np

from gaitplug import body, signals
from gaitplug.context import Context
from gaitplug.landmarks import SIDES
from gaitplug.markers import exchanges
from gaitplug.markers.anatomy import without_own_angles
from gaitplug.pipeline.quality import sides, strays
from gaitplug.trial import Array, Mask, Span, Trial

MAX_FOOT_MPS, MAX_PELVIS_MPS = 14.0, 10.0  # a fast walker's foot reaches 6
MIN_JUMP_M = 0.15
MAX_SWAP_S = 1.0
MARGIN_S = 0.05
JUMP = "the markers jump, as when legs are confused or recordings joined"


def clean(trial: Trial, context: Context) -> Trial:
    trial = sides.noting_unknown_sides(trial, context)
    if trial.space != "lab" or trial.is_static or not trial.points or len(trial.times_s) < 8:
        return trial
    trial = strays.without_strays(without_own_angles(exchanges.in_order(trial)))
    jumps = _jumps(trial)
    return trial.replace(doubts=(*trial.doubts, *jumps)) if jumps else trial


def _jumps(trial: Trial) -> list[Span]:
    """Legs that are confused jump there and back, so what lies between two close jumps is in doubt too."""

    def exceeds(point: Array, limit_mps: float) -> Mask:
        # At high rates a millimetre of noise is a speed, so a jump must also be a distance.
        moved_m = signals.length(np.diff(point, axis=0))
        return moved_m > np.maximum(MIN_JUMP_M, limit_mps * np.diff(trial.times_s))

    jumping = exceeds(body.pelvis(trial), MAX_PELVIS_MPS)
    for side in SIDES:
        jumping |= exceeds(body.foot(trial, side), MAX_FOOT_MPS)
    spans: list[Span] = []
    for frame in np.flatnonzero(jumping):
        start_s, end_s = trial.times_s[frame] - MARGIN_S, trial.times_s[frame + 1] + MARGIN_S
        if spans and start_s - spans[-1].end_s < MAX_SWAP_S:
            start_s = spans.pop().start_s
        spans.append(Span(JUMP, float(start_s), float(end_s)))
    return spans
