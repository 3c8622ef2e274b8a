"""OpenSim's coordinates to signed angles and back. Only signs change: the zeros stay OpenSim's."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from gaitplug import signals
from gaitplug.errors import InputError
from gaitplug.formats import opensim_pelvis
from gaitplug.formats.mot import Mot
from gaitplug.landmarks import SIDES
from gaitplug.notes import Note
from gaitplug.tables import reading
from gaitplug.trial import Array, Signal, Span

CONVENTION = "opensim"  # of angles from an OpenSim model
JOINTS = {
    "hip_flexion": "hip_flexion",
    "hip_adduction": "hip_adduction",
    "hip_rotation": "hip_rotation",
    "knee_angle": "knee_flexion",
    "ankle_angle": "ankle_dorsiflexion",
    "subtalar_angle": "ankle_inversion",
}
# Each with our name, and its sign on the left and on the right.
PELVIS = {
    "pelvis_tilt": ("pelvis_tilt", (-1, -1)),
    "pelvis_list": ("pelvis_obliquity", (1, -1)),
    "pelvis_rotation": ("pelvis_rotation", (-1, 1)),
}
TRANSLATIONS = ("pelvis_tx", "pelvis_ty", "pelvis_tz")
_LEGS = {f"{name}_{side[0]}": f"{side}_{ours}" for side in SIDES for name, ours in JOINTS.items()}
_BENDS = [f"{name}_{side[0]}" for name in ("hip_flexion", "knee_angle") for side in SIDES]
# OpenSim's analyses write these under the coordinates' own names.
_OTHER_QUANTITIES = {"speeds", "accelerations", "controls", "positionerrors"} | {
    f"actuator{quantity}" for quantity in ("forces", "speeds", "powers")
}
_MAX_RADIANS, _MAX_DEGREES = 3.2, 200.0
_CLEAR_FLEXION_DEG = 15.0


def holds_coordinates(title: str, names: Iterable[str]) -> bool:
    return reading.header_key(title) not in _OTHER_QUANTITIES and any(_key(name) in _BENDS for name in names)


def coordinates_deg(mot: Mot, file: Path) -> tuple[dict[str, Array], list[Note]]:
    """The pelvis's and legs' coordinates by OpenSim's names, in degrees and metres, knee flexion positive."""
    if not holds_coordinates(mot.title, mot.columns):
        shown = ", ".join(list(mot.columns)[:3])
        cause = f"holds no hip or knee angles, but {mot.title[:60] or 'other data'} ({shown[:90]}, ...)"
        raise InputError(file, cause, "Give the result of inverse kinematics, or the TRC file of markers.")
    wanted = {*_LEGS, *PELVIS, *TRANSLATIONS}
    columns = {_key(name): values for name, values in mot.columns.items() if _key(name) in wanted}
    notes = []
    if (radians := _in_radians(columns, mot.in_degrees)) != (mot.in_degrees is False):
        unit = "radians" if radians else "degrees"
        notes.append(Note("inferred", f"The angles in {file.name} are in {unit}, as their size shows."))
    if radians:
        columns = {k: values if k in TRANSLATIONS else np.degrees(values) for k, values in columns.items()}
    if not _largest(columns) < _MAX_DEGREES:
        cause = "its hip and knee columns are empty, or hold values that no joint can reach"
        raise InputError(file, cause, "Give the joint angles, not their speeds or moments.")
    knees = [name for name in columns if name.startswith("knee")]
    if knees and knees_are_negative([columns[name] for name in knees]):
        columns |= {name: -columns[name] for name in knees}
        notes.append(Note("inferred", "This OpenSim model counts knee flexion negative, so it was reversed."))
    return columns, notes


def knees_are_negative(knees_deg: list[Array]) -> bool:
    """A knee bends far further than it overextends."""
    values = np.concatenate(knees_deg)
    return -signals.quantile(values, 0.02) > max(signals.quantile(values, 0.98), _CLEAR_FLEXION_DEG)


