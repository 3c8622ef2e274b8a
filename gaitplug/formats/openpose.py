"""Folders of OpenPose JSON, one file a frame, as OpenPose, Pose2Sim and their converters write them."""

import hashlib
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaitplug import signals
from gaitplug.errors import InputError
from gaitplug.keypoints import Poses
from gaitplug.landmarks import SIDES
from gaitplug.notes import Note

__all__ = ["HALPE_26", "is_frame", "list_trials", "read_clip", "without_isolated_frames"]

MAX_FRAMES = 1_000_000  # from a trial's first to its last: over an hour at 240 fps
MAX_STRAY_FRAMES = 9  # too few for a stride at any rate that can be analysed
MAX_FILE_BYTES = 4 << 20  # a frame of a hundred whole-body skeletons is a quarter of this

Keypoints = NDArray[np.float32]


@dataclass(frozen=True)
class Skeleton:
    name: str
    size: int  # keypoints a body
    landmarks: tuple[str, ...]  # the first ones, by canonical name; those after are the face and fingers


def _pairs(*parts: str) -> tuple[str, ...]:
    return tuple(f"{side}_{part}" for part in parts for side in SIDES)


def _limbs(sides: tuple[str, ...], *parts: str) -> tuple[str, ...]:
    return tuple(f"{side}_{part}" for side in sides for part in parts)


_COCO = ("nose", *_pairs("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"))
_FEET = _limbs(SIDES, "toe", "small_toe", "heel")
_CMU_TOP = ("nose", "neck", *_limbs(SIDES[::-1], "shoulder", "elbow", "wrist"))
_CMU_REST = (*_limbs(SIDES[::-1], "hip", "knee", "ankle"), "right_eye", "left_eye", "right_ear", "left_ear")

BODY_25 = Skeleton("BODY_25", 25, (*_CMU_TOP, "mid_hip", *_CMU_REST, *_FEET))
# Its neck point lies under the jaw, not between the shoulders.
BODY_25B = Skeleton("BODY_25B", 25, (*_COCO, "upper_neck", "head", *_FEET))
# The keypoints of Pose2Sim's default network, in the order of its files.
HALPE_26 = Skeleton("HALPE_26", 26, (*_COCO, "head", "neck", "mid_hip", *_pairs("toe", "small_toe", "heel")))
MEDIAPIPE_33 = Skeleton(
    "MEDIAPIPE_33",
    33,
    (
        "nose",
        *_limbs(SIDES, "eye_inner", "eye", "eye_outer"),
        *_pairs("ear", "mouth", "shoulder", "elbow", "wrist", "pinky", "index", "thumb"),
        *_pairs("hip", "knee", "ankle", "heel", "toe"),
    ),
)
SKELETONS = (
    Skeleton("COCO_17", 17, _COCO),
    Skeleton("COCO_18", 18, (*_CMU_TOP, *_CMU_REST)),
    BODY_25,
    BODY_25B,
    HALPE_26,
    MEDIAPIPE_33,
    Skeleton("HALPE_68", 68, HALPE_26.landmarks),
    Skeleton("COCO_133", 133, (*_COCO, *_FEET)),
    Skeleton("BODY_135", 135, BODY_25B.landmarks),
    Skeleton("HALPE_136", 136, HALPE_26.landmarks),
)

