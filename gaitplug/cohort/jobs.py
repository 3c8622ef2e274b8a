"""A job for each trial or visit of a cohort. A visit stays in one worker, so that each file is read once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from gaitplug.cohort import people
from gaitplug.cohort.workers import Lost, Workers, lost_error, starting
from gaitplug.context import Context
from gaitplug.errors import InputError, OptionError, ProgramError
from gaitplug.inputs import conditions
from gaitplug.inputs.log import Log
from gaitplug.inputs.manifest import Entry, Visit, visits
from gaitplug.inputs.reading import Loaded, walks_of
from gaitplug.options import CONDITION
from gaitplug.session import Session
from gaitplug.system.isolation import WorkerLostError
from gaitplug.trial import Trial

R = TypeVar("R")


@dataclass(frozen=True)
class Outcome(Generic[R]):
    """What a job made of one `entry`. Its `result` is an `InputError` if it failed."""

    entry: Entry
    result: R | InputError


def each_trial(
    job: Callable[[Trial, Context], R],
    entries: Sequence[Entry],
    context: Context,
    workers: Workers | None = None,
) -> Iterator[Outcome[R]]:
    """`job(trial, context)` for each trial that is not a static, visit by visit, in a fixed order.

    The trial has its static and condition, and the context its row's options; `pipeline.run` is such a job.
    The job must be picklable (a module's function, or a `partial` of one), and should return little.
    """
    for visit, outcomes in each_visit(partial(_trials, job), entries, context, workers):
        yield from (
            [Outcome(_blamed(visit, outcomes), outcomes)] if isinstance(outcomes, InputError) else outcomes
        )


def each_visit(
    job: Callable[[Session, Visit], R],
    entries: Sequence[Entry],
    context: Context,
    workers: Workers | None = None,
) -> Iterator[tuple[Visit, R | InputError]]:
    """`job(session, visit)` for each visit, in order. It may call `session.measure(visit.entries)`."""
    return each_visit_with(lambda visit: job, entries, context, workers)


def each_visit_with(
    job_for: Callable[[Visit], Callable[[Session, Visit], R]],
    entries: Sequence[Entry],
    context: Context,
    workers: Workers | None = None,
) -> Iterator[tuple[Visit, R | InputError]]:
    """As `each_visit`, with a job made here for each, so that no worker is sent the whole cohort's facts."""
    grouped = visits(entries)
    with context.progress("Analysing", len(entries)) as advance:
        results = (workers or Workers()).map(_visit, ((job_for(visit), visit) for visit in grouped), context)
        for visit, result in zip(grouped, results, strict=True):
            advance(len(visit.entries))
            yield visit, lost_error(visit.label, result) if isinstance(result, WorkerLostError) else result


def _walks_of(loaded: Sequence[Loaded], context: Context, log: Log) -> dict[Loaded, Trial]:
    """A folder may turn out to be several people's, and not everyone walked under every condition."""
    seen = [
        people.Identity(o.entry.file, o.trial.name, *people.stated(o.trial))
        for o in loaded
        if o.entry and o.entry.presumed
    ]
    if reason := people.difference(seen):
        raise people.SeveralPeople(seen[0].path.parent, f"its recordings {reason}", people.REMEDY)
    rules = tuple(rule for rule in context.all(CONDITION) if _fits(rule, loaded))
    return walks_of(loaded, context.with_values({CONDITION.name: rules}), log)


def _fits(rule: str, loaded: Sequence[Loaded]) -> bool:
    try:
        conditions.assign({one: one.trial for one in loaded}, [rule])
    except OptionError:
        return False
    return True


def _visit(item: tuple[Callable[[Session, Visit], R], Visit], context: Context, lost: Lost) -> R | InputError:
    job, visit = item
    known = {str(entry.file): entry.fault for entry in visit.entries if entry.fault}
    log = Log(starting=partial(starting, lost=known | lost))
    try:
        return job(Session(visit.within(context), log, _walks_of), visit)
    except InputError as error:
        return error
    except OptionError as error:
        return InputError(visit.label, str(error), "Correct the option.")
    except OSError:  # a full disk is everyone's
        raise
    except Exception as error:  # noqa: BLE001 - one visit that trips the job must not stop the others
        return ProgramError.of(visit.label, "analysing the visit", error)


def _trials(job: Callable[[Trial, Context], R], session: Session, visit: Visit) -> list[Outcome[R]]:
    done = session.each(job, visit.entries)
    outcomes = [Outcome(one.entry or visit.entries[0], result) for one, result in done.items()]
    return outcomes + [Outcome(_blamed(visit, error), error) for error in session.log.failures]


def _blamed(visit: Visit, error: InputError) -> Entry:
    return next((e for e in visit.entries if Path(error.file).is_relative_to(e.file)), visit.entries[0])
