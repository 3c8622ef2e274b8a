"""One person's inputs, from paths to a result."""

import dataclasses
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from gaitplug import conditions, loading, pipeline, pooling, privacy
from gaitplug.analysis import Analysis, TrialAnalysis
from gaitplug.context import Context
from gaitplug.errors import InputError, OptionError
from gaitplug.formats import tables
from gaitplug.intake import Input as Input
from gaitplug.intake import Intake, as_list, guarded
from gaitplug.manifest import Entry, one_visit
from gaitplug.options import ANONYMISE, CONDITION, STATIC
from gaitplug.record import plain, record
from gaitplug.result import Result
from gaitplug.trial import Json, Trial

R = TypeVar("R")


def analyze(inputs: Input | Iterable[Input], **options: Any) -> Result:
    """Analyse one person's trials: paths, `Trial`s or a list of them. The options are the command line's.

    Raises `InputError` if no trial can be analysed.
    """
    return Session(Context.create(**options)).run(inputs)


class Session(Intake):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.warnings += [
            f"The plugin {name} was skipped: {why}" for name, why in context.host.broken.items()
        ]
        self._entries: dict[str, Entry | None] = {}  # by trial name
        self.anonymiser: privacy.Anonymiser | None = None

    def run(self, inputs: Input | Iterable[Input]) -> Result:
        analyses = self.measure(inputs)
        context = self._shown(self.context)
        is_one_person = pooling.only_subject(analyses) is not None
        findings = [self._indices(analysis, context, is_one_person) for analysis in analyses]
        data = record(analyses, findings, context, self.failures, self.warnings)
        result = Result(data, analyses[0], context)
        result.failures = self.failures
        if self.anonymiser:
            result.data, result.trial_names = self.anonymiser.record(data, self.failures), self.anonymiser.key
        return result

    def measure(self, inputs: Input | Iterable[Input]) -> list[Analysis]:
        """Everything up to the indices, for each condition."""
        analyses, warnings = pooling.pool(self.trials(inputs))
        self.warnings += warnings
        return analyses

    def trials(self, inputs: Input | Iterable[Input]) -> list[TrialAnalysis]:
        """Each walking trial through the pipeline, with its static."""
        analysed = [analysis for _, analysis in self.each(pipeline.run, inputs)]
        if not analysed:
            raise self._all_failed("analysed")
        return list(map(self.anonymiser.analysed, analysed)) if self.anonymiser else analysed

    def each(
        self, job: Callable[[Trial, Context], R], inputs: Input | Iterable[Input]
    ) -> list[tuple[Trial, R]]:
        """Each walking trial with what the job made of it. Those that it failed on join the `failures`."""
        walks = self.walks(inputs)
        self.warnings += pooling.doubts(walks, [walk for walk in walks if not self.entry_of(walk)])
        if self.context[ANONYMISE]:
            entries = [entry for entry in self._entries.values() if entry]
            self.anonymiser = privacy.Anonymiser(walks, self.context, entries)
        done = []
        with self.context.progress("Analysing", len(walks)) as advance:
            for trial in walks:
                with self._setting_aside():
                    self.starting(trial.file)
                    given = self.anonymiser.stripped(trial) if self.anonymiser else trial
                    context = self._shown(self._context_of(self.entry_of(trial)))
                    with guarded("analysing", given):
                        done.append((trial, job(given, context)))
                advance(1)
        self.starting(None)
        return done

    def entry_of(self, trial: Trial) -> Entry | None:
        """The row of a manifest that the trial came from."""
        return self._entries.get(trial.name)

    def walks(self, inputs: Input | Iterable[Input]) -> list[Trial]:
        """The trials that are not statics, each with the static that belongs to it."""
        given = self._from_manifest(as_list(inputs))
        self.context = privacy.asked(self.context, (item for item in given if isinstance(item, Entry)))
        read = self._read(given)
        trials = _uniquely_named([trial for trial, _ in read])
        self._entries = {trial.name: entry for trial, (_, entry) in zip(trials, read, strict=True)}
        trials = [self._of_its_row(trial) for trial in self.with_conditions(trials)]
        statics = [trial for trial in trials if trial.is_static]
        if len(statics) == len(trials):
            why = "it is a static, standing trial"
            remedy = "Give it with its walks: in a cohort, in their folder or their visit of the manifest."
            self.failures += [pipeline.no_walking(static, why, remedy) for static in statics]
        named = {
            trial: self._context_of(self.entry_of(trial))[STATIC] for trial in trials if not trial.is_static
        }
        chosen = {path: self._named_static(path) for path in dict.fromkeys(named.values()) if path}
        return [
            _with_static(trial, chosen[path] if path else _static_for(trial, statics))
            for trial, path in named.items()
        ]

    def with_conditions(self, trials: Sequence[Trial]) -> list[Trial]:
        return conditions.assign(trials, self.context.all(CONDITION))

    def _from_manifest(self, given: list[Input]) -> list[Input]:
        """The rows, if the only input is a table that no source takes for a recording."""
        if len(given) > 1 or isinstance(given[0], Trial | Entry):
            return given
        path = Path(given[0])
        suffix = path.suffix.lower()
        if suffix not in tables.SUFFIXES or not path.is_file() or loading.recognised(path, self.context):
            return given
        if suffix != ".csv" and not tables.has_columns(path, ["file"]):
            return given
        visit = one_visit(path, self.context)
        self.context = visit.within(self.context)
        return list(visit.entries)

    def _shown(self, context: Context) -> Context:
        """The options that stages, indices and the report get."""
        return privacy.without_record(context) if self.anonymiser else context

    def _of_its_row(self, trial: Trial) -> Trial:
        entry = self.entry_of(trial)
        return trial.replace(condition=entry.condition) if entry and entry.condition else trial

    def _named_static(self, path: Path) -> Trial:
        self.starting(path)
        values = {name: value for name, value in self.context.values.items() if name != "trial"}
        context = dataclasses.replace(self.context, values=values)
        trials = [loading.read(recording, context) for recording in loading.find(path, context)]
        if static := next((trial for trial in trials if trial.is_static), None):
            return static
        raise InputError(path, "is not a static trial, as the feet move", "Give --static the standing trial.")

    def _indices(self, analysis: Analysis, context: Context, is_one_person: bool) -> Json:
        indices, skipped = {}, {}
        for index in self.context.host.indices:
            try:
                if not is_one_person:
                    skipped[index.name] = "needs one person's trials, and these are several people's"
                elif reason := index.lacks(analysis, context):
                    skipped[index.name] = reason
                else:
                    indices[index.name] = plain(index.compute(analysis, context))
            except (InputError, OptionError):
                raise
            except Exception as error:  # noqa: BLE001 - a faulty index must not cost the report
                skipped[index.name] = f"failed ({type(error).__name__}: {error})"
                self.warnings.append(f"The index {index.name} {skipped[index.name]}.")
        return {"indices": indices, "skipped": skipped}


def _uniquely_named(trials: Sequence[Trial]) -> list[Trial]:
    seen: Counter[str] = Counter()
    named = []
    for trial in trials:
        seen[trial.name] += 1
        named.append(
            trial if seen[trial.name] == 1 else trial.replace(name=f"{trial.name} ({seen[trial.name]})")
        )
    return named


def _static_for(trial: Trial, statics: Sequence[Trial]) -> Trial | None:
    """Among the statics that could be this person's, the one whose path is most like the walk's."""

    def likeness(static: Trial) -> tuple[bool, int]:
        paths = [str((t.file or Path()).parent / t.name) for t in (trial, static)]
        return static.subject.id == trial.subject.id, len(os.path.commonprefix(paths))  # noqa: RUF071

    ids = {None, trial.subject.id}
    fitting = [
        s for s in statics if s.space == trial.space and (trial.subject.id is None or s.subject.id in ids)
    ]
    return trial.static or max(fitting, key=likeness, default=None)


def _with_static(trial: Trial, static: Trial | None) -> Trial:
    if static is None:
        return trial
    subject = pooling.merged_subject([trial.subject, static.subject])
    return trial.replace(static=static, subject=subject).noting(
        "inferred", f"The static trial is {static.name}."
    )
