"""Whether a floor calibration belongs to a recording."""

from collections.abc import Iterator, Sequence

import numpy as np

from gaitplug import body, signals
from gaitplug.errors import InputError
from gaitplug.floor import Floor
from gaitplug.trial import Trial
from gaitplug_heel import footprints
from gaitplug_heel.footprints import Footprint, Stance

LEG_SHARE = 0.45  # of stature, as pose models draw it
POSSIBLE_STATURE_M, USUAL_STATURE_M = (0.55, 3.0), (1.1, 2.3)
STATURE_DOUBTED, STATURE_REFUSED = 1.25, 1.6  # times the stated one
FAR_OUTSIDE_M = 1.0
DOUBTFUL_RESIDUAL_CM = 3.0  # steps may be as far out as the marks
MAX_DEPTH_PER_HEIGHT = 8.0  # distance over the camera's height; end on, it multiplies a landmark's error
_SAME_CAMERA = (
    "Check that floor_m is in metres, and that the pixels were read off this recording at its full size."
)


def leg_m(trial: Trial, floor: Floor, stances: Sequence[Stance]) -> float:
    """The person's leg as the marks measure it; `InputError` if that is nobody's."""
    feet_px = signals.mean_of_seen(*(footprints.of_part(trial, name, stances) for name in footprints.HEIGHTS))
    if not (floor.outside_m(floor.to_floor(feet_px)) < 2 * FAR_OUTSIDE_M).any():
        raise InputError(floor.file, f"no step of {trial.name} comes near these marks", _SAME_CAMERA)
    legs_px = footprints.while_down(body.leg_length(trial), "heel", stances)
    found_m = signals.median(legs_px / floor.pixels_per_m(feet_px))
    if np.isnan(found_m):  # the hips are out of view
        return LEG_SHARE * (trial.subject.height_m or 1.7)
    if (
        not POSSIBLE_STATURE_M[0] < found_m / LEG_SHARE < POSSIBLE_STATURE_M[1]
        or _misfit(trial, found_m) > STATURE_REFUSED
    ):
        raise InputError(floor.file, _stature(trial, found_m), _SAME_CAMERA)
    return found_m


def warnings(trial: Trial, floor: Floor, found: Sequence[Footprint], leg_m: float) -> Iterator[str]:
    if (floor.residual_cm or 0) > DOUBTFUL_RESIDUAL_CM:
        yield f"{floor.summary} Steps may be as far out: measure the marks again."
    unusual = not trial.subject.height_m and not USUAL_STATURE_M[0] < leg_m / LEG_SHARE < USUAL_STATURE_M[1]
    if unusual or _misfit(trial, leg_m) > STATURE_DOUBTED:
        yield f"Lengths may be wrong: {_stature(trial, leg_m)}. {_SAME_CAMERA}"
    centres_m = np.array([footprint.centre_m for footprint in found]).reshape(-1, 2)
    outside_m = floor.outside_m(centres_m)
    # A small patch of marks says little about the floor even a step away.
    limit_m = min(FAR_OUTSIDE_M, 0.5 * np.ptp(floor.marks_m, axis=0).max())
    if far := int((outside_m > limit_m).sum()):
        yield (
            f"{far} of {len(found)} foot strikes lie far outside the floor marks, by up to "
            f"{outside_m.max():.1f} m, where lengths are less sure. Put marks around the whole walk."
        )
    right_m, down_m = map(signals.length, floor.slopes(floor.to_pixels(centres_m)))
    end_on = np.array([footprint.view == "front" for footprint in found], dtype=bool)
    if grazing := int((end_on & (down_m > MAX_DEPTH_PER_HEIGHT * right_m)).sum()):
        yield (
            f"{grazing} of {len(found)} foot strikes are seen end on from so low or so far that their step "
            "lengths are rough. Raise the camera, or film from the side."
        )


def _misfit(trial: Trial, leg_m: float) -> float:
    ratio = leg_m / LEG_SHARE / trial.subject.height_m if trial.subject.height_m else 1.0
    return max(ratio, 1 / ratio)


def _stature(trial: Trial, leg_m: float) -> str:
    stated = f", not {trial.subject.height_m:.2f} m" if trial.subject.height_m else ""
    return f"by the floor marks, the person is about {leg_m / LEG_SHARE:.1f} m tall{stated}"
