"""Runs functions on all cores or on a Dask cluster, each in a process that may hang or crash."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from gaitplug import extras
from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.system import isolation
from gaitplug.system.machine import usable_cores

T = TypeVar("T")
R = TypeVar("R")
Lost = dict[str, str]  # file -> what it did to a worker
Job = Callable[[T, Context, Lost], R]

TIMEOUT_S = 300.0  # the default of `Workers.timeout_s`
AHEAD_PER_WORKER = 16  # finished results wait for their turn, so this bounds memory
CONNECT_S = 10
FIRST_WORKER_S = 600  # a queueing system may take a while to start one

_current_file: list[str | None] = [None]  # in a worker: the file being worked on


class WorkerFailure(InputError):
    """A file was left out because it hung or crashed its worker. Another try may succeed."""


@dataclass(frozen=True)
class Workers:
    """Where jobs run: in processes on this computer, or on a cluster."""

    jobs: int | None = None  # by default, one for each core
    cluster: str | None = None  # a Dask scheduler's address
    timeout_s: float = TIMEOUT_S  # for one file, without a sign of progress

    def map(
        self, job: Job[T, R], items: Iterable[T], context: Context
    ) -> Iterator[R | isolation.WorkerLostError]:
        """`job(item, context, lost)` for each item, in order.

        A job that says `starting(file, lost)` before each file is run again without one that cost its worker.
        """
        options = {name: v.absolute() if isinstance(v, Path) else v for name, v in context.values.items()}
        attempt = partial(_attempt, job, options, self.timeout_s)
        pool = _cluster(self.cluster) if self.cluster else _threads(self.jobs or usable_cores())
        with pool as (executor, count):
            running: deque[Future[Any]] = deque()
            try:
                for item in items:
                    running.append(executor.submit(attempt, item))
                    if len(running) >= AHEAD_PER_WORKER * count:
                        yield running.popleft().result()
                while running:
                    yield running.popleft().result()
            finally:
                for future in running:
                    future.cancel()


def starting(file: Path | None, lost: Lost) -> None:
    """Blame this file if the worker is lost from here on, or refuse it if that has happened.

    With None, no file is to blame.
    """
    if file and (cause := lost.get(str(file))):
        raise lost_error(str(file), cause)
    _current_file[:] = [str(file) if file else None]
    isolation.working_on(_current_file[0])


def lost_error(file: str, cause: object) -> InputError:
    return WorkerFailure(
        file, f"its analysis {cause}", "Export it again, or try it alone with `gaitplug analyze`."
    )


def _attempt(job: Job[T, R], options: dict[str, Any], timeout_s: float, item: T) -> Any:
    lost: Lost = {}
    suspects: set[str | None] = set()  # one crash proves nothing: the system may have killed the worker
    while True:
        try:
            return isolation.call(_in_worker, job, item, options, lost, timeout_s=timeout_s)
        except isolation.WorkerLostError as error:
            if error.timed_out or error.culprit in suspects:
                if error.culprit is None or error.culprit in lost:
                    return error
                lost[error.culprit] = str(error)
            suspects.add(error.culprit)


def _in_worker(job: Job[T, R], item: T, options: dict[str, Any], lost: Lost) -> R:
    starting(None, lost)
    return job(item, Context.create(progress=_heartbeat, **options), lost)


@contextmanager
def _heartbeat(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A long video is no hang as long as it advances."""
    yield lambda steps: isolation.working_on(_current_file[0])


@contextmanager
def _threads(count: int) -> Iterator[tuple[Executor, int]]:
    """Each thread only waits for its worker process."""
    threads: list[int] = []
    with ThreadPoolExecutor(count, initializer=lambda: threads.append(threading.get_ident())) as executor:
        try:
            yield executor, count
        finally:
            isolation.interrupt(threads)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    distributed = extras.require("distributed>=2024.1", "cluster")
    try:
        client = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        remedy = "Start one with `dask scheduler`, and give the address that it prints."
        raise InputError(address, f"is no Dask scheduler that answers ({error})", remedy) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_S)
            yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 2)
        except (TimeoutError, CancelledError, ImportError, distributed.KilledWorker) as error:
            remedy = "Check that its workers run and have this gaitplug, then run the command again."
            raise InputError(address, f"the cluster did not finish ({error!r})", remedy) from error
