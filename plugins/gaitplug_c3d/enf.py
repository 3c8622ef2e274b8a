"""The entry that Nexus keeps beside a trial: `walk03.Trial.enf`, with `KEY=value` lines under `[TRIAL_INFO]`.

Labs add columns of their own, so a condition is taken from one that is named for it, and else from the
words in `DESCRIPTION` and `NOTES`. That free text can name the patient, so none of it is kept.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from gaitplug.errors import InputError
from gaitplug.inputs.conditions import CONDITION_STATED
from gaitplug.notes import Note
from gaitplug.system.files import read_text
from gaitplug.tables import header_key
from gaitplug_c3d.remarks import condition_in, mishaps_in

_CONDITION_KEYS = ("condition", "conditions", "trial_condition", "conditionid", "condition_id")
_EQUIPMENT_KEYS = ("footwear", "shoes", "orthosis", "orthoses", "prothesisorthosis", "aid", "externalaid")
_NOTHING = ("", "none", "no", "false", "-", "na", "n/a")
MAX_NAME_LENGTH = 60


@dataclass(frozen=True)
class NexusEntry:
    condition: str | None = None
    invalid_plates: frozenset[int] = frozenset()
    notes: tuple[Note, ...] = ()


def read_entry(c3d: Path) -> NexusEntry:
    """An empty one if the trial has none. A damaged one costs only a warning."""
    try:
        fields = _fields(read_text(path)) if (path := _beside(c3d)) else {}
    except (InputError, OSError):
        fields = None
    if fields is None:
        text = "The trial's .enf file could not be read as Nexus writes it, so it gives no condition."
        return NexusEntry(notes=(Note("warning", text),))
    remarks = "; ".join(fields[key] for key in ("description", "notes") if fields.get(key))
    condition = _stated(fields) or condition_in(remarks)
    invalid = frozenset(
        int(number[1])
        for key, value in fields.items()
        if (number := re.fullmatch(r"fp(\d{1,3})", key)) and value.lower() == "invalid"
    )
    return NexusEntry(condition, invalid, _notes(condition, remarks))


def _beside(c3d: Path) -> Path | None:
    """Older versions number the entry, as in `walk03.Trial02.enf`."""
    name = re.compile(re.escape(c3d.stem) + r"(\.trial\d*)?\.enf", re.IGNORECASE)
    usual = c3d.with_suffix(".Trial.enf")
    if usual.is_file():
        return usual
    return max(
        (path for path in c3d.parent.glob("*.[eE][nN][fF]") if name.fullmatch(path.name)), default=None
    )


def _fields(text: str) -> dict[str, str] | None:
    """configparser refuses the lone `=` lines that Nexus writes."""
    section = re.search(r"^[ \t]*\[TRIAL_INFO\](.*?)(?=^[ \t]*\[|\Z)", text, re.I | re.M | re.S)
    if section is None:
        return None if text.strip() and "[node information]" not in text.lower() else {}
    pairs = (line.partition("=") for line in section[1].splitlines())
    return {header_key(key): " ".join(value.split()) for key, _, value in pairs if value.strip()}


def _stated(fields: dict[str, str]) -> str | None:
    given = {key: value for key, value in fields.items() if value.lower() not in _NOTHING}
    named = [given[key] for key in _CONDITION_KEYS if key in given][:1]
    worn = [
        key if given[key].lower() in ("yes", "true") else given[key]
        for key in _EQUIPMENT_KEYS
        if key in given
    ]
    # One lab's `Barefoot` and `barefoot` are one condition.
    words = " + ".join(named or worn)[:MAX_NAME_LENGTH].split()
    return " ".join(word.upper() if word.lower().endswith("afo") else word.lower() for word in words) or None


def _notes(condition: str | None, remarks: str) -> tuple[Note, ...]:
    notes = []
    if condition:
        notes.append(CONDITION_STATED(condition=condition, origin="the trial's entry in Nexus"))
    elif remarks:
        text = "The remarks on this trial in Nexus name no known condition; if they are one, use --condition."
        notes.append(Note("left_out", text))
    if mishaps := mishaps_in(remarks):
        notes.append(Note("warning", f"The lab's remarks on this trial in Nexus mention {mishaps}."))
    return tuple(notes)
