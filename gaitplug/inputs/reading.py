"""Reads one person's inputs: the one way in for an analysis, an export, a cohort and the review app."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gaitplug import tables
from gaitplug.context import Context
from gaitplug.errors import OptionError
from gaitplug.inputs import conditions, loading, manifest, statics
from gaitplug.inputs.loading import AnyPath, Recording
from gaitplug.inputs.log import Log
from gaitplug.inputs.manifest import Entry, one_visit
from gaitplug.options import ANONYMISE, CONDITION, STATIC
from gaitplug.system import files
from gaitplug.trial import Trial


@dataclass(frozen=True, eq=False)
class Loaded:
    """A trial that has been read, with where it came from."""

    trial: Trial  # as it was read
    context: Context  # with the options of its row
    recording: Recording | None = None  # None for a trial that was given in Python
    entry: Entry | None = None  # its row of a manifest


Input = AnyPath | Trial | Entry | Loaded  # what can be given to be analysed
Found = tuple[Recording, Entry | None]


def listed(inputs: Input | Iterable[Input], context: Context) -> tuple[list[Input], Context]:
    """The inputs, or the rows of the manifest that is the only one; and the options that hold for all."""
    given: list[Input] = (
        [inputs] if isinstance(inputs, str | os.PathLike | Trial | Entry | Loaded) else list(inputs)
    )
    if not given:
        raise OptionError("Give at least one recording.")
    if len(given) == 1 and isinstance(given[0], str | os.PathLike) and _is_manifest(Path(given[0]), context):
        visit = one_visit(Path(given[0]), context)
        given, context = list(visit.entries), visit.within(context)
    return given, manifest.with_anonymise(context, (item for item in given if isinstance(item, Entry)))


def _is_manifest(path: Path, context: Context) -> bool:
    suffix = path.suffix.lower()
    if suffix not in tables.SUFFIXES or not path.is_file() or loading.recognised(path, context):
        return False
    return suffix == ".csv" or tables.has_columns(path, ["file"])


def read_all(
    given: Sequence[Input],
    context: Context,
    log: Log,
    find: Callable[[Path, Context], list[Recording]] = loading.find,
    read: Callable[[Recording, Context], Trial] = loading.read,
) -> list[Loaded]:
    """Every trial of the inputs, in order. A recording that is reached twice counts once."""
    found: list[Loaded | Found] = []
    for item in given:
        with log.setting_aside():
            if isinstance(item, Trial):
                item = Loaded(loading.with_subject_options(item, context), context)
            found += [item] if isinstance(item, Loaded) else _found(item, context, log, find)
    loaded: dict[object, Loaded] = {}
    with context.progress("Reading", len(found)) as advance:
        for one in found:
            with log.setting_aside():
                if not isinstance(one, Loaded):
                    log.starting(one[0].path)
                    own = one[1].within(context) if one[1] else context
                    one = Loaded(read(one[0], own), own, *one)
                where = one.recording
                loaded.setdefault((one.trial.sha256 or where.path, where.name) if where else one, one)
            advance(1)
    return list(loaded.values())


def _found(
    item: AnyPath | Entry, context: Context, log: Log, find: Callable[[Path, Context], list[Recording]]
) -> list[Found]:
    path, entry = (item.file, item) if isinstance(item, Entry) else (Path(item), None)
    log.starting(path)
    found, warnings = loading.of_best_kind(
        find(path, entry.within(context) if entry else context), path.name, context
    )
    if warnings and context[ANONYMISE]:
        warnings = [f"Only the {found[0].source.name} recordings in a folder were read, and no others."]
    log.warnings.extend(warnings)
    return [(recording, entry) for recording in found]


def walks_of(loaded: Sequence[Loaded], context: Context, log: Log) -> dict[Loaded, Trial]:
    """Each trial that is not a static, with a name of its own, its condition and its static."""
    named = dict(zip(loaded, _uniquely_named([one.trial for one in loaded]), strict=True))
    trials = conditions.assign(named, context.all(CONDITION))
    trials |= {
        o: t.replace(condition=o.entry.condition) for o, t in trials.items() if o.entry and o.entry.condition
    }
    standing = [trial for trial in trials.values() if trial.is_static]
    asked = {one: one.context[STATIC] for one in trials if not one.trial.is_static}
    chosen = {}
    for path in filter(None, dict.fromkeys(asked.values())):
        log.starting(path)
        chosen[path] = statics.read_static(path, context)
    return {
        one: statics.with_static(
            trials[one], [chosen[path]] if path else statics.candidates(trials[one], standing)
        )
        for one, path in asked.items()
    }


def _uniquely_named(trials: Sequence[Trial]) -> list[Trial]:
    named: dict[str, Trial] = {}
    for trial in trials:
        name = files.unused(trial.name, named.__contains__)
        named[name] = trial if name == trial.name else trial.replace(name=name)
    return list(named.values())
