"""Infers a file's unit, up axis and handedness from the body in it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gaitplug.errors import InputError
from gaitplug.markers.marker_cloud import MarkerCloud
from gaitplug.notes import Note, NoteType
from gaitplug.signals import median, medians
from gaitplug.trial import Array, Trial

METRES_PER_UNIT = {"mm": 0.001, "m": 1.0, "cm": 0.01, "dm": 0.1, "in": 0.0254, "ft": 0.3048}
_UNIT_WORDS = {"mil": "mm", "met": "m", "cen": "cm", "inc": "in", "fee": "ft"}
_LEG_LENGTHS_M = (0.25, 1.45)  # from a toddler's to well beyond the tallest adult's
MIRRORED = NoteType(
    "axes_mirrored",
    "inferred",
    "The markers labelled left are on the body's right, so the file's axes were read as left-handed.",
)
# The smallest turn that brings each axis up.
_UPRIGHT = {
    "+Z": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "-Z": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    "+Y": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    "-Y": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    "+X": [[0, 0, -1], [0, 1, 0], [1, 0, 0]],
    "-X": [[0, 0, 1], [0, 1, 0], [-1, 0, 0]],
}


@dataclass(frozen=True, eq=False)
class LabFrame:
    """From the file's coordinates to the trial's: `scale * rotation @ point`."""

    rotation: Array  # with a mirror in it, if the file is left-handed
    unit: str  # the file's unit of length

    @property
    def scale(self) -> float:
        """Metres for each of the file's units."""
        return METRES_PER_UNIT[self.unit]

    def positions_m(self, points: Array) -> Array:
        """The file's positions in the trial's frame."""
        return points @ (self.scale * self.rotation.T)

    def directions(self, vectors: Array) -> Array:
        """The file's vectors, such as forces, turned into the trial's axes and not scaled."""
        return vectors @ self.rotation.T

    def file_axis(self, direction: Array) -> str:
        """The file's axis that is nearest to a direction in the trial's frame."""
        return nearest_axis(direction @ self.rotation)


def infer_frame(body: MarkerCloud, stated_unit: str, file: Path) -> tuple[LabFrame, list[Note]]:
    upward, leg_length = body.upward, body.leg_length
    if upward is None or not leg_length > 0:
        return _assumed_frame(body, stated_unit)
    unit, notes = _unit(leg_length, stated_unit, file)
    up_axis = nearest_axis(upward)
    rotation = np.array(_UPRIGHT[up_axis], dtype=float)
    notes.append(Note("inferred", f"The file's {up_axis} axis points up."))
    if body.is_mirrored(body.leftward()) and not body.has_legs_crossed:
        rotation[int(medians(np.abs(body.forward() @ rotation.T)[:, :2]).argmin())] *= -1  # across the body
        notes.append(MIRRORED())
    return LabFrame(rotation, unit), notes


def check_upright(trial: Trial) -> None:
    """For the lab trial of a script or a plugin, which may not have come through `infer_frame`."""
    upward = MarkerCloud(trial.points, trial.details.clusters).upward if trial.points else None
    if upward is not None and (axis := nearest_axis(upward)) != "+Z":
        cause = f"has a body that is {'upside down' if axis == '-Z' else 'on its side'}, with {axis} up"
        raise trial.refusal(cause, "Turn the points so that +Z is up.")


def nearest_axis(vector: Array) -> str:
    axis = int(np.abs(vector).argmax())
    return ("+" if vector[axis] >= 0 else "-") + "XYZ"[axis]


def _known_unit(stated: str) -> str | None:
    word = stated.strip().lower()
    return word if word in METRES_PER_UNIT else _UNIT_WORDS.get(word[:3])


def fitting_unit(leg_length: float, *units: str) -> str | None:
    """The first of these in which the leg is a person's."""
    shortest_m, longest_m = _LEG_LENGTHS_M
    known = filter(None, map(_known_unit, units))
    return next((u for u in known if shortest_m <= leg_length * METRES_PER_UNIT[u] <= longest_m), None)


def _unit(leg_length: float, stated_unit: str, file: Path) -> tuple[str, list[Note]]:
    if unit := fitting_unit(leg_length, stated_unit, "mm", "m", "cm"):
        if (stated := _known_unit(stated_unit)) in (unit, None):
            return unit, [Note("inferred", f"Lengths in the file are in {unit}, as the body's size shows.")]
        return unit, [Note("repaired", f"The file says {stated}, but the body's size shows {unit}.")]
    cause = f"its markers give a leg {leg_length:.3g} units long, which is no person's in mm, cm or m"
    raise InputError(file, cause, "Check the calibration and the labels, and export it again.")


def _assumed_frame(body: MarkerCloud, stated_unit: str) -> tuple[LabFrame, list[Note]]:
    """With no known labels: a person's markers spread farthest vertically, and the floor is near zero."""
    cloud = np.array(list(body.points.values()))
    spans = np.nan_to_num(medians(np.fmax.reduce(cloud) - np.fmin.reduce(cloud)))
    axis = int(spans.argmax()) if spans.any() else 2
    up_axis = ("-" if median(cloud[..., axis]) < 0 else "+") + "XYZ"[axis]
    unit = _known_unit(stated_unit) or ("mm" if spans[axis] > 10 else "m")
    text = (
        f"Too few labels are known to find the legs, so {unit} and {up_axis} up are assumed. "
        "Name the markers in a --marker-map file."
    )
    return LabFrame(np.array(_UPRIGHT[up_axis], dtype=float), unit), [Note("warning", text)]
