"""What went wrong with one person's inputs. A bad one is set aside, and the rest go on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from gaitplug.errors import InputError, OptionError, ProgramError
from gaitplug.system import files
from gaitplug.trial import Trial


class AllFailed(InputError):
    """No input could be used. Its message lists the failure of each."""


@dataclass(frozen=True)
class Log:
    """The failures and warnings of one run."""

    failures: list[InputError] = field(default_factory=list)  # the inputs that were set aside
    warnings: list[str] = field(default_factory=list)  # about the run as a whole
    # Called before any work on a file, and with None after the last; a cohort's workers listen.
    starting: Callable[[Path | None], None] = lambda file: None

    @contextmanager
    def setting_aside(self) -> Iterator[None]:
        """An `InputError` within this block joins the failures."""
        try:
            yield
        except InputError as error:
            self.failures.append(error)

    def all_failed(self, done: str) -> InputError:
        """The error to raise when no input is left."""
        if len(self.failures) == 1:
            return self.failures[0]
        listed = "".join(f"\n  {failure}" for failure in self.failures)
        return AllFailed(f"{len(self.failures)} inputs", f"none could be {done}", listed)


@contextmanager
def guarded(work: str, trial: Trial, *everyones: type[Exception]) -> Iterator[None]:
    """One trial that trips a stage must not stop the others, unless the error is of a kind named here."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (InputError, OptionError, *everyones)) or files.is_disk_full(error):
            raise
        raise ProgramError.of(trial.file or trial.name, f"{work} {trial.name}", error) from error
