"""The names and paths that are known, and their removal from labels and sentences."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from gaitplug.markers.labels import is_known
from gaitplug.privacy.words import DATE, WORD, is_ordinary

REMOVED = "[removed]"
_ANY_PATH = re.compile(r"(?:\b[A-Za-z]:[\\/]|\\\\|(?<![\w%)\]])/(?=[^\s/]+/))[^\s'\"]*[^\s'\".,;)]")
# A name ends where its letters do, or where the case changes, as in JaneHat.
_EDGE = r"(?:(?<![^\W\d_])|(?![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_OURS = re.compile(r"c3d|mp4|[23]d|(set\d+-)?(trial-\d+|static)", re.IGNORECASE)
_SHORTEST_IN_A_LABEL = 4  # shorter ones, such as initials, are also muscles: RF, SOL


class Names:
    """Learns the names and paths that could identify someone, and then takes them out of text."""

    def __init__(self) -> None:
        self._people: dict[str, str] = {}  # each name, and each word of one -> its stand-in
        self._prefixes: set[str] = set()
        self._others: set[str] = set()
        self._pieces: set[str] = set()  # words of longer texts; in lower case they are taken for our own

    def person(self, name: str) -> str:
        """Learn a person's name, and return what stands for it."""
        if not (name := name.strip()):
            return ""
        stand_in = self._people.setdefault(name.lower(), f"anon{len(set(self._people.values())) + 1}")
        for word in _distinctive(name):
            self._people.setdefault(word.lower(), stand_in)
        return stand_in

    def prefix(self, prefix: str) -> str:
        """Learn what starts a person's labels, such as `Anna:`, and return what stands for it."""
        name = prefix.rstrip(":_.- ")
        self._prefixes.update([prefix] if name else [])
        return self.person(name) + prefix[len(name) :]

    def path(self, path: Path, *, parts: bool = True) -> None:
        """Learn a path as it may be quoted, and with `parts` also the names and words along it."""
        spellings = {str(path), str(path.absolute()), path.as_posix(), repr(str(path))[1:-1], path.name}
        self._others.update(text for text in spellings if re.search(r"\w[./\\]\w", text))
        for part in (*path.absolute().parts[1:], path.stem) if parts else ():
            self.text(part)

    def text(self, text: str, *, words: bool = True) -> None:
        """Learn text that may name someone."""
        self._pieces.update(_distinctive(text) if words else ())
        self._others.update([text] if len(text) > 2 and _may_name(text) else [])

    def label(self, label: str) -> str:
        """With a stand-in for each person's name. Its shape stays, so that it is understood as before."""
        if prefix := max((p for p in self._prefixes if label.startswith(p)), key=len, default=""):
            return self.prefix(prefix) + self._within(label.removeprefix(prefix))
        owner, colon, rest = label.rpartition(":")
        if colon and not is_ordinary(owner) and re.search(r"[^\W\d_]{2}", rest) and not is_known(owner):
            return self.person(owner) + colon + self._within(rest)
        return self._within(label)

    def sentence(self, text: str) -> str:
        """The text without any known name or path, and without what looks like a path or a date."""
        return DATE.sub(REMOVED, _ANY_PATH.sub(REMOVED, self.known(text)))

    def known(self, text: str) -> str:
        """The text without the names and paths that have been learnt."""
        people = (name for name in self._people if _may_name(name))
        text = _pattern(frozenset([*self._others, *people])).sub(REMOVED, text)
        return _pattern(frozenset(self._pieces)).sub(
            lambda hit: hit[0] if hit[0].islower() else REMOVED, text
        )

    def _within(self, label: str) -> str:
        if is_known(label):
            return label
        start = re.match(r"([^\W_]{2,})[\W_]+(?!left|right)\w{3}", label, re.IGNORECASE)
        if start and start[1].lower() in self._people and _may_name(start[1]):
            label = self._people[start[1].lower()] + label[start.end(1) :]
        names = (n for n in self._people if len(n) >= _SHORTEST_IN_A_LABEL and _may_name(n))
        return _pattern(frozenset(names)).sub(lambda hit: self._people.get(hit[0].lower(), "anon"), label)


def with_texts(data: Any, change: Callable[[str], str]) -> Any:
    """JSON data with each text changed. Keys and numbers stay."""
    if isinstance(data, Mapping):
        return {key: with_texts(value, change) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [with_texts(value, change) for value in data]
    return change(str(data)) if isinstance(data, str | Path) else data


def _may_name(text: str) -> bool:
    """`P01` and `walk_2` are ordinary as conditions, but not as a subject or a file."""
    numbered = WORD.search(text) and re.search(r"\d", text) and not _OURS.fullmatch(text)
    return bool(numbered) or not is_ordinary(text)


def _distinctive(text: str) -> Iterable[str]:
    words = [*WORD.findall(text), *re.findall(r"[A-Z][a-z]{3,}|\d{5,}", text)]
    return (word for word in words if (len(word) > 2 or not word.isascii()) and not is_ordinary(word))


@functools.lru_cache(maxsize=16)
def _pattern(names: frozenset[str]) -> re.Pattern[str]:
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(f"{_EDGE}(?:{longest_first or '(?!)'}){_EDGE}", re.IGNORECASE)
