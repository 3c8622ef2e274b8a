"""Names overlay videos and recognises them, so that none is left stale or taken for a recording."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

__all__ = ["remove_stale", "within"]

HEADER_BYTES = 4096
MAX_NAME = 60


def names(trials: Sequence[str], *, anonymise: bool) -> list[str]:
    """A file name for each trial, which differs from the others even where case is ignored."""
    if len(trials) == 1:
        return ["overlay.mp4"]
    found: dict[str, str] = {}
    for number, trial in enumerate(trials, 1):
        stem = ("" if anonymise else re.sub(r"[^\w-]+", "_", trial)[:MAX_NAME].strip("_")) or str(number)
        while stem.casefold() in found:
            stem += f"_{number}"
        found[stem.casefold()] = f"overlay_{stem}.mp4"
    return list(found.values())


def signature(name: str) -> str:
    """The title of the video track. It holds the file's name, so a copy that someone renamed is theirs."""
    return f"gaitplug {name}"


def is_overlay(path: Path) -> bool:
    if not path.match("overlay*.mp4") or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return signature(path.name).encode(errors="replace") in file.read(HEADER_BYTES)
    except OSError:
        return False


def within(folder: Path) -> list[Path]:
    """The overlay videos that gaitplug wrote in a folder."""
    return sorted(filter(is_overlay, folder.glob("overlay*.mp4")))


def remove_stale(folder: Path, fresh: Collection[str]) -> None:
    """Delete the overlay videos of an earlier run, which would contradict the new results."""
    kept = [folder / name for name in fresh]
    for path in within(folder):
        if not any(path.samefile(other) for other in kept):
            path.unlink()
