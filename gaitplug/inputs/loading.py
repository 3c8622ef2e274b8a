"""From paths to trials: finds the source that recognises each path, and reads it."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from gaitplug.context import Context
from gaitplug.errors import InputError, OptionError, ProgramError
from gaitplug.inputs import corrections_file
from gaitplug.options import AGE, FPS, HEIGHT, MASS, PERSON, SOURCE, TRIAL
from gaitplug.providers import PoseSource
from gaitplug.system import files
from gaitplug.trial import Json, Trial

AnyPath = str | PathLike[str]
MAX_FOLDER_DEPTH = 6  # how deep a folder is searched for recordings
MAX_DISAGREEMENT = 0.1  # between a height or mass as typed and as the file has it


@dataclass(frozen=True)
class Recording:
    """A trial that has been found but not yet read."""

    source: PoseSource  # the source that recognised it
    path: Path  # its file or folder
    name: str  # its name among the trials there


def load(path: AnyPath, **options: Any) -> Trial:
    """Read one trial. The options are the command line's; a path with several trials needs `trial=`."""
    context = Context.create(**options)
    found = find(Path(path), context)
    if len(found) > 1:
        names = ", ".join(recording.name for recording in found)
        raise InputError(Path(path), f"holds {len(found)} trials: {names}", "Choose one with trial=.")
    return read(found[0], context)


def load_all(path: AnyPath, **options: Any) -> list[Trial]:
    """Read every trial in a file or folder."""
    context = Context.create(**options)
    return [read(recording, context) for recording in find(Path(path), context)]


def find(path: Path, context: Context) -> list[Recording]:
    """The trials in a file or folder, narrowed by the `trial` option."""
    found = find_all(path, context)
    if (wanted := context[TRIAL]) is None:
        return found
    if chosen := [
        recording for recording in found if wanted in (recording.name, files.printable(recording.name))
    ]:
        return chosen
    raise InputError(path, f"has no trial {wanted!r}", f"Choose one of {', '.join(r.name for r in found)}.")


def find_all(path: Path, context: Context) -> list[Recording]:
    name = context[SOURCE]
    sources = _sources(context)
    try:
        _check_readable(path)
        claims = list(_claims(path, sources, MAX_FOLDER_DEPTH))
        if not claims and name and path.is_file():
            claims = [(sources[0], path)]
        found = [Recording(s, p, trial) for s, p in claims for trial in s.trials(p, context)]
    except OSError as error:
        raise _unreadable(path, error) from error
    if not found:
        lacks = "holds no recording" if path.is_dir() else "is in no format"
        cause = f"{lacks} that gaitplug reads"
        raise InputError(path, cause, f"The sources tried were {', '.join(s.name for s in sources)}.")
    return found


def read(recording: Recording, context: Context) -> Trial:
    """The trial, with the corrections that lie beside it."""
    trial = read_uncorrected(recording, context)
    return with_corrections(trial, corrections_file.load(trial), recording, context)


def with_corrections(trial: Trial, corrected: Json, recording: Recording, context: Context) -> Trial:
    """The trial with corrections attached for the pipeline. It is read again for another person."""
    if not corrected:
        return trial
    read_as, made_for = trial.details.person, corrected.get("person")
    if context[PERSON] not in (None, made_for or 0):
        return trial.noting(
            "warning", "The corrections beside the recording are for another person, and were not applied."
        )
    if made_for not in (None, read_as):
        trial = read_uncorrected(recording, context.with_values({PERSON.name: made_for}))
    notes = [] if made_for is None else [f"Person {made_for} was chosen."]
    return trial.with_details(corrections=corrected).noting("corrected", *notes)


def read_uncorrected(recording: Recording, context: Context) -> Trial:
    """The trial as its source gives it, without any saved corrections."""
    source, path = recording.source, recording.path
    try:
        trial = source.read(path, recording.name, context)
        sha256 = trial.sha256 or (files.sha256_of(path) if path.is_file() else "")
    except (InputError, OptionError):
        raise
    except OSError as error:
        if files.is_disk_full(error):
            raise
        raise _unreadable(path, error) from error
    except Exception as error:  # one file that trips a reader must not stop the others
        raise ProgramError.of(path, f"reading it as {source.name}", error) from error
    trial = trial.replace(
        name=files.printable(trial.name),
        source=trial.source or source.name,
        file=trial.file or path,
        sha256=sha256,
    )
    if trial.space == "lab" and (system := trial.details.system or getattr(source, "system", None)):
        trial = trial.with_details(system=system)
    has_clock = trial.space == "lab" or trial.details.marker_set is not None
    if (fps := context[FPS]) and has_clock and abs(trial.rate_hz / fps - 1) > 0.02:
        trial = trial.noting(
            "warning", f"--fps was not used, as the file has its own clock of {trial.rate_hz:.4g} Hz."
        )
    elif fps and trial.space == "image":
        trial = trial.with_details(rate_stated=True)
    return with_subject_options(trial, context)


def with_subject_options(trial: Trial, context: Context) -> Trial:
    """What the user says about the person wins. What it contradicts is kept, to be checked."""
    subject = dataclasses.replace(
        trial.subject,
        height_m=context[HEIGHT] or trial.subject.height_m,
        mass_kg=context[MASS] or trial.subject.mass_kg,
        age_years=context[AGE] or trial.subject.age_years,
    )
    facts = {
        "file_height_m": (subject.height_m, trial.subject.height_m),
        "file_mass_kg": (subject.mass_kg, trial.subject.mass_kg),
    }
    contradicted = {
        name: stated
        for name, (given, stated) in facts.items()
        if given and stated and abs(given / stated - 1) > MAX_DISAGREEMENT
    }
    return trial.replace(subject=subject).with_details(**contradicted)


def recognised(folder: Path, context: Context) -> list[tuple[PoseSource, Path]]:
    """Each file or folder within that a source takes for its own, without listing its trials."""
    try:
        _check_readable(folder)
        return list(_claims(folder, _sources(context), MAX_FOLDER_DEPTH))
    except OSError as error:
        raise _unreadable(folder, error) from error


def of_best_kind(
    found: Sequence[Recording], folder: str, context: Context
) -> tuple[list[Recording], list[str]]:
    """Labs keep video beside the C3D of a walk, so a folder gives only its best kind; and a warning of it."""
    present = {recording.source.name for recording in found}
    best = next(source.name for source in context.host.sources if source.name in present)
    others = ", ".join(dict.fromkeys(r.path.name for r in found if r.source.name != best))
    warnings = [f"Only the {best} recordings in {folder} were read, and not {others}."] if others else []
    return [recording for recording in found if recording.source.name == best], warnings


def _sources(context: Context) -> list[PoseSource]:
    return [context.host.sources[name]] if (name := context[SOURCE]) else list(context.host.sources)


def _claims(path: Path, sources: list[PoseSource], depth: int) -> Iterator[tuple[PoseSource, Path]]:
    if source := next((source for source in sources if source.recognises(path)), None):
        if depth == MAX_FOLDER_DEPTH or not source.only_by_name(path):
            yield source, path
    elif path.is_dir() and depth:
        for child in files.visible(path):
            if child.is_file() or child.is_dir():
                yield from _claims(child, sources, depth - 1)


def _check_readable(path: Path) -> None:
    if not path.exists():
        raise InputError(path, "does not exist", "Check the path.")
    if not path.is_dir() and path.stat().st_size == 0:
        raise InputError(path, "is empty", "Copy or export it again.")


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(
        error.filename or path, f"cannot be read ({error.strerror or error})", "Check its permissions."
    )
