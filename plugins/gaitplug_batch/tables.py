"""The cohort's tables, written a visit at a time so that memory does not grow with the cohort."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from gaitplug.tables import Series, lines_of, write_table
from gaitplug_batch.outcomes import Curve, Outcome, OutcomeKey

FACTS = ("age_years", "height_m")
CURVE_KIND = ("curve", "side", "unit", "convention", "limb")
_COLUMNS = {
    "outcomes.csv": (*OutcomeKey._fields, "value", "sd", "cycles"),
    "curves.csv": (*CURVE_KIND, "cycles", "pct", "mean", "sd"),
}
NAMES = (*_COLUMNS, "group_outcomes.csv", "group_curves.csv", "failures.csv")
_OURS = {"subject", "visit", "condition", "people", *FACTS, *(name for c in _COLUMNS.values() for name in c)}


def headers(covariates: Iterable[str]) -> list[str]:
    """A covariate may be named like a column of ours, as the affected `side` is."""
    return [f"covariate_{name}" if name in _OURS else name for name in covariates]


def curve_cells(kind: OutcomeKey) -> list[str]:
    return [kind.outcome, kind.side, kind.unit, kind.convention, kind.limb]


def begin(folder: Path, covariates: Sequence[str]) -> None:
    for name, columns in _COLUMNS.items():
        write_table(
            folder / name, ["subject", "visit", "condition", *headers(covariates), *FACTS, *columns], []
        )


def append(folder: Path, text: Mapping[str, bytes]) -> None:
    for name, content in text.items():
        with (folder / name).open("ab") as stream:
            stream.write(content)


def lines(who: Sequence[object], outcomes: Sequence[Outcome], curves: Sequence[Curve]) -> dict[str, bytes]:
    """One condition's part of each table."""
    numbers = lines_of([*who, *o.kind, o.value, o.sd, o.cycles] for o in outcomes)
    points = "".join(
        Series([*who, *curve_cells(c.kind), c.cycles], (range(len(c.mean)), c.mean, c.sd), ()).text()
        for c in curves
    )
    return {"outcomes.csv": numbers.encode(), "curves.csv": points.encode()}
