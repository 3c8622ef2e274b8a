"""One person's inputs, from paths to a result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gaitplug import pipeline
from gaitplug.analysis import Analysis, TrialAnalysis
from gaitplug.context import Context
from gaitplug.errors import InputError, OptionError
from gaitplug.inputs import reading
from gaitplug.inputs.log import Log, guarded
from gaitplug.inputs.reading import Input, Loaded
from gaitplug.notes import INDICES
from gaitplug.options import ANONYMISE
from gaitplug.pipeline.refusals import no_walking
from gaitplug.privacy.results import without_record
from gaitplug.privacy.trials import Anonymiser
from gaitplug.record import plain, record
from gaitplug.session import pooling
from gaitplug.session.result import Result
from gaitplug.trial import Json, Trial

R = TypeVar("R")
Job = Callable[[Trial, Context], R]


def analyze(inputs: Input | Iterable[Input], **options: Any) -> Result:
    """Analyse one person's trials: paths, `Trial`s or a list of them. The options are the command line's.

    Raises `InputError` if no trial can be analysed.
    """
    return Session(Context.create(**options)).run(inputs)


@dataclass(frozen=True)
class _Person:
    walks: dict[Loaded, Trial]
    context: Context
    anonymiser: Anonymiser | None

    def shown(self, context: Context) -> Context:
        """The options that stages, indices and the report get."""
        return without_record(context) if self.anonymiser else context


@dataclass(frozen=True)
class Session:
    """Analyses one person's inputs. Those that cannot be used are listed in its `log`."""

    context: Context  # the options of the run
    log: Log = field(default_factory=Log)  # collects its failures and warnings
    # Picks the trials to analyse from those read, and gives each its static and condition.
    walks_of: Callable[[Sequence[Loaded], Context, Log], dict[Loaded, Trial]] = reading.walks_of
    # Gives the function that analyses a trial; by default `pipeline.run`.
    job_for: Callable[[Loaded], Job[TrialAnalysis]] = lambda walk: pipeline.run

    def run(self, inputs: Input | Iterable[Input]) -> Result:
        """The result, with every index that applies."""
        self.log.warnings[:0] = [
            f"The plugin {name} was skipped: {why}" for name, why in self.context.host.broken.items()
        ]
        person = self._read(inputs)
        analyses, context = self._pooled(person), person.shown(person.context)
        subject = pooling.only_subject(analyses)
        findings = [_indices(analysis, context, subject is not None, self.log) for analysis in analyses]
        data = record(analyses, findings, subject, context, self.log)
        result = Result(data, analyses[0], context)
        result.failures = self.log.failures
        if anonymiser := person.anonymiser:
            result.data, result.trial_names = anonymiser.record(data, self.log.failures), anonymiser.key
        return result

    def measure(self, inputs: Input | Iterable[Input]) -> list[Analysis]:
        """Everything up to the indices, for each condition."""
        return self._pooled(self._read(inputs))

    def each(self, job: Job[R], inputs: Input | Iterable[Input]) -> dict[Loaded, R]:
        """What the job makes of each trial that is not a static."""
        return self._each(lambda walk: job, self._read(inputs))

    def _read(self, inputs: Input | Iterable[Input]) -> _Person:
        given, context = reading.listed(inputs, self.context)
        loaded = reading.read_all(given, context, self.log)
        if not (walks := self.walks_of(loaded, context, self.log)):
            remedy = "Give it with its walks: in a cohort, in their folder or their visit of the manifest."
            self.log.failures.extend(
                no_walking(one.trial, "it is a static, standing trial", remedy) for one in loaded
            )
        walks, copied = pooling.without_copies(walks)
        trials, entries = list(walks.values()), [one.entry for one in loaded if one.entry]
        self.log.warnings.extend(
            copied + pooling.folder_warning([walks[one] for one in walks if not one.entry])
        )
        return _Person(walks, context, Anonymiser(trials, context, entries) if context[ANONYMISE] else None)

    def _each(self, job_for: Callable[[Loaded], Job[R]], person: _Person) -> dict[Loaded, R]:
        done = {}
        with person.context.progress("Analysing", len(person.walks)) as advance:
            for one, trial in person.walks.items():
                with self.log.setting_aside():
                    self.log.starting(trial.file)
                    given = person.anonymiser.stripped(trial) if person.anonymiser else trial
                    with guarded("analysing", given):
                        done[one] = job_for(one)(given, person.shown(one.context))
                advance(1)
        self.log.starting(None)
        return done

    def _pooled(self, person: _Person) -> list[Analysis]:
        if not (trials := list(self._each(self.job_for, person).values())):
            raise self.log.all_failed("analysed")
        analyses, warnings = pooling.pool(
            list(map(person.anonymiser.analysed, trials)) if person.anonymiser else trials
        )
        self.log.warnings.extend(warnings)
        return analyses


def _indices(analysis: Analysis, context: Context, is_one_person: bool, log: Log) -> Json:
    indices, skipped = {}, {}
    for index in context.host.indices:
        try:
            if not is_one_person:
                skipped[index.name] = "needs one person's trials, and these are several people's"
            elif reason := analysis.withheld(INDICES) or index.lacks(analysis, context):
                skipped[index.name] = reason
            else:
                indices[index.name] = plain(index.compute(analysis, context))
        except (InputError, OptionError):
            raise
        except Exception as error:  # noqa: BLE001 - a faulty index must not cost the report
            skipped[index.name] = f"failed ({type(error).__name__}: {error})"
            log.warnings.append(f"The index {index.name} {skipped[index.name]}.")
    return {"indices": indices, "skipped": skipped}
