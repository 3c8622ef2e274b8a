"""Who is in a cohort: each person's group, affected side, grade and risk factors, and their recordings."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.inputs import Entry, read_manifest
from gaitplug.landmarks import Side
from gaitplug.tables import header_key, parse_number
from gaitplug.trial import SEXES
from gaitplug_hoi.calibration import HEALTHY, UNGRADED

T = TypeVar("T")
BEFORE, AFTER = "before", "after"
COLUMNS = {
    "group": ("group", "cohort", "cohorte"),
    "side": ("side", "affected", "affected_side", "affected_leg", "oa_side", "oaside"),
    "grade": ("grade", "kl", "kl_grade", "kellgren_lawrence", "kellgren_and_lawrence_grade"),
    "sex": ("sex", "gender", "sex_male_female"),
    "age": ("age", "age_years"),
    "bmi": ("bmi", "bmi_kg_m_2", "bmi_kg_m2", "bmi_kg_m²"),
}
_UNKNOWN = ("", "nd", "na", "n_a", "none", "unknown")
_IS_PATIENT = dict.fromkeys(("healthy", "control", "controls", "hea", "asymptomatic"), False) | dict.fromkeys(
    ("patient", "patients", "hoa", "oa", "hip_oa"), True
)
_SIDES: dict[str, Side] = {"left": "left", "l": "left", "right": "right", "r": "right"}
_GRADES = {spelling: grade for grade in range(5) for spelling in (f"{grade}", f"{grade}.0")}
_VISITS = {
    **dict.fromkeys(("before", "pre", "preop", "pre_op", "pre_surgery", "baseline", "m0", ""), BEFORE),
    **dict.fromkeys(("after", "post", "postop", "post_op", "post_surgery", "m6"), AFTER),
}


@dataclass(frozen=True)
class Person:
    id: str
    is_patient: bool
    side: Side | None = None  # the affected one
    grade: int | None = None  # Kellgren-Lawrence, before surgery
    sex: Literal["female", "male"] | None = None
    age_years: float | None = None
    bmi: float | None = None

    @property
    def group(self) -> str:
        if not self.is_patient:
            return HEALTHY
        return UNGRADED if self.grade is None else f"grade {self.grade}"


@dataclass(frozen=True)
class Roster:
    name: str
    people: Mapping[str, Person]
    entries: list[Entry]  # each visit is BEFORE or AFTER


def from_manifest(path: Path, context: Context) -> Roster:
    entries = read_manifest(path, context)
    one_visit = len({entry.visit for entry in entries}) == 1 and header_key(entries[0].visit) not in _VISITS
    facts: dict[str, list[tuple[str, Mapping[str, str]]]] = {}
    named = []
    for entry in entries:
        visit = BEFORE if one_visit else visit_of(entry.visit, path, entry.subject)
        options = {name: str(value) for name, value in entry.options.items()}  # such as the age
        facts.setdefault(entry.subject, []).append((visit, {**entry.covariates, **options}))
        named.append(dataclasses.replace(entry, visit=visit))
    grouped = any(name in entry.covariates for entry in entries for name in COLUMNS["group"])
    people = {subject: person_of(subject, rows, path, needs_group=grouped) for subject, rows in facts.items()}
    if not any(person.side for person in people.values()) or all(p.is_patient for p in people.values()):
        remedy = "Give each person's group (healthy or patient) and each patient's side (left or right)."
        raise InputError(path, "needs both healthy people and patients with an affected side", remedy)
    return Roster(path.name, people, named)


def visit_of(name: str, file: Path, subject: str) -> str:
    if (visit := _VISITS.get(header_key(name))) is None:
        cause = f"{subject}: the visit {name!r} is not known to be before or after surgery"
        raise InputError(file, cause, "Name it before or after.")
    return visit


def person_of(
    subject: str, rows: Iterable[tuple[str, Mapping[str, str]]], file: Path, *, needs_group: bool = True
) -> Person:
    """From a table's rows, each with its visit. Age, BMI and grade are those before surgery if given."""
    facts = _Facts(subject, list(rows), file)
    is_patient = facts.choice("group", _IS_PATIENT)
    side = None if is_patient is False else facts.choice("side", _SIDES)
    grade = facts.choice("grade", _GRADES, can_change=True)
    if is_patient is None:
        if needs_group:
            raise facts.refusal("the group is not given", "Write healthy or patient.")
        is_patient = bool(side or grade)
    return Person(
        subject,
        is_patient,
        side,
        grade if is_patient else None,
        facts.choice("sex", SEXES),
        facts.number("age", 1, 120),
        facts.number("bmi", 8, 100),
    )


def _word(text: str) -> str:
    return "_".join(text.casefold().split())


@dataclass(frozen=True)
class _Facts:
    subject: str
    rows: list[tuple[str, Mapping[str, str]]]
    file: Path

    def choice(self, fact: str, words: Mapping[str, T], *, can_change: bool = False) -> T | None:
        texts = self._texts(fact, can_change)
        if odd := next((text for text in texts if _word(text) not in words), None):
            allowed = ", ".join({meaning: word for word, meaning in reversed([*words.items()])}.values())
            raise self.refusal(f"the {fact} {odd!r} is not understood", f"Write one of {allowed}.")
        return self._single(fact, {words[_word(text)] for text in texts}, texts)

    def number(self, fact: str, least: float, most: float) -> float | None:
        texts, values = self._texts(fact, can_change=True), set()
        for text in texts:
            value = parse_number(text, invalid=math.nan)
            if not least <= value <= most:
                raise self.refusal(f"the {fact} {text!r} is no number from {least} to {most}", "Correct it.")
            values.add(value)
        return self._single(fact, values, texts)

    def refusal(self, cause: str, remedy: str) -> InputError:
        return InputError(self.file, f"{self.subject}: {cause}", remedy)

    def _texts(self, fact: str, can_change: bool) -> list[str]:
        given = [
            (visit, cells[name])
            for visit, cells in self.rows
            for name in COLUMNS[fact]
            if header_key(cells.get(name, "")) not in _UNKNOWN
        ]
        earlier = [text for visit, text in given if visit == BEFORE]
        return earlier if earlier and can_change else [text for _, text in given]

    def _single(self, fact: str, values: set[T], texts: list[str]) -> T | None:
        if len(values) > 1:
            raise self.refusal(f"the {fact} is given as {' and '.join(sorted(set(texts)))}", "Keep one.")
        return next(iter(values), None)
