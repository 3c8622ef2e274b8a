"""The errors that reach users as a message instead of a traceback."""

from pathlib import Path

__all__ = ["InputError", "OptionError"]

PROGRAM_FAULT = "gaitplug or one of its plugins met a fault of its own"


class InputError(Exception):
    """A `file` cannot be used. The user is shown the `cause` and the `remedy`, with no traceback."""

    def __init__(self, file: Path | str, cause: str, remedy: str) -> None:
        super().__init__(str(file), cause, remedy)
        self.file, self.cause, self.remedy = str(file), cause, remedy

    def __str__(self) -> str:
        return f"{self.file}: {self.cause.rstrip('.')}. {self.remedy}"


class ProgramError(InputError):
    """A fault in gaitplug or a plugin. Like a bad file it costs one recording, but it blames no file."""

    @classmethod
    def of(cls, file: Path | str, work: str, error: Exception) -> "ProgramError":
        cause = f"{PROGRAM_FAULT} while {work} ({type(error).__name__}: {error})"
        return cls(file, cause, "The file may well be sound. Please report this, with `gaitplug plugins`.")


class OptionError(ValueError):
    """An option is unknown or its value is impossible. The command line exits with 2."""
