"""Cycle boundaries from a user's table, for any repeated movement."""

from pathlib import Path

from gaitplug.analysis import Label
from gaitplug.errors import InputError
from gaitplug.landmarks import SIDES, Side
from gaitplug.tables.reading import Row, read_table
from gaitplug.trial import Span, Trial

SIDE_WORDS: dict[str, tuple[Side, ...]] = {
    "": SIDES,
    "both": SIDES,
    "left": ("left",),
    "l": ("left",),
    "right": ("right",),
    "r": ("right",),
}
# What a table's `label` column may say.
LABELS: dict[str, Label | None] = {"": None, "typical": "typical", "atypical": "atypical"}


def read(path: Path, trial: Trial) -> list[tuple[Span, Label | None]]:
    """This trial's rows, in order of time. A row with no side is a cycle of both."""
    name = trial.details.own_name or trial.name
    names = {"", name.casefold(), trial.file.name.casefold() if trial.file else ""}
    rows = [
        row for row in read_table(path, ["start_s", "end_s"]).rows if row.text("trial").casefold() in names
    ]
    if not rows:
        raise InputError(path, f"has no cycle of {name}", "Add rows with that name in the column `trial`.")
    given: dict[Span, Label | None] = {}
    for row in rows:
        start_s, end_s = _time_s(row, "start_s", trial), _time_s(row, "end_s", trial)
        if end_s <= start_s:
            raise row.refusal("end_s", "is not after start_s", "Correct the times.")
        if (side := row.text("side").casefold()) not in SIDE_WORDS:
            raise row.refusal("side", "is not a side", "Write left, right, or nothing for both.")
        if (label := row.text("label").casefold()) not in LABELS:
            raise row.refusal("label", "is not a label", "Write typical, atypical or nothing.")
        given |= {Span("", start_s, end_s, own): LABELS[label] for own in SIDE_WORDS[side]}
    return sorted(given.items(), key=lambda item: item[0].start_s)


def _time_s(row: Row, column: str, trial: Trial) -> float:
    time_s, (first_s, last_s) = row.number(column), trial.times_s[[0, -1]]
    if time_s is None:
        raise row.refusal(column, "is no time", "Fill it in, or delete the row.")
    if not first_s - 1.5 / trial.rate_hz <= time_s <= last_s + 1.5 / trial.rate_hz:
        problem = f"lies outside {trial.name}, which runs from {first_s:.2f} to {last_s:.2f} s"
        raise row.refusal(column, problem, "Give seconds on the recording's own clock.")
    return float(min(max(time_s, first_s), last_s))
