"""Points that never change their depth came from one camera, whatever file holds them: they are 2D."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from gaitplug import body, signals
from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.keypoints import Poses, follow, laterality, upright
from gaitplug.keypoints.bodies import Bodies
from gaitplug.keypoints.trajectories import Trajectories
from gaitplug.landmarks import SIDES
from gaitplug.markers import frozen
from gaitplug.markers.frame import METRES_PER_UNIT, fitting_unit
from gaitplug.markers.keypoints import Keypoints
from gaitplug.markers.marker_cloud import MarkerCloud
from gaitplug.notes import Note, NoteType
from gaitplug.options import HEIGHT
from gaitplug.trial import Array, Details, Trial

MAX_DEPTH_SHARE = 0.03  # of the lesser movement within the plane; rounding to millimetres gives up to 0.02
MAX_LEG_M = 3.0  # files of pixels also claim metres
PX_PER_M = 512.0  # any scale serves the repairs, and a power of two is undone exactly
MAX_ROUGHNESS = 1.4  # white noise has 1.83, and the same after a 6 Hz filter at 30 frames a second about 1
MAX_SIZE_ERROR = 0.05  # within it, the file's own scale is as good as one from the height
RESCALED = NoteType(
    "rescaled",
    "repaired",
    "The file makes the person about {stature_m:.2f} m tall, so lengths were scaled to {height_m:.2f} m.",
)
# From the side, these markers cover a joint. An ASIS does not cover the hip.
_STAND_INS = {"trochanter": "hip", "knee_lateral": "knee", "ankle_lateral": "ankle", "mt2": "toe"}


def plane_of(markers: Mapping[str, Array]) -> Array | None:
    """Two directions, as rows, that hold all of the points' movement; None for a recording in 3D."""
    sampled = (point for point in MarkerCloud(markers, {}).points.values() if signals.seen(point).any())
    if len(cloud := np.array(list(sampled))) < 3:
        return None
    moved = cloud - np.array([point[signals.seen(point).argmax()] for point in cloud])[:, None]
    moved -= signals.mean_of_seen(*moved)  # or a long path would dwarf the limbs' own movement
    moved = moved[np.isfinite(moved).all(axis=2)]
    if not moved.any():  # one pose
        moved = cloud[np.isfinite(cloud).all(axis=2)]
        return next((_without(axis) for axis in (2, 1, 0) if np.ptp(moved[:, axis]) == 0), None)
    directions = np.linalg.eigh(moved.T @ moved)[1].T  # from the least movement to the most
    depth, lesser = (signals.quantile(np.abs(moved @ direction), 0.95) for direction in directions[:2])
    if not depth < MAX_DEPTH_SHARE * lesser:
        return None
    normal = np.abs(directions[0])
    return _without(int(normal.argmax())) if normal.max() > 0.9999 else _levelled(directions[0])


def flat_trial(
    name: str, keypoints: Keypoints, plane: Array, *, unit: str, file: Path, context: Context
) -> Trial:
    """Upright and repaired as any keypoints are; in metres, or in pixels if no length's unit fits."""
    keypoints = _with_stand_ins(keypoints)
    if np.isnan(leg := keypoints.leg_length):
        remedy = "Film the whole person, or name the hips, knees and ankles in a --marker-map file."
        raise InputError(file, "is 2D, and never shows a hip and its ankle together", remedy)
    length_unit = fitting_unit(leg, unit) or ("m" if leg < MAX_LEG_M else None)
    # Lengths have their second axis up, and pixels have it down.
    scale = PX_PER_M * METRES_PER_UNIT[length_unit] * np.array([1, -1]) if length_unit else np.ones(2)
    flat = {landmark: point @ plane.T for landmark, point in keypoints.points.items()}
    flat = {
        landmark: np.where(xy.any(axis=1, keepdims=True), xy * scale, np.nan) for landmark, xy in flat.items()
    }
    filtered = _is_filtered(flat)
    held = frozen.blanked(
        Trial(name, keypoints.times_s, flat, "image", "px"), frozen.find(keypoints, filtered)
    )
    poses, notes = upright.upright_poses(Poses.of_one(held.times_s, held.points), file, context)
    if notes or plane[:, 2].any():
        poses, notes = _from_the_cameras_side(poses), [Note("inferred", "The body shows which way is up.")]
    trial = follow(poses, name, file, context)
    text = "The points never change their depth, so they were read as one camera's 2D keypoints."
    trial = trial.replace(
        labels=keypoints.labels,
        doubts=(*held.doubts, *trial.doubts),
        history=(Note("inferred", text), *notes, *held.history, *trial.history),
        details=Details(filtered=filtered),
    )
    return _in_metres(trial, context) if length_unit else trial


def _without(axis: int) -> Array:
    return np.delete(np.eye(3), axis, axis=0)


def _levelled(normal: Array) -> Array:
    """An oblique plane stands on the floor, so the file's axis that lies best within it is the vertical."""
    across = signals.unit(np.cross(np.eye(3)[np.abs(normal).argmin()], normal))
    return np.array([across, np.cross(normal, across)])


def _with_stand_ins(keypoints: Keypoints) -> Keypoints:
    pairs = (
        (f"{side}_{marker}", f"{side}_{joint}") for side in SIDES for marker, joint in _STAND_INS.items()
    )
    new = {marker: joint for marker, joint in pairs if joint not in keypoints.points}
    points = {new.get(landmark, landmark): point for landmark, point in keypoints.points.items()}
    return Keypoints(keypoints.times_s, points, {new.get(k, k): v for k, v in keypoints.labels.items()})


def _from_the_cameras_side(poses: Poses) -> Poses:
    """A plane has two faces. From the wrong one, the near leg would pass for the far one."""

    def support(view: Poses) -> float:
        bodies = Bodies.of(view)
        return float(laterality.log_odds_per_s(Trajectories.of(view, bodies, np.arange(len(bodies)))).sum())

    behind = dataclasses.replace(poses, keypoints=poses.keypoints * np.array([-1, 1, 1], np.float32))
    return max((poses, behind), key=support) if len(Bodies.of(poses)) else poses


def _in_metres(trial: Trial, context: Context) -> Trial:
    """The file's metres rest on a height too, often a default, so one that the user gives outranks them."""
    scaled = trial.replace(points={k: point / PX_PER_M for k, point in trial.points.items()}, unit="m")
    if not (height_m := context[HEIGHT]):
        text = (
            "Lengths in a 2D file rest on the height or calibration that its program, such as Sports2D, had"
        )
        return scaled.noting("warning", f"{text}. Check that it was set, or give --height.")
    if abs((stature_m := body.stature_m(scaled)) / height_m - 1) > MAX_SIZE_ERROR:
        return trial.with_notes(RESCALED(stature_m=stature_m, height_m=height_m))
    return scaled


def _is_filtered(points: Mapping[str, Array]) -> bool:
    """The files do not say. Jitter grows with each further difference, and a filtered path does not."""
    xy = np.stack(list(points.values()), axis=1)
    second, third = (signals.median(np.abs(np.diff(xy, n, axis=0))) for n in (2, 3))
    return third < MAX_ROUGHNESS * second
