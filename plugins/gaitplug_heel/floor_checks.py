"""Whether a floor calibration belongs to a recording."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from gaitplug import body, signals
from gaitplug.analysis import Footfall
from gaitplug.errors import InputError
from gaitplug.floor import Floor
from gaitplug.notes import LENGTHS, Note, NoteType
from gaitplug.trial import Array, Mask, Trial
from gaitplug_heel import footprints
from gaitplug_heel.footprints import Stance

LEG_SHARE = 0.45  # of stature, as pose models draw it
POSSIBLE_STATURE_M, USUAL_STATURE_M = (0.55, 3.0), (1.1, 2.3)
STATURE_DOUBTED, STATURE_REFUSED = 1.25, 1.6  # times the stated one
FAR_OUTSIDE_M = 1.0
DOUBTFUL_RESIDUAL_CM = 3.0  # steps may be as far out as the marks
MAX_DEPTH_PER_HEIGHT = 8.0  # distance over the camera's height; end on, it multiplies a landmark's error
_SAME_CAMERA = (
    "Check that floor_m is in metres, and that the pixels were read off this recording at its full size."
)
MARKS_DISAGREE = NoteType(
    "floor_marks_disagree",
    "withheld",
    "Speed and lengths are withheld: the floor marks fit each other only to {residual_cm:.0f} cm, and steps "
    "could be as far out. Measure the marks again.",
)
ODD_STATURE = NoteType(
    "floor_stature",
    "withheld",
    "Speed and lengths are withheld: {stature}. If that is so, give it as --height. " + _SAME_CAMERA,
)
OUTSIDE = NoteType(
    "outside_floor_marks",
    "withheld",
    "{count} of {total} foot strikes lie far outside the floor marks, so their steps are not measured. "
    "Put marks around the whole walk.",
)
GRAZING = NoteType(
    "floor_seen_grazing",
    "withheld",
    "{count} of {total} foot strikes are seen end on from so low or so far that this camera gives no length "
    "for their steps. Raise the camera, or film from the side.",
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


def misfits(trial: Trial, floor: Floor, leg_m: float) -> Iterator[Note]:
    """What puts the marks' scale in doubt."""
    if (floor.residual_cm or 0) > DOUBTFUL_RESIDUAL_CM:
        yield MARKS_DISAGREE(*LENGTHS, residual_cm=floor.residual_cm)
    unusual = not trial.subject.height_m and not USUAL_STATURE_M[0] < leg_m / LEG_SHARE < USUAL_STATURE_M[1]
    if unusual or _misfit(trial, leg_m) > STATURE_DOUBTED:
        yield ODD_STATURE(*LENGTHS, stature=_stature(trial, leg_m))


def measurable(floor: Floor, footfalls: Sequence[Footfall]) -> tuple[list[Footfall], list[Note]]:
    """The footfalls that the marks can place, each with what can be measured from it."""
    places_m = np.array([footfall.position_m for footfall in footfalls]).reshape(-1, 2)
    # A small patch of marks says little about the floor even a step away.
    outside = floor.outside_m(places_m) > min(FAR_OUTSIDE_M, 0.5 * np.ptp(floor.marks_m, axis=0).max())
    grazing = np.array([f.sees_width for f in footfalls], bool) & _is_grazing(floor, places_m) & ~outside
    kept = [
        dataclasses.replace(footfall, sees_length=not is_grazing)
        for footfall, is_outside, is_grazing in zip(footfalls, outside, grazing, strict=True)
        if not is_outside
    ]
    notes = [
        note(count=int(faulty.sum()), total=len(footfalls))
        for note, faulty in ((OUTSIDE, outside), (GRAZING, grazing))
        if faulty.any()
    ]
    return kept, notes


def _is_grazing(floor: Floor, places_m: Array) -> Mask:
    right_m, down_m = map(signals.length, floor.slopes(floor.to_pixels(places_m)))
    return down_m > MAX_DEPTH_PER_HEIGHT * right_m


def _misfit(trial: Trial, leg_m: float) -> float:
    ratio = leg_m / LEG_SHARE / trial.subject.height_m if trial.subject.height_m else 1.0
    return max(ratio, 1 / ratio)


def _stature(trial: Trial, leg_m: float) -> str:
    stated = f", not {trial.subject.height_m:.2f} m" if trial.subject.height_m else ""
    return f"by the floor marks, the person is about {leg_m / LEG_SHARE:.1f} m tall{stated}"
