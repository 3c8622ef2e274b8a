"""One trial of a JSON folder."""

from collections.abc import Mapping
from pathlib import Path

from gaitplug import Trial
from gaitplug.context import Context
from gaitplug.formats import openpose
from gaitplug.keypoints import follow
from gaitplug_openpose.frame_rate import frame_rate


def read_trial(folder: Path, name: str, frames: Mapping[int, str], context: Context) -> Trial:
    frames, isolated = openpose.without_isolated_frames(frames)
    rate = frame_rate(folder, name, max(frames), context)
    clip = openpose.read_clip(folder, frames, rate.fps)
    trial = follow(clip.poses, name, folder, context).with_details(pose_model=clip.skeleton.name)
    return trial.replace(history=(*rate.notes, *isolated, *clip.notes, *trial.history), sha256=clip.sha256)
