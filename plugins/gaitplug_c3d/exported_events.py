"""Writes gait events as Nexus spells them.

Two sets of foot strikes in `EVENT` would give other programs wrong cycles. So ours take the place of the
person's own there, and the group as the lab left it is kept whole under another name.
"""

from collections.abc import Callable, Sequence

import numpy as np

from gaitplug.trial import Event
from gaitplug_c3d.contents import Contents
from gaitplug_c3d.events import event_rows, is_gait_event
from gaitplug_c3d.records import BYTE, FLOAT, INTEGER, Section

KEPT_AS = "EVENT_ORIGINAL"
_LABELS = {"foot_strike": "Foot Strike", "foot_off": "Foot Off"}
_ICONS = {"foot_strike": 1, "foot_off": 2}
_CONTEXT_COLOURS = {"Left": (192, 0, 0), "Right": (0, 192, 0), "General": (0, 0, 192)}


def write_our_events(
    section: Section, events: Sequence[Event], person: str, old: Contents | None, other_people: list[str]
) -> int:
    """The number of the file's own events that these replace."""
    rows = event_rows(old.parameters) if old else []
    kept = [i for i, row in enumerate(rows) if old and not is_gait_event(row, old, other_people)]
    if len(kept) < len(rows) and section.group(KEPT_AS) is None and not _all_ours(section, len(rows), kept):
        section.copy_group("EVENT", KEPT_AS)
    texts: dict[str, Callable[[Event], str]] = {
        "CONTEXTS": lambda event: event.side.title(),
        "LABELS": lambda event: _LABELS[event.kind],
        "DESCRIPTIONS": lambda event: f"gaitplug: {event.origin}",
        "SUBJECTS": lambda event: person,
    }
    for name, text_of in texts.items():
        before = section.texts("EVENT", name) + [""] * len(rows)
        section.set_texts("EVENT", name, [before[i] for i in kept] + [text_of(event) for event in events])
    for name, kind, ours in (
        ("ICON_IDS", INTEGER, [_ICONS[event.kind] for event in events]),
        ("GENERIC_FLAGS", BYTE, [0] * len(events)),
    ):
        numbers = section.numbers("EVENT", name) + [0] * len(rows)
        section.set_numbers("EVENT", name, kind, [numbers[i] for i in kept] + ours)
    times_s = np.array([rows[i].time_s for i in kept] + [event.time_s for event in events])
    minutes = np.trunc(times_s / 60)
    section.set_numbers("EVENT", "TIMES", FLOAT, np.column_stack([minutes, times_s - 60 * minutes]))
    section.set_numbers("EVENT", "USED", INTEGER, len(times_s))
    if section.group("EVENT_CONTEXT") is None:
        _write_contexts(section)
    return len(rows) - len(kept) if section.group(KEPT_AS) else 0


def _all_ours(section: Section, count: int, kept: list[int]) -> bool:
    descriptions = section.texts("EVENT", "DESCRIPTIONS") + [""] * count
    return all(descriptions[i].startswith("gaitplug") for i in set(range(count)) - set(kept))


def _write_contexts(section: Section) -> None:
    section.set_numbers("EVENT_CONTEXT", "USED", INTEGER, len(_CONTEXT_COLOURS))
    section.set_numbers("EVENT_CONTEXT", "ICON_IDS", INTEGER, [0] * len(_CONTEXT_COLOURS))
    section.set_texts("EVENT_CONTEXT", "LABELS", list(_CONTEXT_COLOURS))
    section.set_texts("EVENT_CONTEXT", "DESCRIPTIONS", list(_CONTEXT_COLOURS))
    section.set_numbers("EVENT_CONTEXT", "COLOURS", INTEGER, list(_CONTEXT_COLOURS.values()))
