"""The report of `gaitplug compare`: what changed in words, then everything side by side."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gaitplug.comparison.differences import GROUPS
from gaitplug.providers.sections import Section, Table, Text
from gaitplug.report import overlaid, page, side_by_side
from gaitplug.report.parameters import number
from gaitplug.trial import Json

MAX_CHANGES_IN_SUMMARY = 12
LARGE_SHARE, MAX_LARGE = 0.1, 3
KINDS = {"markers": "markers", "markerless": "multi-camera markerless", "video": "single-camera video"}
LISTED = {"changed": "", "too few cycles": "Unconfirmed: "}
UNJUDGED = {
    "no threshold": "no threshold is known",
    "not comparable": "the convention or reference differs",
}
METHOD = (
    "A difference is marked as a change only where it exceeds both a published between-visit error for that "
    "kind of source and this person's own variation over cycles. An unmarked difference may still be real. "
    "A mark says neither that a change is for the better nor that it matters to the patient."
)


class Summary(NamedTuple):
    overview: Table
    lead: str
    changes: list[str]
    unjudged: str


def render(data: Json) -> str:
    sections = []
    for lined_up in data["conditions"]:
        sections += side_by_side.sections(lined_up, f": {name}" if (name := lined_up["condition"]) else "")
    return page.page(
        "comparison.html",
        data=data,
        title=data["subject"] or f"{data['visits'][0]['label']} to {data['visits'][-1]['label']}",
        summaries=[summary(lined_up) for lined_up in data["conditions"]],
        sections=[*sections, _method(data)],
    )


def summary(lined_up: Json) -> Summary:
    """The last visit against the first."""
    labels = [column["label"] for column in lined_up["columns"]]
    rows = [(group, row) for group in GROUPS for row in lined_up[group] if row["values"][-1]]
    counts = Counter(row["values"][-1]["verdict"] for _, row in rows)
    listed = [(group, row) for group, row in rows if row["values"][-1]["verdict"] in LISTED]
    # Outcomes come last, as they mostly repeat what the curves show.
    listed.sort(key=lambda found: (found[1]["values"][-1]["verdict"] != "changed", found[0] == "outcomes"))
    changes = [LISTED[r["values"][-1]["verdict"]] + _in_words(r, g == "curves", labels) for g, r in listed]
    if (more := len(changes) - MAX_CHANGES_IN_SUMMARY) > 1:
        changes[MAX_CHANGES_IN_SUMMARY:] = [f"The report marks {more} more."]
    lead = f"{labels[-1]} against {labels[0]}: {_counted(counts)}."
    reasons = [f"{counts[verdict]} where {why}" for verdict, why in UNJUDGED.items() if counts[verdict]]
    return Summary(
        side_by_side.overview(lined_up),
        f"{name}, {lead}" if (name := lined_up["condition"]) else lead,
        changes,
        f"Not judged: {'; '.join(reasons)}.{_large_unjudged(rows, labels)}"
        if reasons
        else "Everything could be judged.",
    )


def _large_unjudged(rows: list[tuple[str, Json]], labels: list[str]) -> str:
    """A slower test or walk must not hide behind "no change shown" for want of a threshold."""
    large = []
    for group, row in sorted(rows, key=lambda found: found[0] == "spatiotemporal"):
        if group not in ("curves", "outcomes") and row["values"][-1]["verdict"] == "no threshold":
            before, after = next(value for value in row["values"] if value)["mean"], row["values"][-1]["mean"]
            if row["unit"] in ("s", "m/s") and before and after and abs(after / before - 1) > LARGE_SHARE:
                large.append(_in_words(row, False, labels))
    if not large:
        return ""
    return f" Of these, some differ by over {100 * LARGE_SHARE:.0f} %. {' '.join(large[:MAX_LARGE])}"


def _counted(counts: Counter[str]) -> str:
    changed, unconfirmed = counts["changed"], counts["too few cycles"]
    if not (judged := changed + unconfirmed + counts["within error"]):
        return "nothing could be judged"
    found = f"{changed or 'no'} change{'s' * (changed > 1)} shown in {judged} measures and curves"
    return found + f"; {unconfirmed} beyond the error, with too few cycles to confirm" * bool(unconfirmed)


def _in_words(row: Json, is_curve: bool, labels: list[str]) -> str:
    place, first = next((n, value) for n, value in enumerate(row["values"]) if value)
    last, unit = row["values"][-1], side_by_side.unit_text(row["unit"])
    unit = unit if unit in ("°", "") else f" {unit}"
    since = f", since {labels[place]}" if place else ""
    if is_curve:
        parts = [
            f"up to {abs(s['difference']):.0f}{unit} {'higher' if s['difference'] > 0 else 'lower'} "
            f"at {s['from_pct']}\N{EN DASH}{s['to_pct']} %"
            for s in last["stretches"]
        ]
        return f"{overlaid.curve_title(row)}: {', '.join(parts)} of the cycle{since}."
    before, after = (number(value["mean"], row["decimals"]) for value in (first, last))
    return f"{', '.join(filter(None, (row['label'], row['side'])))}: from {before} to {after}{unit}{since}."


def _method(data: Json) -> Section:
    kinds = {kind for found in data["conditions"] for column in found["columns"] for kind in column["kinds"]}
    used: dict[tuple[str, str], dict[str, None]] = {}
    for what, error, study in _errors_used(data):
        used.setdefault((error, study), {})[what] = None
    rows = [[", ".join(what).capitalize(), study, error] for (error, study), what in used.items()]
    named = " or ".join(KINDS[kind] for kind in sorted(kinds))
    source = f" The errors are those of {named}{', whichever is larger' * (len(kinds) > 1)}."
    table = [Table(["Measure", "Study", "Error"], rows, 2)] if rows else []
    return Section("How changes are judged", [Text(METHOD + source), *table])


def _errors_used(data: Json) -> Iterator[tuple[str, str, str]]:
    # An outcome takes the error of its curve.
    for lined_up in data["conditions"]:
        for row in (row for group in GROUPS if group != "outcomes" for row in lined_up[group]):
            what = (row["label"] or overlaid.curve_title(row).rpartition(",")[0]).lower()
            for value in (value for value in row["values"] if value and value["study"]):
                yield what, f"{value['visit_error']:g} {side_by_side.unit_text(row['unit'])}", value["study"]
