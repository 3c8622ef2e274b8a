"""The gap between the lanes of the two feet, which looks like a limp unless it is seen square on.

It adds to one side's steps and takes from the other's in proportion to `view.skew`. A real limp does not
change with the view, so a walk across the picture tells the two apart. Walking back does not.
"""

from typing import NamedTuple

import numpy as np

from gaitplug.notes import Note, NoteType
from gaitplug.trial import Array

USUAL_WIDTH_M, WIDTH_SD_M = 0.09, 0.04
LEAST_STEP_SD_M = 0.01
MAX_ERROR_SHARE, ALLOWED_ERROR_M = 0.03, 0.01  # of a step; the keypoints alone err by the second

LIKE_A_LIMP = NoteType(
    "lanes_like_a_limp",
    "withheld",
    "Step lengths are withheld: the camera does not see the body square on, so the gap between the feet "
    "could look like a limp. Stride length and speed are not affected. "
    "Film square on, with the walk in the middle of the picture, or give --floor.",
)


class Lanes(NamedTuple):
    width_m: float
    note: Note | None  # if the width is too unsure for step lengths


def fit(steps_m: Array, skews: Array, twists: Array, signs: Array) -> Lanes:
    """From each step as it looks, `view.skew` and `view.twist` there, and its sign: 1 left, -1 right."""
    seen = np.isfinite(steps_m + skews)
    if not seen.any():
        return Lanes(USUAL_WIDTH_M, None)
    width_m, sd_m = _width_m(steps_m[seen], skews[seen], signs[seen])
    error_m = float(np.hypot(2 * sd_m * skews[seen].mean(), width_m * twists[seen].mean()))
    is_small = error_m <= max(MAX_ERROR_SHARE * steps_m[seen].mean(), ALLOWED_ERROR_M)
    return Lanes(width_m, None if is_small else LIKE_A_LIMP("step_length_m", error_m=error_m))


def _width_m(steps_m: Array, skews: Array, signs: Array) -> tuple[float, float]:
    """The usual width, moved towards what the steps show as far as their scatter warrants, and its SD."""
    if (freedom := len(steps_m) - 3) < 2:
        return USUAL_WIDTH_M, WIDTH_SD_M
    leverage = _about_own_side(signs * skews, signs)
    excess_m = _about_own_side(steps_m, signs) - USUAL_WIDTH_M * leverage
    slope_m = np.linalg.lstsq(leverage[:, None], excess_m, rcond=None)[0]
    scatter = max(np.sum((excess_m - slope_m * leverage) ** 2) / freedom, LEAST_STEP_SD_M**2)
    variance = 1 / float(WIDTH_SD_M**-2 + leverage @ leverage / scatter)
    return USUAL_WIDTH_M + variance * float(leverage @ excess_m / scatter), variance**0.5


def _about_own_side(values: Array, signs: Array) -> Array:
    centred = values.copy()
    for sign in np.unique(signs):
        centred[signs == sign] -= values[signs == sign].mean()
    return centred