def signed_angles(
    columns: Mapping[str, Array], times_s: Array, zeros: Mapping[str, str], travel: Array | None = None
) -> tuple[dict[str, Signal], list[Note], list[Span]]:
    """Both sides' angles, what was inferred, and the turns. `travel` is per frame, in OpenSim's axes."""
    moving = {name: values for name, values in columns.items() if _span(values) > 1e-3}
    if not any(_span(values) > 5 for values in moving.values()):
        moving = dict(columns)  # a pose; else a coordinate that never moves is locked in the model
    angles = {
        ours: Signal(moving[name], zeros.get(name, CONVENTION))
        for name, ours in _LEGS.items()
        if name in moving
    }
    pelvis, notes, turns = _pelvis_deg(moving, times_s, travel)
    for name, values in pelvis.items():
        ours, signs = PELVIS[name]
        angles |= {
            f"{side}_{ours}": Signal(sign * values, zeros.get(name, CONVENTION))
            for side, sign in zip(SIDES, signs, strict=True)
        }
    if locked := [name for name in (*PELVIS, *_LEGS) if name in columns and name not in moving]:
        notes.append(Note("left_out", f"These never move in the OpenSim model: {', '.join(locked)}."))
    return angles, notes, turns


def to_coordinates(angles: Mapping[str, Signal]) -> dict[str, Array]:
    """Signed angles under OpenSim's names and signs, for a walk along +X, with knee flexion positive."""
    columns = {}
    for name, (ours, signs) in PELVIS.items():
        for side, sign in zip(SIDES, signs, strict=True):
            if f"{side}_{ours}" in angles:
                columns[name] = sign * angles[f"{side}_{ours}"].values
    return columns | {name: angles[ours].values for name, ours in _LEGS.items() if ours in angles}


def _pelvis_deg(
    columns: Mapping[str, Array], times_s: Array, travel: Array | None
) -> tuple[dict[str, Array], list[Note], list[Span]]:
    if "pelvis_rotation" not in columns:  # a model that cannot turn faces +X
        return {name: columns[name] for name in PELVIS if name in columns}, [], []
    zero = np.zeros(len(times_s))
    pelvis = opensim_pelvis.orientation(*(columns.get(name, zero) for name in PELVIS))
    rate_hz = 1 / np.median(np.diff(times_s)) if len(times_s) > 1 else 1.0
    facing = opensim_pelvis.facing(pelvis, rate_hz)
    position_m = np.column_stack([columns.get("pelvis_tx", zero), zero, columns.get("pelvis_tz", zero)])
    offered = (
        None if travel is None else opensim_pelvis.heading_of(travel),
        opensim_pelvis.along_path(position_m, facing),
    )
    heading = next((h for h in offered if h is not None and opensim_pelvis.agrees(h, facing)), None)
    turned = zip(
        PELVIS, opensim_pelvis.angles_deg(pelvis, facing if heading is None else heading), strict=True
    )
    text = "The direction of travel is unknown, so pelvic rotation is measured from its own average."
    notes = [Note("inferred", text)] if heading is None else []
    return {k: values for k, values in turned if k in columns}, notes, opensim_pelvis.turns(facing, times_s)


def _key(name: str) -> str:
    """States files spell `knee_angle_r` as `/jointset/knee_r/knee_angle_r/value`."""
    path = name.strip().casefold()
    return reading.header_key(path.split("/")[-2] if path.endswith("/value") else path)


def _in_radians(columns: Mapping[str, Array], in_degrees: bool | None) -> bool:
    if not _largest(columns) < _MAX_RADIANS:
        return False
    # Against the file's word only for knees that swing: no one stands with every joint within 3 degrees
    # of straight while both knees move by over half a degree.
    return not in_degrees or all(_span(columns[name]) > 0.5 for name in _BENDS if name in columns)


def _largest(columns: Mapping[str, Array]) -> float:
    bends = np.concatenate([columns[name] for name in _BENDS if name in columns])
    return signals.quantile(np.abs(bends), 0.99)


def _span(values: Array) -> float:
    seen = values[signals.seen(values)]
    return float(np.ptp(seen)) if len(seen) else 0.0
