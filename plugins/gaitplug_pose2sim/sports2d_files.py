"""Which of Sports2D's files belong to which video and person."""

import re
from collections import defaultdict
from pathlib import Path

from gaitplug.system.files import visible

_NAME = re.compile(
    r"(?P<video>.+?)(?:_Sports2D)?_(?P<kind>px|m|angles)_person(?P<person>\d+)(?P<lstm>_LSTM)?(?P<ik>_ik)?"
    r"(?: ?\(\d+\)| \d+)?\.(?P<suffix>trc|mot)",
    re.IGNORECASE,
)

Person = dict[str, Path]  # by kind: px, m, angles, lstm, ik


def videos(path: Path) -> dict[str, list[Person]]:
    """Each video's people in the order of their numbers. A file gives only its own person."""
    if path.is_dir():
        return {video: [people[k] for k in sorted(people)] for video, people in _in(path).items()}
    if not (name := _NAME.fullmatch(path.name)):
        return {}
    person = _in(path.parent)[name["video"]][int(name["person"])]
    if (kind := _kind(name)) in ("px", "m"):
        person.pop("m" if kind == "px" else "px", None)
    return {name["video"]: [{kind: path} if kind == "ik" else person | {kind: path}]}


def _in(folder: Path) -> dict[str, dict[int, Person]]:
    found: dict[str, dict[int, Person]] = defaultdict(lambda: defaultdict(dict))
    for path in sorted(visible(folder), key=lambda path: len(path.name)):  # originals before their copies
        if name := _NAME.fullmatch(path.name):
            found[name["video"]][int(name["person"])].setdefault(_kind(name), path)
    return found


def _kind(name: re.Match[str]) -> str:
    if name["suffix"].lower() == "mot":
        return "angles" if name["kind"].lower() == "angles" else "ik"
    return "lstm" if name["lstm"] else name["kind"].lower()
