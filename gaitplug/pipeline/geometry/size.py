"""Checks the stated height, the age and the size of the recorded body against each other."""

import dataclasses

import numpy as np

from gaitplug import body
from gaitplug.context import Context
from gaitplug.notes import INDICES, LENGTHS, NoteType, leg
from gaitplug.options import ANGLES
from gaitplug.trial import Trial

WRONG_SCALE = NoteType(
    "wrong_scale",
    "withheld",
    "{what}, lengths and verdicts are not given, as the points show a person about {stature_m:.2f} m tall "
    "and {stated}. Correct that, or check the calibration and the file's unit.",
)
WRONG_HEIGHT = NoteType(
    "wrong_height",
    "withheld",
    "Speed, lengths and verdicts are not given, as nobody aged {age_years:g} is {height_m:.2f} m tall. "
    "Correct --height, which is in metres, or --age.",
)
TWO_HEIGHTS = NoteType(
    "two_heights",
    "withheld",
    "Speed, lengths and verdicts are not given, as --height is {height_m:.2f} m and the file says "
    "{file_m:.2f} m. Correct whichever is wrong.",
)
HEIGHT_IGNORED = NoteType(
    "height_ignored",
    "repaired",
    "The height of {height_m:.2f} m was not used, as the markers and {witness} both speak against it.",
)
# The least and greatest heights by age, wide enough for skeletal dysplasia and for gigantism.
AGES_YEARS, LEAST_M, GREATEST_M = (0.5, 2, 6, 12, 18), (0.5, 0.6, 0.75, 0.9, 1.0), (0.9, 1.1, 1.55, 2.1, 2.6)


def checked(trial: Trial, context: Context) -> Trial:
    """Two witnesses overrule a third. Between two alone, nothing tells which is wrong."""
    if trial.is_static or not trial.points:
        return trial
    stature_m = body.stature_m(trial)
    trial = _without_overruled_height(trial) if stature_m > 0 else trial
    height_m, age_years, file_m = trial.subject.height_m, trial.subject.age_years, trial.details.file_height_m
    touched = (*LENGTHS, INDICES)
    if height_m and not _fits_age(height_m, age_years):
        return trial.with_notes(WRONG_HEIGHT(*touched, height_m=height_m, age_years=age_years))
    if not stature_m > 0:
        return trial.with_notes(TWO_HEIGHTS(*touched, height_m=height_m, file_m=file_m)) if file_m else trial
    if body.fits_height(trial, height_m) if height_m else _fits_age(stature_m, age_years):
        return trial
    stated = f"the height is given as {height_m:.2f} m" if height_m else f"the age is given as {age_years:g}"
    # In 3D, joint centres are placed by distances in millimetres, so angles rest on the scale too.
    has_own = bool(trial.angles) and context[ANGLES] in (None, "file")
    legs = () if has_own or trial.space == "image" else (*leg("left"), *leg("right"))
    what = "The legs' angles, speed" if legs else "Speed"
    return trial.with_notes(WRONG_SCALE(*touched, *legs, what=what, stature_m=stature_m, stated=stated))


def _without_overruled_height(trial: Trial) -> Trial:
    height_m, age_years, file_m = trial.subject.height_m, trial.subject.age_years, trial.details.file_height_m
    if not height_m or body.fits_height(trial, height_m):
        return trial
    if file_m and body.fits_height(trial, file_m):
        witness = f"the file's {file_m:.2f} m"
    elif not _fits_age(height_m, age_years) and _fits_age(body.stature_m(trial), age_years):
        witness, file_m = "the age", None
    else:
        return trial
    subject = dataclasses.replace(trial.subject, height_m=file_m)
    return trial.replace(subject=subject).with_notes(HEIGHT_IGNORED(height_m=height_m, witness=witness))


def _fits_age(height_m: float, age_years: float | None) -> bool:
    if age_years is None:
        return True
    least_m, greatest_m = (np.interp(age_years, AGES_YEARS, heights) for heights in (LEAST_M, GREATEST_M))
    return bool(least_m <= height_m <= greatest_m)
