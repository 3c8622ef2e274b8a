"""What several recordings say of their subject."""

import dataclasses
from collections.abc import Sequence

from gaitplug.trial import Subject

HEIGHT_TOLERANCE_M, MASS_TOLERANCE_KG = 0.015, 1.5


def several_people(subjects: Sequence[Subject]) -> str | None:
    """Why these are not all one person's; None if nothing says so."""
    reasons = {
        "name different subjects": len({subject.id.casefold() for subject in subjects if subject.id}) > 1,
        "state different heights": stated_range([subject.height_m for subject in subjects])
        > HEIGHT_TOLERANCE_M,
        "state different masses": stated_range([subject.mass_kg for subject in subjects]) > MASS_TOLERANCE_KG,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def merged_subject(subjects: Sequence[Subject]) -> Subject:
    """Each fact from the first that has it."""
    facts = {
        field.name: next((value for s in subjects if (value := getattr(s, field.name)) is not None), None)
        for field in dataclasses.fields(Subject)
    }
    facts["measures"] = {
        name: value for subject in reversed(subjects) for name, value in subject.measures.items()
    }
    return Subject(**facts)  # type: ignore[arg-type]


def stated_range(values: Sequence[float | None]) -> float:
    stated = [value for value in values if value]
    return max(stated, default=0) - min(stated, default=0)
