"""Reads one person's inputs, for an analysis or an export. A bad input is set aside and the rest go on."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gaitplug import files, loading
from gaitplug.context import Context
from gaitplug.errors import InputError, OptionError, ProgramError
from gaitplug.loading import AnyPath, Recording
from gaitplug.manifest import Entry
from gaitplug.options import ANONYMISE
from gaitplug.trial import Trial

Input = AnyPath | Trial | Entry


class AllFailed(InputError):
    """Lists several failures, and adds nothing to them."""


class Intake:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.failures: list[InputError] = []
        self.warnings: list[str] = []

    def starting(self, file: Path | None) -> None:
        """Called before any work on a file, and with None after the last; a cohort's workers listen."""

    def _read(self, given: Sequence[Input]) -> list[tuple[Trial, Entry | None]]:
        """Each trial, with the row of a manifest that it came from."""
        found: list[tuple[Trial | Recording, Entry | None]] = []
        for item in given:
            with self._setting_aside():
                found += [(item, None)] if isinstance(item, Trial) else self._find(item)
        trials: dict[object, tuple[Trial, Entry | None]] = {}
        with self.context.progress("Reading", len(found)) as advance:
            for one, entry in found:
                with self._setting_aside():
                    if isinstance(one, Trial):
                        trials[id(one)] = loading.with_subject_options(one, self.context), None
                    else:  # a recording that is reached twice counts once
                        self.starting(one.path)
                        trial = loading.read(one, self._context_of(entry))
                        trials.setdefault((trial.sha256 or one.path, one.name), (trial, entry))
                advance(1)
        return list(trials.values())

    def _find(self, item: AnyPath | Entry) -> list[tuple[Recording, Entry | None]]:
        path, entry = (item.file, item) if isinstance(item, Entry) else (Path(item), None)
        self.starting(path)
        found, warnings = loading.of_best_kind(
            loading.find(path, self._context_of(entry)), path.name, self.context
        )
        if warnings and self.context[ANONYMISE]:
            warnings = [f"Only the {found[0].source.name} recordings in a folder were read, and no others."]
        self.warnings += warnings
        return [(recording, entry) for recording in found]

    def _context_of(self, entry: Entry | None) -> Context:
        return entry.within(self.context) if entry else self.context

    @contextmanager
    def _setting_aside(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.failures.append(error)

    def _all_failed(self, done: str) -> InputError:
        if len(self.failures) == 1:
            return self.failures[0]
        listed = "".join(f"\n  {failure}" for failure in self.failures)
        return AllFailed(f"{len(self.failures)} inputs", f"none could be {done}", listed)


def as_list(inputs: Input | Iterable[Input]) -> list[Input]:
    given: list[Input] = [inputs] if isinstance(inputs, str | os.PathLike | Trial | Entry) else list(inputs)
    if not given:
        raise OptionError("Give at least one recording.")
    return given


@contextmanager
def guarded(work: str, trial: Trial, *everyones: type[Exception]) -> Iterator[None]:
    """One trial that trips a stage must not stop the others, unless the error is of a kind named here."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (InputError, OptionError, *everyones)) or files.is_disk_full(error):
            raise
        raise ProgramError.of(trial.file or trial.name, f"{work} {trial.name}", error) from error
