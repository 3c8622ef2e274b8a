"""One person of one Sports2D video, as a 2D trial with y down. The depth in its metre file is made up."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from gaitplug import Trial
from gaitplug.context import Context
from gaitplug.formats import opensim
from gaitplug.formats.trc import read_trc
from gaitplug.options import HEIGHT
from gaitplug.system import files
from gaitplug_pose2sim import people, sports2d_angles
from gaitplug_pose2sim.sports2d_files import Person


def read_video(name: str, found: Sequence[Person], context: Context) -> Trial:
    # The metre file is scaled by the height that Sports2D was told, so a height given here is better.
    order = ("px", "m") if context[HEIGHT] else ("m", "px")
    kinds = [next(kind for kind in (*order, "lstm", "angles", "ik") if kind in person) for person in found]
    choice = people.choose([person[kind] for person, kind in zip(found, kinds, strict=True)], context)
    person, kind, file = found[choice.number], kinds[choice.number], choice.files[choice.number]
    if kind == "angles":
        trial = sports2d_angles.alone(name, file)
    elif kind == "ik":
        trial = sports2d_angles.from_kinematics(name, file)
    else:
        trial = _keypoints(name, file, context)
        if "angles" in person:
            trial = sports2d_angles.added(trial, person["angles"], context)
    read = dict.fromkeys([file, person.get("angles", file)])
    return people.retimed(choice.noted_in(trial.replace(sha256=files.sha256_of(*read))), context)


def _keypoints(name: str, file: Path, context: Context) -> Trial:
    trc = read_trc(file)
    flat = [(label, point * [1, 1, 0]) for label, point in trc.markers]
    return opensim.markers_trial(name, dataclasses.replace(trc, markers=flat), file, people.alone(context))
