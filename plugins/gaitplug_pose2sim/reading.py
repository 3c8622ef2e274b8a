"""One Pose2Sim trial: in 3D, or as one camera saw it."""

import dataclasses
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gaitplug import InputError, OptionError, Trial
from gaitplug.context import Context
from gaitplug.formats import opensim
from gaitplug.markers import Keypoints, frozen
from gaitplug.options import HEIGHT
from gaitplug.system import files
from gaitplug_pose2sim import people
from gaitplug_pose2sim.project import CONFIG, Camera, Stage


def read_triangulated(name: str, stages: Sequence[Stage], context: Context) -> Trial:
    choice = people.choose([stage.trc for stage in stages], context)
    stage = stages[choice.number]
    trial = opensim.read_trial(name, stage.trc, stage.filtered_mot or stage.mot, people.alone(context))
    if stage.filtered_mot:  # saved corrections outlive a filtering of the angles
        trial = trial.replace(sha256=files.sha256_of(*filter(None, (stage.trc, stage.mot))))
    if trial.space == "image":  # Sports2D's, under another name
        return people.retimed(choice.noted_in(trial.replace(source="sports2d")), context)
    keypoints, filtered = _least_processed(stage)
    trial = frozen.blanked(trial, frozen.find(keypoints, filtered))
    trial = trial.with_details(filtered=stage.filtered, stage=stage.trc.name)
    trial = _with_height(trial, stage.trc.resolve().parent.parent, choice.number, context)
    return people.retimed(choice.noted_in(trial), context)


def read_camera(name: str, camera: Camera, context: Context) -> Trial:
    trial = context.host.sources["openpose"].read(camera.folder, camera.trial, context)
    text = f"This trial was not triangulated, so {camera.folder.name} is analysed by itself, in 2D."
    return trial.replace(name=name, file=camera.folder).noting("inferred", text)


def _least_processed(stage: Stage) -> tuple[Keypoints, bool]:
    """The keypoints in which gaps show best, and whether they are filtered."""
    if stage.raw:
        with suppress(InputError):
            return opensim.read_keypoints(stage.raw), False
    return opensim.read_keypoints(stage.trc), stage.filtered


def _with_height(trial: Trial, folder: Path, person: int, context: Context) -> Trial:
    """The mass is not read, as most projects leave it at its default."""
    if context[HEIGHT] or not (folder / CONFIG).is_file():
        return trial
    for config in (place / CONFIG for place in (folder, *folder.parents[:2])):
        try:
            stated = tomllib.loads(files.read_text(config))["project"]["participant_height"]
        except (InputError, tomllib.TOMLDecodeError, KeyError, TypeError):
            continue
        try:
            height_m = HEIGHT.parse(stated[person] if isinstance(stated, list) else stated)
        except (OptionError, IndexError):  # such as 'auto'
            break
        trial = trial.replace(subject=dataclasses.replace(trial.subject, height_m=height_m))
        return trial.noting("inferred", f"The height, {height_m:.2f} m, is from {CONFIG}.")
    return trial
