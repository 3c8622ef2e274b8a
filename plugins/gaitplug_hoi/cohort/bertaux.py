"""The Bertaux et al. (2022) data set as downloaded: `Patients/HOA001/M0/gait/gait03.c3d` and a workbook."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from gaitplug.errors import InputError
from gaitplug.inputs import Entry
from gaitplug.tables import header_key, sheets
from gaitplug_hoi.cohort.people import AFTER, BEFORE, Person, Roster, person_of, visit_of

REQUIRED = ("Cohorte", "Id Inclusion", "session", "OASide", "Kellgren and Lawrence Grade")
_PERSON = re.compile(r"(HOA|HEA)[\W_]?(\d+)", re.IGNORECASE)
_AFTER = re.compile(r"(?<![a-z])M0?6(?!\d)", re.IGNORECASE)
_AS_DOWNLOADED = "Give the Bertaux data set as downloaded, or any other cohort as a manifest (.csv)."


def from_folder(root: Path) -> Roster:
    files = [path for path in sorted(root.absolute().rglob("*")) if not _is_litter(path, root.absolute())]
    workbook = next((f for f in files if re.fullmatch(r"metadata.*\.xlsx", f.name, re.IGNORECASE)), None)
    if workbook is None:
        raise InputError(root, "holds no Metadata workbook (.xlsx)", _AS_DOWNLOADED)
    entries = [
        entry
        for f in files
        if f.suffix.lower() == ".c3d" and (entry := _entry(f, f.relative_to(root.absolute())))
    ]
    if not entries:
        raise InputError(root, "holds no C3D file of a person such as HOA001 or HEA001", _AS_DOWNLOADED)
    listed = _people(workbook)
    people = {
        subject: listed.get(subject) or Person(subject, subject.startswith("HOA"))
        for subject in dict.fromkeys(entry.subject for entry in entries)
    }
    return Roster(root.resolve().name, people, entries)


def _is_litter(path: Path, root: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts[len(root.parts) :])


def _entry(file: Path, within: Path) -> Entry | None:
    named = [(place, found) for place, part in enumerate(within.parts) if (found := _PERSON.match(part))]
    if not named:
        return None
    place, person = named[0]
    is_after = any(_AFTER.search(part) for part in within.parts[place:])
    return Entry(_subject(person[1], person[2]), AFTER if is_after else BEFORE, file)


def _subject(cohort: str, number: str) -> str:
    """Ids are padded with zeros in some places and not in others."""
    return f"{cohort.upper()}{int(number):03}"


def _people(workbook: Path) -> dict[str, Person]:
    rows: dict[str, list[tuple[str, Mapping[str, str]]]] = {}
    for cells in _rows(workbook):
        if cells["cohorte"].upper() in ("HOA", "HEA") and (
            number := re.search(r"\d+", cells["id_inclusion"])
        ):
            subject = _subject(cells["cohorte"], number[0])
            rows.setdefault(subject, []).append((visit_of(cells["session"], workbook, subject), cells))
    return {subject: person_of(subject, own, workbook) for subject, own in rows.items()}


def _rows(workbook: Path) -> Iterator[dict[str, str]]:
    """Those below the header, on whichever sheet has it."""
    required, found = {header_key(name) for name in REQUIRED}, False
    for sheet in sheets(workbook).values():
        keys: list[str] = []
        for row in sheet:
            if keys:
                yield dict.fromkeys(keys, "") | dict(zip(keys, row, strict=False))
            elif required <= set(map(header_key, row)):
                keys, found = [header_key(cell) for cell in row], True
    if not found:
        raise InputError(workbook, f"has no sheet with the columns {', '.join(REQUIRED)}", _AS_DOWNLOADED)
