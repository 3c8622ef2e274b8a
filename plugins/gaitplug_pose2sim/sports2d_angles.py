"""Sports2D's joint angles: the hip against the trunk, and the ankle between the shank and the sole.

It takes one facing for a whole video, so a walk the other way comes out mirrored; and it measures on
swapped legs and from the front alike. So its angles are kept only where the keypoints bear them out.
"""

from pathlib import Path

import numpy as np

from gaitplug import InputError, Trial, signals, tables
from gaitplug.context import Context
from gaitplug.formats import opensim
from gaitplug.formats.mot import Mot, read_mot
from gaitplug.landmarks import SIDES
from gaitplug.trial import Array, Signal

CONVENTION = "sports2d"
JOINTS = {"hip": "hip_flexion", "knee": "knee_flexion", "ankle": "ankle_dorsiflexion"}
MAX_DIFFERENCE_DEG = 10.0  # angles and keypoints are filtered separately, which moves them by a few degrees
MIN_AGREEING_SHARE = 0.97
MIRRORED_KNEE_DEG = -8.0  # averaged over both legs and a stride; walking gives about 20
STRIDE_S = 1.2
_UNCHECKED = "With no keypoints, neither the side view nor left and right could be checked."


def added(trial: Trial, file: Path, context: Context) -> Trial:
    """The trial with the file's angles, or with the reason why they are measured anew."""
    model = context.host.angle_models["sagittal"]
    try:
        mot = read_mot(file)
        angles = {
            k: opensim.on_clock(v, mot.times_s, trial.times_s) for k, v in _angles_deg(mot, file).items()
        }
    except InputError as error:
        return opensim.without_angles(trial, error)
    if reason := model.lacks(trial, context):
        return trial.noting("left_out", f"The angles in {file.name} were not used: each {reason}.")
    measured = model.measure(trial, context)
    ours = {name: angle.values for name, angle in measured.angles.items() if name in angles}
    if not ours or not all(_agree(angles[name], values) for name, values in ours.items()):
        text = f"The angles in {file.name} do not follow the repaired keypoints, so they were not used."
        return trial.noting("left_out", text)
    kept = {k: Signal(np.where(np.isfinite(v), angles[k], np.nan), CONVENTION) for k, v in ours.items()}
    text = f"The joint angles are those in {file.name}, which agree with the keypoints."
    return measured.replace(angles=kept).noting("inferred", text)


def alone(name: str, file: Path) -> Trial:
    mot = read_mot(file)
    angles = _angles_deg(mot, file)
    trial = Trial(name, mot.times_s, history=mot.notes, file=file).noting("warning", _UNCHECKED)
    if knees := [values for key, values in angles.items() if "knee" in key]:
        usual_deg = signals.moving_mean(signals.mean_of_seen(*knees), np.nan_to_num(STRIDE_S * trial.rate_hz))
        if (mirrored := usual_deg < MIRRORED_KNEE_DEG).any():
            angles = {k: np.where(mirrored, np.nan if "ankle" in k else -v, v) for k, v in angles.items()}
            text = "Where Sports2D had the facing wrong, hips and knees were reversed and ankles left out."
            trial = trial.noting("repaired", text)
    return trial.replace(angles={key: Signal(values, CONVENTION) for key, values in angles.items()})


def from_kinematics(name: str, file: Path) -> Trial:
    """OpenSim's fit to the metre file."""
    trial = opensim.angles_trial(name, read_mot(file), file)
    trial = trial.replace(history=tuple(note for note in trial.history if note.kind != "inferred"))
    sagittal = {k: v for k, v in trial.angles.items() if k.endswith(tuple(JOINTS.values()))}
    text = "One camera gives no depth, so only the flexion of hip, knee and ankle was read."
    return trial.replace(angles=sagittal).noting("left_out", text).noting("warning", _UNCHECKED)


def _angles_deg(mot: Mot, file: Path) -> dict[str, Array]:
    columns = {tables.header_key(name): values for name, values in mot.columns.items()}
    named = {f"{side}_{ours}": f"{side}_{joint}" for side in SIDES for joint, ours in JOINTS.items()}
    # It unwraps them over time, so they can end up whole turns away.
    angles = {
        ours: (columns[theirs] + 180) % 360 - 180 for ours, theirs in named.items() if theirs in columns
    }
    if not angles:
        raise InputError(file, "holds no hip, knee or ankle angle", "Add them to Sports2D's joint_angles.")
    return angles


def _agree(theirs_deg: Array, ours_deg: Array) -> bool:
    """Their zeros differ a little, as Sports2D's trunk starts at its own hip keypoint."""
    difference = (theirs_deg - ours_deg)[np.isfinite(ours_deg)]
    offset = signals.median(difference)
    close = np.abs(difference - offset) < MAX_DIFFERENCE_DEG
    return bool(abs(offset) < MAX_DIFFERENCE_DEG and close.mean() >= MIN_AGREEING_SHARE)
