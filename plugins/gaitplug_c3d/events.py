"""Foot strikes and foot offs, in each spelling that labs use."""

import re
from typing import NamedTuple

from gaitplug.landmarks import Side
from gaitplug.notes import Note
from gaitplug.trial import Event, EventKind
from gaitplug_c3d.contents import Contents, Parameters

_STRIKE = "(foot|heel)(strike|contact|on|down)|initialcontact|strike|touchdown|e?fs|hs|ic|hc|td"
_OFF = "(foot|toe)off|liftoff|takeoff|e?fo|to"
# Each foot's events of a kind come from the first spelling that it has. `LON` repeats `LHS`; `mFS` repeats
# `eFS`, and lies farther from the force plates' time.
_SPELLINGS: tuple[tuple[EventKind, str], ...] = (
    ("foot_strike", _STRIKE),
    ("foot_off", _OFF),
    ("foot_strike", "on|mfs"),
    ("foot_off", "off|mfo"),
)
_WORDS = "foot|heel|toe|initial"  # before a suffix, these or capitals tell `TO` from the `to` of other text
_SIDE = "left|right|l|r"
_SAME_EVENT_S = 0.1


class Row(NamedTuple):
    text: str
    time_s: float
    subject: str


def read_events(contents: Contents, other_people: list[str]) -> tuple[tuple[Event, ...], list[Note]]:
    found: dict[tuple[Side, EventKind], dict[int, list[float]]] = {}
    sideless = 0
    for text, time_s in _labelled_times(contents, other_people):
        if (meant := meaning(text)) is None:
            continue
        side, kind, tier = meant
        if side:
            found.setdefault((side, kind), {}).setdefault(tier, []).append(time_s)
        else:
            sideless += 1
    events = [
        Event(time_s, side, kind)
        for (side, kind), tiers in found.items()
        for time_s in _distinct(tiers[min(tiers)])
    ]
    kept, notes = _on_the_clock(events, contents)
    if sideless:
        notes.append(Note("left_out", f"{sideless} of the file's events name no side."))
    return kept, notes


def event_rows(parameters: Parameters) -> list[Row]:
    """Every entry of the `EVENT` group, in order."""
    times = parameters.numbers("EVENT", "TIMES")
    used = int(parameters.number("EVENT", "USED", len(times)))
    one_row = len(times) == used and parameters.array("EVENT", "TIMES").shape[-1] != 2
    times_s = times if one_row else 60 * times[: len(times) // 2 * 2 : 2] + times[1::2]
    columns = [
        parameters.texts("EVENT", name) + [""] * len(times_s) for name in ("CONTEXTS", "LABELS", "SUBJECTS")
    ]
    rows = []
    for time_s, context, label, subject in zip(times_s[:used], *columns, strict=False):
        named_side = re.fullmatch(_SIDE, context, re.IGNORECASE)
        rows.append(Row(f"{context} {label}" if named_side or not label else label, float(time_s), subject))
    return rows


def is_gait_event(row: Row, contents: Contents, other_people: list[str]) -> bool:
    """Whether it is this person's strike or off within the frames, and no repeat such as `LON`."""
    side, kind, tier = meaning(row.text) or (None, "foot_strike", 0)
    if not side or tier > 1 or (row.subject and row.subject in other_people):
        return False
    return bool(_on_the_clock([Event(row.time_s, side, kind)], contents)[0])


def _labelled_times(contents: Contents, other_people: list[str]) -> list[tuple[str, float]]:
    if not (rows := event_rows(contents.parameters)):
        return contents.header_events
    return [(row.text, row.time_s) for row in rows if not row.subject or row.subject not in other_people]


def meaning(text: str) -> tuple[Side | None, EventKind, int] | None:
    """The side, the kind and the rank of the spelling. Those with a suffix rank last."""
    if stem := without_suffix(text):
        meant = _spelled(stem)
        return meant and (meant[0], meant[1], len(_SPELLINGS) + meant[2])
    return _spelled(text)


def without_suffix(text: str) -> str | None:
    """The event and its side, if the label goes on with a lab's own words, as `Foot_Off_GS` does."""
    words = re.findall(r"[^\W\d_]+", text)
    of_other_foot = any(word.lower().startswith(("opp", "contra")) for word in words)
    if _spelled(text) or of_other_foot:
        return None
    for count in range(len(words) - 1, 0, -1):
        sides = [word for word in words[count:] if re.fullmatch(_SIDE, word, re.IGNORECASE)]
        stem = " ".join(words[:count] + sides)
        if (words[count - 1].isupper() or re.search(_WORDS, stem, re.IGNORECASE)) and _spelled(stem):
            return stem
    return None


def _spelled(text: str) -> tuple[Side | None, EventKind, int] | None:
    compact = re.sub(r"[\W\d_]", "", text.lower())
    for tier, (kind, pattern) in enumerate(_SPELLINGS):
        if match := re.fullmatch(f"(?P<a>{_SIDE})?(?P<b>{_SIDE})?(?:{pattern})(?P<c>{_SIDE})?", compact):
            sides = {side[0] for side in match.group("a", "b", "c") if side}
            return ("left" if sides == {"l"} else "right" if sides == {"r"} else None), kind, tier
    return None


def _distinct(times_s: list[float]) -> list[float]:
    kept: list[float] = []
    for time_s in sorted(round(t, 5) for t in times_s):  # they are stored in single precision
        if not kept or time_s < 0 or time_s - kept[-1] > _SAME_EVENT_S:
            kept.append(time_s)
    return kept


def _on_the_clock(events: list[Event], contents: Contents) -> tuple[tuple[Event, ...], list[Note]]:
    times_s = contents.times_s
    margin_s = 1.01 * (times_s[1] - times_s[0]) if len(times_s) > 1 else 0.0
    kept = tuple(e for e in events if max(times_s[0] - margin_s, 0) <= e.time_s <= times_s[-1] + margin_s)
    if len(kept) == len(events):
        return kept, []
    return kept, [Note("left_out", f"{len(events) - len(kept)} of the file's events lie outside its frames.")]