# The frame is the last run of digits. " (1)" and " 2" after `keypoints` mark a copy of the file.
_FILE_NAME = re.compile(r"(?!\.)(.*\D|)(\d+)\D*\.json", re.IGNORECASE)
_COPY_MARK = re.compile(r"(?<=_keypoints).+(?=\.json$)", re.IGNORECASE)
_NAME_END = re.compile(r"[-_. ]*(frame)?[-_. ]*$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Clip:
    """One trial's frame files, read."""

    poses: Poses
    skeleton: Skeleton
    sha256: str
    notes: tuple[Note, ...]


def is_frame(file: Path) -> bool:
    """Whether this file is one frame of OpenPose JSON."""
    try:
        return _people(_content(file)) is not None
    except OSError:
        return False


def list_trials(folder: Path) -> dict[str, dict[int, str]]:
    """Each trial directly in a folder, with its file names by frame. Only a few files are opened."""
    by_prefix: dict[str, dict[int, str]] = defaultdict(dict)
    # Paths for every file would cost more than the rest of this. Originals go before their copies.
    for name in sorted(os.listdir(folder), key=lambda name: (len(name), name)):  # noqa: PTH208
        if parts := _name_parts(name):
            by_prefix[parts[0]].setdefault(parts[1], name)
    trials: dict[str, dict[int, str]] = {}
    for prefix, frames in sorted(by_prefix.items()):
        names = list(frames.values())
        if any(is_frame(folder / name) for name in names[:: len(names) // 8 + 1]):
            trial = _NAME_END.sub("", prefix) or folder.resolve().name
            trials[prefix if trial in trials else trial] = frames
    return trials


def without_isolated_frames(frames: Mapping[int, str]) -> tuple[Mapping[int, str], list[Note]]:
    """Without the odd file whose number is far from all the others'."""
    lasting = [run for run in _runs(frames) if len(run) > MAX_STRAY_FRAMES]
    kept = {number: frames[number] for run in lasting for number in run}
    if not kept or not (isolated := sorted(frames.keys() - kept.keys())):
        return frames, []
    text = f"Files with a stray number were left out: {len(isolated)}, starting with frame {isolated[0]}."
    return kept, [Note("left_out", text)]


def read_clip(folder: Path, frames: Mapping[int, str], fps: float) -> Clip:
    """Every body in one trial of `list_trials`. A frame's time is its number over `fps`."""
    numbers = np.array(sorted(frames), dtype=object)
    step = int(np.gcd.reduce(np.diff(numbers), initial=0)) or 1
    if numbers[-1] > MAX_FRAMES * step:
        cause = f"has frame numbers up to {numbers[-1]}, and the limit is {MAX_FRAMES}"
        raise InputError(folder, cause, "Number the files by frame, not by date, or cut the recording.")
    # Long gaps are not filled with empty frames, so that memory follows the files.
    grid = np.concatenate([np.arange(run[0], run[-1] + 1, step) for run in _runs(frames)])
    digest, found = hashlib.sha256(), {}
    for number in numbers:
        content = _content(folder / frames[number])
        digest.update(b"%d:%b" % (number, content))
        found[int(grid.searchsorted(number))] = _bodies(content)
    sizes = Counter(len(body) for bodies in found.values() for body in bodies or ())
    size = max(sizes, key=sizes.__getitem__, default=BODY_25.size)
    sound = {i: b for i, b in found.items() if b is not None and all(len(body) == size for body in b)}
    keypoints = np.array([body for bodies in sound.values() for body in bodies], np.float32)
    keypoints = with_gaps(keypoints.reshape(-1, size, 3))
    _check_pixels(keypoints, folder)
    skeleton = identify(keypoints, folder)
    frame = np.array([index for index, bodies in sound.items() for _ in bodies], np.int64)
    poses = Poses(grid / fps, skeleton.landmarks, frame, keypoints[:, : len(skeleton.landmarks)])
    damaged = [frames[int(grid[index])] for index in found if index not in sound]
    missing = (numbers[-1] - numbers[0]) // step + 1 - len(found)
    return Clip(poses, skeleton, digest.hexdigest(), _losses(damaged, missing))


def with_gaps(keypoints: Keypoints) -> Keypoints:
    """Rows of x, y and confidence, with NaN for OpenPose's zeros and confidence held to 0-1."""
    seen = np.isfinite(keypoints).all(axis=-1) & (keypoints[..., 2] > 0) & keypoints[..., :2].any(axis=-1)
    keypoints = np.where(seen[..., None], keypoints, np.array([np.nan, np.nan, 0], np.float32))
    keypoints[..., 2] = np.minimum(keypoints[..., 2], 1)
    return keypoints


def identify(keypoints: Keypoints, folder: Path) -> Skeleton:
    """The layout of these bodies: by their number of keypoints, then by which makes them look human."""
    fitting = [skeleton for skeleton in SKELETONS if skeleton.size == keypoints.shape[1]]
    if not fitting:
        known = ", ".join(skeleton.name for skeleton in SKELETONS)
        cause = f"has {keypoints.shape[1]} keypoints a person, which is no skeleton that gaitplug knows"
        raise InputError(folder, cause, f"Estimate the poses with one of {known}.")
    return fitting[0] if len(fitting) == 1 else max(fitting, key=lambda s: _upright_votes(keypoints, s))


def _runs(frames: Mapping[int, str]) -> list[list[int]]:
    numbers = sorted(frames)
    return [numbers[run] for run in signals.stretches(np.array(numbers, float), 2 * len(numbers))]


def _upright_votes(keypoints: Keypoints, skeleton: Skeleton) -> int:
    """How much more often than not each joint lies below the one above it, whichever way is down."""
    chain = ("ear", "shoulder", "hip", "knee", "ankle")
    rows = [[skeleton.landmarks.index(name) for name in _limbs((side,), *chain)] for side in SIDES]
    return int(np.abs(np.nansum(np.sign(np.diff(keypoints[:, rows, :2], axis=2)), axis=(0, 1, 2))).max())


def _check_pixels(keypoints: Keypoints, folder: Path) -> None:
    seen = keypoints[keypoints[..., 2] > 0][:, :2]
    if len(seen) and np.abs(seen).max() < 3:
        cause = "holds fractions of the picture instead of pixels, which would distort every angle"
        raise InputError(folder, cause, "Write the keypoints in pixels (OpenPose: --keypoint_scale 0).")


def _name_parts(name: str) -> tuple[str, int] | None:
    match = _FILE_NAME.fullmatch(_COPY_MARK.sub("", name))
    return match and (match[1], int(match[2]))


def _content(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() and file.stat().st_size <= MAX_FILE_BYTES else b""


def _people(content: bytes) -> list[Any] | None:
    try:
        people = json.loads(content)["people"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return people if isinstance(people, list) and all(isinstance(p, dict) for p in people) else None


def _bodies(content: bytes) -> list[Keypoints] | None:
    """The bodies in one file, or None if it is damaged."""
    if (people := _people(content)) is None:
        return None
    # OpenPose before 1.3 wrote `pose_keypoints`.
    rows = [person.get("pose_keypoints_2d") or person.get("pose_keypoints") for person in people]
    try:
        with np.errstate(over="ignore"):
            return [np.array(row, np.float32).reshape(-1, 3) for row in rows if row]
    except (ValueError, TypeError, OverflowError):
        return None


def _losses(damaged: list[str], missing: int) -> tuple[Note, ...]:
    texts = []
    if damaged:
        texts.append(f"Damaged frame files were left out: {len(damaged)}, starting with {damaged[0]}.")
    if missing:
        texts.append(f"Frames with no file were left empty: {missing}.")
    return tuple(Note("left_out", text) for text in texts)
