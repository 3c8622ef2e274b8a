"""Splits a file's labels by subject prefix, and chooses whose markers to read."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from gaitplug.errors import InputError
from gaitplug.markers.labels import is_known, spelling
from gaitplug.markers.marker_cloud import extent
from gaitplug.markers.synonyms import PAIRED
from gaitplug.signals import medians
from gaitplug.trial import Array

Labelled = Sequence[tuple[str, Array]]
_FEWEST_LANDMARKS = 4  # a prefix with fewer belongs to a prop, such as a stick or a treadmill
_FOOT_STEMS = {"ankle", *PAIRED["heel"], *PAIRED["ankle_lateral"], *PAIRED["mt2"], *PAIRED["mt5"]}


def split_people(labelled: Labelled, is_mapped: Callable[[str], bool]) -> dict[str, Labelled]:
    """Each person's points under their prefix, such as `Anna:`, in the file's order and without it."""

    def known(label: str) -> bool:
        return is_known(label) or is_mapped(label)

    joined = _joined_prefixes([label for label, _ in labelled], known)
    groups: dict[str, list[tuple[str, Array]]] = {}
    for label, point in labelled:
        prefix = label[: label.rfind(":") + 1] or next((p for p in joined if label.startswith(p)), "")
        groups.setdefault(prefix, []).append((label.removeprefix(prefix).strip(), point))
    counts = {
        p: sum(known(label) or is_mapped(p + label) for label, _ in group) for p, group in groups.items()
    }
    people = [prefix for prefix, count in counts.items() if count >= _FEWEST_LANDMARKS]
    if len(people) > 1:
        return {prefix: groups[prefix] for prefix in people}
    only = max(groups, key=lambda prefix: (counts[prefix], len(groups[prefix])))
    return {only: groups[only] + (groups.get("", []) if only else [])}


def choose_person(people: dict[str, Labelled], number: int | None, file: Path) -> str:
    """The prefix of the person asked for, or of the one whose feet pass each other most."""
    prefixes = list(people)
    if number is None:
        return max(prefixes, key=lambda p: _stepping(people[p])) if len(prefixes) > 1 else prefixes[0]
    if number >= len(prefixes):
        listed = ", ".join(f"{i} ({person_name(prefix) or 'unnamed'})" for i, prefix in enumerate(prefixes))
        raise InputError(file, f"has no person {number}", f"Choose --person from {listed}.")
    return prefixes[number]


def person_name(prefix: str) -> str:
    return prefix.rstrip(":_.- ")


def _joined_prefixes(labels: list[str], known: Callable[[str], bool]) -> list[str]:
    """Prefixes that end in no colon, as in `Anna_LASI`: those that many unknown labels are known without."""
    counts: Counter[str] = Counter()
    sides: dict[str, set[str | None]] = {}
    for label in labels:
        if ":" not in label and not known(label):
            ends = (match.end() for match in re.finditer(r"[_.\- ]+", label))
            if end := next((end for end in ends if known(label[end:])), 0):
                counts[label[:end]] += 1
                sides.setdefault(label[:end], set()).add(spelling(label[end:])[0])
    found = [p for p, count in counts.items() if count >= _FEWEST_LANDMARKS and sides[p] != {None}]
    return sorted(found, key=len, reverse=True)


def _stepping(labelled: Labelled) -> float:
    on_feet = [(spelling(label)[0], point) for label, point in labelled if spelling(label)[1] in _FOOT_STEMS]
    feet = [[point for own, point in on_feet if own == side] for side in ("left", "right")]
    moving = medians(feet[0]) - medians(feet[1]) if all(feet) else medians([point for _, point in labelled])
    return float(np.nan_to_num(np.linalg.norm(extent(moving))))
