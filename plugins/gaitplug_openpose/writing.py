"""One person's keypoints as OpenPose JSON. Pose2Sim pairs cameras by frame number, so no frame is skipped."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaitplug import Trial
from gaitplug.exporting import number_frames
from gaitplug.formats.openpose import HALPE_26
from gaitplug.landmarks import SIDES
from gaitplug.system.files import sha256_of
from gaitplug.trial import Array

_HEAD = '{"version": 1.3, "generator": "gaitplug", "people": '
_MIDWAY = {"neck": "shoulder", "mid_hip": "hip"}
_NOT_MEASURED = ("face", "hand_left", "hand_right")


def write_frames(trial: Trial, folder: Path) -> list[str]:
    """Returns what the user should know about the files."""
    keypoints = np.stack([_keypoint(trial, name) for name in HALPE_26.landmarks], axis=1)
    missing = [name for index, name in enumerate(HALPE_26.landmarks) if np.isnan(keypoints[:, index]).all()]
    frames, rate_hz, remarks = (_on_video_frames if trial.details.video else _on_clock)(trial, keypoints)
    folder.mkdir()
    stem = folder.name.removesuffix("_json").lstrip(".")
    for number, body in enumerate(np.nan_to_num(frames).round(3)):
        person = {"person_id": [-1], "pose_keypoints_2d": body.ravel().tolist()}
        person |= {f"{part}_keypoints_2d": [] for part in _NOT_MEASURED}
        text = _HEAD + json.dumps([person] if body.any() else []) + "}\n"
        (folder / f"{stem}_{number:06d}_keypoints.json").write_bytes(text.encode())
    if missing:
        remarks.append(f"Never seen, and so left empty: {', '.join(missing).replace('_', ' ')}.")
    return [f"{len(frames)} frames of HALPE_26 at {rate_hz:.5g} a second.", *remarks]


def is_ours(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(len(_HEAD)) == _HEAD.encode()


def _keypoint(trial: Trial, name: str) -> Array:
    """(frames, 3): x, y and confidence, all NaN where it was not seen."""
    if name in trial.points:
        rows = np.column_stack([trial.points[name], trial.confidence.get(name, np.ones_like(trial.times_s))])
        return np.where(np.isfinite(rows).all(axis=1, keepdims=True), rows, np.nan)
    if name in _MIDWAY:
        left, right = (_keypoint(trial, f"{side}_{_MIDWAY[name]}") for side in SIDES)
        return np.column_stack([(left + right)[:, :2] / 2, np.minimum(left[:, 2], right[:, 2])])
    return np.full((len(trial.times_s), 3), np.nan)


def _on_clock(trial: Trial, keypoints: Array) -> tuple[Array, float, list[str]]:
    frames = number_frames(trial)
    numbers = frames.numbers - min(frames.numbers[0], 0)
    return _spread(keypoints, numbers, int(numbers[-1]) + 1), frames.rate_hz, []


def _on_video_frames(trial: Trial, keypoints: Array) -> tuple[Array, float, list[str]]:
    """A fast video is analysed at some of its frames only."""
    times_s, remarks = _video_times_s(trial)
    steps_s = np.diff(times_s) if len(times_s) > 1 else np.ones(1)
    numbers = np.searchsorted(times_s, trial.times_s - 1e-6)
    frames = _spread(keypoints, numbers, len(times_s))
    skipped = np.setdiff1d(np.arange(numbers[0], numbers[-1]), numbers)
    if len(skipped):
        after = np.searchsorted(numbers, skipped)
        start_s, end_s = trial.times_s[after - 1], trial.times_s[after]
        share = ((times_s[skipped] - start_s) / (end_s - start_s))[:, None, None]
        frames[skipped] = (1 - share) * keypoints[after - 1] + share * keypoints[after]
        remarks.append(f"{len(skipped)} frames lie between those that were analysed, and were interpolated.")
    if steps_s.max() > 1.5 * np.median(steps_s):
        remarks.append(
            "The video's frames are unevenly timed, so it may fall out of step with other cameras."
        )
    return frames, float(1 / np.median(steps_s)), remarks


def _video_times_s(trial: Trial) -> tuple[Array, list[str]]:
    from gaitplug.video.decoding import Video

    if not (trial.file and trial.file.is_file() and sha256_of(trial.file) == trial.sha256):
        return trial.times_s, ["The video was not found, so only the frames that were analysed are numbered."]
    video = Video(trial.file)
    if video.frame_count == len(trial.times_s):
        return trial.times_s, []
    scale = trial.details.clock_scale / video.clock_scale
    return scale * np.array([frame.time_s for frame in video.frames()]), []


def _spread(keypoints: Array, numbers: NDArray[np.int64], count: int) -> Array:
    frames = np.full((count, *keypoints.shape[1:]), np.nan)
    frames[numbers] = keypoints
    return frames
