"""Writes gaitplug's angles into a C3D file, and reads them back from one.

They are points in Plug-in Gait's layout. The `GAITPLUG` group says which angle each component holds and in
which convention, so that they are read back as what they are, and never taken for the lab's.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gaitplug.landmarks import SIDES
from gaitplug.notes import Note
from gaitplug.trial import Array, Signal
from gaitplug_c3d.angles import COMPONENTS, Angles
from gaitplug_c3d.contents import Parameters
from gaitplug_c3d.document import Document
from gaitplug_c3d.model_outputs import Labelled
from gaitplug_c3d.records import INTEGER, Section

GROUP, VERSION = "GAITPLUG", 1
SUFFIX = "_gaitplug"
_COLUMNS = ("ANGLE_NAMES", "ANGLE_POINTS", "ANGLE_AXES", "ANGLE_CONVENTIONS", "ANGLE_PREFIXES")
_AXES = ("X", "Y", "Z")
_PLACES = {
    f"{side}_{name}": (f"{side[0].upper()}{joint.title().replace('prog', 'Prog')}Angles", axis)
    for side in SIDES
    for joint, names in COMPONENTS.items()
    for axis, name in zip(_AXES, names, strict=True)
    if name
}


class Entry(NamedTuple):
    name: str
    label: str
    axis: str
    convention: str
    prefix: str  # of the person's labels


def read_our_angles(parameters: Parameters, outputs: Labelled, prefix: str) -> Angles:
    points = dict(outputs)
    angles = {
        entry.name: Signal(points[entry.label][:, _AXES.index(entry.axis)].copy(), entry.convention)
        for entry in _entries(parameters)
        if entry.prefix == prefix.strip() and entry.label in points and entry.axis in _AXES
    }
    text = "The file's angles are those that gaitplug wrote into it when it was exported."
    return angles, [Note("inferred", text)] if angles else []


def labs_own(parameters: Parameters, outputs: Labelled) -> Labelled:
    ours = {entry.label for entry in _entries(parameters)}
    return [(label, values) for label, values in outputs if label not in ours]


def write_our_angles(document: Document, angles: Mapping[str, Signal], prefix: str) -> bool:
    """Replace those of an earlier export. True if the lab has angles too, so that ours carry `SUFFIX`."""
    section = document.section
    others = [entry for entry in _entries(section) if entry.prefix != prefix.strip()]
    earlier = {entry.label for entry in _entries(section) if entry not in others}
    document.remove_points(earlier)
    beside = any("angle" in label.lower() and label.startswith(prefix) for label in document.labels)
    entries = [
        Entry(name, prefix + label + SUFFIX * beside, axis, angle.convention, prefix)
        for name, angle in angles.items()
        for label, axis in [_PLACES.get(name, (f"{name}_angle", "X"))]
    ]
    points: dict[str, Array] = {}
    descriptions: dict[str, str] = {}
    for entry in entries:
        point = points.setdefault(entry.label, np.full((len(document.points), 3), np.nan))
        point[:, _AXES.index(entry.axis)] = angles[entry.name].values
        descriptions.setdefault(entry.label, f"gaitplug, {entry.convention}, degrees in ")
        descriptions[entry.label] += entry.axis
    for label, point in points.items():  # other programs take one NaN for a gap in all three
        unused = ~np.isin(_AXES, [entry.axis for entry in entries if entry.label == label])
        point[np.isfinite(point).any(axis=1, keepdims=True) & unused] = 0
    document.add_points(points, descriptions)
    listed = [label for label in section.texts("POINT", "ANGLES") if label and label not in earlier]
    section.set_texts("POINT", "ANGLES", [*listed, *points])
    if not section.find("POINT", "ANGLE_UNITS"):
        section.set_text("POINT", "ANGLE_UNITS", "deg")
    section.set_numbers(GROUP, "VERSION", INTEGER, VERSION)
    for index, column in enumerate(_COLUMNS):
        section.set_texts(GROUP, column, [entry[index] for entry in (*others, *entries)])
    return beside


def _entries(parameters: Parameters | Section) -> list[Entry]:
    names, *rest = (parameters.texts(GROUP, column) for column in _COLUMNS)
    return [Entry(*row) for row in zip(names, *(column + [""] * len(names) for column in rest), strict=False)]
