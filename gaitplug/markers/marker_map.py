"""A lab's own names: a table of `label` and `landmark`, and for angles `component` and `sign`."""

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path

from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.landmarks import LANDMARKS, SIDES, SIGNED_ANGLES
from gaitplug.options import Option
from gaitplug.tables.reading import Row, header_key, read_table

MARKER_MAP = Option("marker_map", Path, "Table (columns label, landmark) naming a lab's markers and EMG.")
IGNORE = "ignore"  # in a marker map, for a label that is not to be used
_ANGLES = frozenset(f"{side}_{angle}" for side in SIDES for angle in SIGNED_ANGLES)
_EMG = re.compile(r"(left|right)_\w+_emg")
_COMPONENTS = {"": 0, "x": 0, "y": 1, "z": 2, "1": 0, "2": 1, "3": 2}


@dataclass(frozen=True)
class MappedAngle:
    label: str
    component: int
    sign: float


@dataclass(frozen=True)
class MarkerMap:
    """A lab's own names, as `--marker-map` gives them. Labels are kept as `label_key` spells them."""

    markers: dict[str, str] = field(default_factory=dict)  # label -> landmark, or IGNORE
    angles: dict[str, MappedAngle] = field(default_factory=dict)  # by our name for the angle
    channels: dict[str, str] = field(default_factory=dict)  # analog label -> `left_soleus_emg`, or IGNORE

    def landmark(self, label: str, prefix: str = "") -> str | None:
        """The landmark that the map gives a label, with or without the person's prefix."""
        if not self.markers:
            return None
        return self.markers.get(label_key(prefix + label)) or self.markers.get(label_key(label))


def label_key(label: str) -> str:
    """A label without regard to case or spacing."""
    return " ".join(label.casefold().split())


def marker_map_of(context: Context) -> MarkerMap:
    """The user's map; an empty one if they gave none."""
    path = context[MARKER_MAP]
    return read_marker_map(path) if path else MarkerMap()


def read_marker_map(path: Path) -> MarkerMap:
    result = MarkerMap()
    first_rows: dict[str, Row] = {}
    for row in read_table(path, ["label", "landmark"]).rows:
        label, name = label_key(row.text("label")), header_key(row.text("landmark"))
        if not name:
            continue
        if not label:
            raise row.refusal("landmark", "has no label", "Give the label that the recording uses.")
        first = first_rows.setdefault(name, row)
        if name != IGNORE and label_key(first.text("label")) != label:
            raise row.refusal("landmark", f"is on line {first.line} too", "Keep one of the two.")
        _add(result, label, name, row)
    if not first_rows:
        raise InputError(path, "names no landmark", "Add lines such as: LHL,left_heel")
    return result


def _add(result: MarkerMap, label: str, name: str, row: Row) -> None:
    if name == IGNORE:
        _name(result.markers, label, name, row)
        _name(result.channels, label, name, row)
    elif name in LANDMARKS:
        _name(result.markers, label, name, row)
    elif name in _ANGLES:
        result.angles[name] = _angle(label, row)
    elif _EMG.fullmatch(name):
        _name(result.channels, label, name, row)
    else:
        close = difflib.get_close_matches(name, sorted(LANDMARKS | _ANGLES), n=3)
        hint = (
            f"Did you mean {' or '.join(close)}?" if close else f"Use one of {', '.join(sorted(LANDMARKS))}."
        )
        hint += " A muscle is written like left_soleus_emg."
        raise row.refusal("landmark", "is not a landmark or an angle", hint)


def _name(names: dict[str, str], label: str, name: str, row: Row) -> None:
    if names.setdefault(label, name) != name:
        raise row.refusal("label", f"is {names[label]} already", "Keep one of the two lines.")


def _angle(label: str, row: Row) -> MappedAngle:
    component, sign = _COMPONENTS.get(row.text("component").lower()), row.number("sign")
    if component is None:
        raise row.refusal("component", "is not x, y or z", "Name the component that holds this angle.")
    if row.text("sign") and sign not in (1, -1):
        raise row.refusal("sign", "is not 1 or -1", "Use -1 where the file's sign is the opposite of ours.")
    return MappedAngle(label, component, sign or 1.0)
