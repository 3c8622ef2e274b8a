"""A visit as it is kept: a folder of the workspace, described by its visit.json.

That holds `version`, `inputs` and the `options` of `analyze`. Beside it lie `recordings/` (copies of what was
dropped in, with their corrections), `floor.json` and `results/`. The workspace is closed to other users, and
also holds `heel-labels/`, `running/` (the running app's address) and `scratch/`.
"""

import json
import os
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from gaitplug.context import Context, Progress, silent
from gaitplug.errors import InputError, OptionError
from gaitplug.host import Host
from gaitplug.options import RECORD
from gaitplug.system import files
from gaitplug.trial import Json

VERSION = 1
FILE, UPLOADS = "visit.json", "recordings"
OF_RECORD = tuple(option.name for option in RECORD)
# None of these names a file, so no option can reach beyond the app's folders.
OPTIONS = ("protocol", "height", "age", "fps", *OF_RECORD)


@dataclass(frozen=True)
class Visit:
    folder: Path
    options: Json
    inputs: tuple[str, ...] = ()  # relative to the folder, or absolute; none until the uploads are complete

    @classmethod
    def read(cls, folder: Path, host: Host) -> Self:
        path = folder / FILE
        try:
            stored = json.loads(files.decoded(path.read_bytes()))
            if stored["version"] != VERSION:
                raise InputError(path, f"has version {stored['version']}", "Upgrade gaitplug.")
            return cls(folder, parsed(stored["options"], host), tuple(map(str, stored["inputs"])))
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(path, f"is damaged ({error})", "Delete the visit, and add it again.") from error

    def write(self) -> None:
        text = json.dumps({"version": VERSION, "inputs": self.inputs, "options": self.options}, indent=1)
        with files.staged(self.folder) as scratch:
            (scratch / FILE).write_text(text + "\n", encoding="utf-8")

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def paths(self) -> list[Path]:
        return [self.folder / name for name in self.inputs]

    @property
    def floor(self) -> Path:
        return self.folder / "floor.json"

    @property
    def result(self) -> Path:
        return self.folder / "results" / "result.json"

    def context(self, host: Host, progress: Progress = silent) -> Context:
        return Context.create(host, progress, **self._all_options())

    def command(self) -> str:
        """The command line that gives the same numbers."""
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in self._all_options().items()]
        words = ["gaitplug", "analyze", *map(str, self.paths), *flags]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def _all_options(self) -> Json:
        return self.options | ({"floor": self.floor} if self.floor.exists() else {})


def parsed(typed: Mapping[str, Any], host: Host) -> Json:
    """The options that were filled in, or `OptionError`."""
    if unknown := sorted(typed.keys() - set(OPTIONS)):
        raise OptionError(f"The app takes no option {', '.join(unknown)}.")
    given: Json = {name: value.strip() if isinstance(value, str) else value for name, value in typed.items()}
    options = dict(Context.create(host, **{name: v for name, v in given.items() if v != ""}).values)
    if "protocol" in options:
        host.protocols[options["protocol"]]
    return options
