"""What was inferred, repaired or left out of a trial. Logic reads a note's code, never its text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

__all__ = ["Note", "NoteKind", "NoteType"]

NoteKind = Literal["inferred", "repaired", "left_out", "corrected", "warning"]


@dataclass(frozen=True)
class Note:
    """One line of a trial's history. Make it with a `NoteType` if any code is to act on it."""

    kind: NoteKind
    text: str  # for the clinician who reads the report
    code: str = ""
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)  # JSON data
    touches: tuple[str, ...] = ()  # the points, angles and parameters that it concerns


@dataclass(frozen=True)
class NoteType:
    """One thing that can be found in a trial. Call it with what it touches and its values to get a `Note`."""

    code: str
    kind: NoteKind
    wording: str  # with a `{field}` for each value

    def __call__(self, *touches: str, **values: Any) -> Note:
        return Note(self.kind, self.wording.format(**values), self.code, values, touches)
