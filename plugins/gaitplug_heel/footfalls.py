"""From strikes to footfalls: landmarks, then a network where there is video, then a person's corrections."""

from collections import Counter
from collections.abc import Sequence

from gaitplug import heel_labels
from gaitplug.analysis import Footfall
from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.floor import Floor
from gaitplug.pictures import footage_of
from gaitplug.trial import Json, Trial
from gaitplug_heel import camera_motion, floor_checks, footprints, model, points
from gaitplug_heel.footprints import Footprint
from gaitplug_heel.locator import HEEL_LANDMARKS, HEEL_MODEL

ORIGINS = {
    "heel": "from the heel landmark",
    "toe": "from the toe, which hid the heel",
    "ankle": "from the ankle",
    "model": "by the heel model",
    "person": "by hand",
}


def place(trial: Trial, floor: Floor, context: Context) -> tuple[Trial, list[Footfall]]:
    if not (stances := footprints.find_stances(trial)):
        return trial.noting("warning", "The floor marks were not used, as no foot was seen to land."), []
    trial = camera_motion.checked(trial, stances)
    leg_m = floor_checks.leg_m(trial, floor, stances)
    projection, seen = points.HeelProjection(floor, leg_m), footprints.find(trial, floor, stances, leg_m)
    found = _by_model(trial, projection, seen, context)
    warnings = []
    if context[HEEL_MODEL] and (missed := sum(footprint.origin != "model" for footprint in found)):
        warnings.append(
            f"The heel model found no heel at {missed} of {len(found)} strikes; landmarks stood in."
        )
    found, unused = points.by_person(trial, projection, found)
    if unused:
        warnings.append(
            f"{unused} of the heel points placed by hand fit no strike on the floor, and were not used."
        )
    details = {"floor": floor.facts(), "heel_pixels": [_record(footprint, projection) for footprint in found]}
    trial = trial.with_details(**details).noting("inferred", floor.summary)
    footfalls = [
        Footfall(f.strike.side, f.strike.time_s, f.centre_m, f.forward, sees_width=before.view == "front")
        for f, before in zip(found, seen, strict=True)
    ]
    footfalls, unplaced = floor_checks.measurable(floor, footfalls)
    trial = trial.with_notes(*floor_checks.misfits(trial, floor, leg_m), *unplaced)
    return _with_counts(trial, found).noting("warning", *warnings), footfalls


def _by_model(
    trial: Trial, projection: points.HeelProjection, seen: list[Footprint], context: Context
) -> list[Footprint]:
    if folder := context[HEEL_MODEL]:
        video, models = heel_labels.video_of(trial), model.models_in(folder)
        if seen and not any(footprint.view in models for footprint in seen):
            cause = f"has no {seen[0].view} model, which {trial.name} needs"
            raise InputError(folder, cause, "Train one, or leave out --heel-model.")
    elif not context[HEEL_LANDMARKS] and (footage := footage_of(trial, anonymise=False)):
        video, models = footage, model.models_in(model.SHIPPED)
    else:
        return seen
    return points.by_model(trial, projection, seen, video, models, context.progress)


def _record(footprint: Footprint, projection: points.HeelProjection) -> Json:
    return {
        "side": footprint.strike.side,
        "strike_s": footprint.strike.time_s,
        "time_s": footprint.frame_s,
        "pixel": projection.pixel(footprint).tolist(),
        "view": footprint.view,
        "origin": footprint.origin,
        "floor_m": footprint.centre_m.tolist(),
    }


def _with_counts(trial: Trial, found: Sequence[Footprint]) -> Trial:
    if counts := Counter(footprint.origin for footprint in found):
        ways = ", ".join(f"{count} {ORIGINS[origin]}" for origin, count in counts.most_common())
        trial = trial.noting("inferred", f"Heels were placed on the floor: {ways}.")
    if missing := len(trial.strikes) - len(found):
        text = f"{missing} of the foot strikes have no place on the floor, as the foot was not seen flat."
        trial = trial.noting("left_out", text)
    return trial
