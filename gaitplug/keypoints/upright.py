"""Keypoints of a picture that lay on its side or upside down, as when a rotation flag was ignored.

Pixels are complex here, x + iy with y down, so a quarter turn clockwise is a product with i.
"""

import dataclasses
from pathlib import Path

import numpy as np

from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.floor import FLOOR
from gaitplug.keypoints.bodies import Bodies
from gaitplug.keypoints.poses import Poses
from gaitplug.notes import Note
from gaitplug.signals import mean_of_seen
from gaitplug.trial import Trial

MAJORITY = 4.0  # over all other bodies, so that someone on a couch does not turn the picture
# In such a picture a network often finds nobody, or invents upright people who do not walk.
IF_TURNED = "If the video plays on its side or upside down, turn it upright first."
_LYING = {1: "on their side", 2: "upside down", 3: "on their side"}
_TURNED = {1: "90° clockwise", 2: "by 180°", 3: "90° anticlockwise"}


def quarter_turns(poses: Poses) -> int:
    """How many, clockwise, make the bodies stand. Each body votes by where its joints hang."""
    bodies = Bodies.of(poses)
    down = np.nansum(mean_of_seen(*np.diff(bodies.joints, axis=1).T), axis=0)
    needed = np.rint(1 - np.angle(down) / (np.pi / 2)).astype(int) % 4
    votes = np.bincount(needed, bodies.confidence, minlength=4)
    # One vote is against from the start, as a few misdrawn bodies prove nothing.
    against = votes.sum() - votes.max() + 1
    return int(votes.argmax()) if votes.max() > MAJORITY * against else 0


def turned(poses: Poses, turns: int) -> Poses:
    """In a picture of unknown size, the keypoints are taken to reach its far edges."""
    for _ in range(turns):
        x, y, confidence = np.moveaxis(poses.keypoints, -1, 0)
        size_px = poses.image_size_px
        keypoints = np.stack([(size_px[1] if size_px else np.nanmax(y)) - y, x, confidence], axis=-1)
        poses = dataclasses.replace(poses, keypoints=keypoints, image_size_px=size_px and size_px[::-1])
    return poses


def upright_poses(poses: Poses, file: Path | str, context: Context) -> tuple[Poses, list[Note]]:
    if not (turns := quarter_turns(poses)):
        return poses, []
    if context[FLOOR] and not poses.image_size_px:
        cause = f"has keypoints that are {_LYING[turns]}, so the floor's marks cannot be placed among them"
        raise InputError(file, cause, "Turn the video upright and estimate again, or leave out --floor.")
    text = f"The keypoints were {_LYING[turns]}, and were turned {_TURNED[turns]}."
    return turned(poses, turns), [Note("repaired", text)]


def upright_trial(trial: Trial, context: Context) -> Trial:
    """For the image trial of a script or a plugin, which may not have come through `follow`."""
    if not trial.points:
        return trial
    size_px = trial.details.image_size_px
    given = Poses.of_one(trial.times_s, trial.points, (size_px[0], size_px[1]) if size_px else None)
    if trial.details.video:
        check_picture(given, trial.file or trial.name)
    poses, notes = upright_poses(given, trial.file or trial.name, context)
    if not notes:
        return trial
    xy = np.full((len(poses.landmarks), len(trial.times_s), 2), np.nan)
    xy[:, poses.frame] = poses.keypoints[..., :2].swapaxes(0, 1)
    size = {"image_size_px": list(poses.image_size_px)} if poses.image_size_px else {}
    points = dict(zip(poses.landmarks, xy, strict=True))
    return trial.replace(points=points).with_notes(*notes).with_details(**size)


def check_picture(poses: Poses, file: Path | str) -> None:
    """A video is refused: networks learn from upright people, and stills and floor marks need its pixels."""
    if turns := quarter_turns(poses):
        remedy = f"Turn the video {_TURNED[turns]} in a video editor, and analyse that copy."
        raise InputError(file, f"shows people {_LYING[turns]}", remedy)
