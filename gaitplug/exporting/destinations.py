"""Where exports go, and what they may replace there."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gaitplug.errors import InputError
from gaitplug.exporting.formats import distinct
from gaitplug.inputs.loading import MAX_FOLDER_DEPTH
from gaitplug.system import files

ELSEWHERE = "Choose another place with -o."
FOLDER_ENDING = "_json"  # Pose2Sim finds its cameras by it
_UNSAFE = re.compile(r'[\x00-\x1f\ud800-\udfff<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", re.IGNORECASE)
_LONGEST_NAME = 60  # characters, of up to four bytes each


def file_names(trial_names: Sequence[str], suffix: str) -> list[str]:
    """Names that are safe and distinct on every system. A trial's name may come from inside a file."""
    stems = (_UNSAFE.sub("_", name)[-_LONGEST_NAME:].strip(". ") or "trial" for name in trial_names)
    return [stem + (suffix or FOLDER_ENDING) for stem in distinct(_WINDOWS_DEVICE.sub("_", s) for s in stems)]


class Inputs:
    """Knows inputs by the file itself, so that no link, letter case or other spelling hides one."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths

    def refuse(self, *paths: Path) -> None:
        for path in paths:
            if (identity := _identity(path)) and identity in self._identities:
                raise InputError(path, "is one of the inputs, which are never overwritten", ELSEWHERE)

    @functools.cached_property
    def _identities(self) -> set[tuple[int, int] | None]:
        return {_identity(file) for path in set(self._paths) for file in _files(path, MAX_FOLDER_DEPTH + 1)}


def move_folder(fresh: Path, folder: Path, inputs: Inputs, owns: Callable[[Path], bool]) -> None:
    """Put a folder's new files in place of an earlier export's, and leave all others."""
    if not folder.exists():
        fresh.rename(folder)
        return
    if not folder.is_dir():
        raise InputError(folder, "is a file, and this export is a folder", ELSEWHERE)
    new = {file.name: file for file in fresh.iterdir()}
    suffixes = {file.suffix.lower() for file in new.values()}
    alike = [file for file in files.visible(folder) if file.suffix.lower() in suffixes]
    inputs.refuse(*alike)
    if foreign := next((file for file in alike if not owns(file)), None):
        raise InputError(folder, f"holds {foreign.name}, which gaitplug did not write", ELSEWHERE)
    for name, file in new.items():
        file.replace(folder / name)
    for file in alike:
        if file.name not in new:
            file.unlink()
    fresh.rmdir()


def _identity(path: Path) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None


def _files(path: Path, depth: int) -> Iterator[Path]:
    with contextlib.suppress(OSError):
        if not path.is_dir():
            yield path
        elif depth:
            for child in files.visible(path):
                yield from _files(child, depth - 1)
