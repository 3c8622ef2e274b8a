"""Trials a second of `gaitplug batch`, and whether every way of running it gives the same tables.

`python -m benchmarks.batch [TRIALS]` copies the walks and statics of Schreiber and Moissenet (2019) into a
cohort, damages one trial in 25, and runs the whole command with `--no-report`. It needs the extra `cluster`.
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from benchmarks.agreement import table
from benchmarks.datasets import DATA
from gaitplug.system.files import sha256_of
from gaitplug_batch.tables import NAMES

Person = tuple[Path | None, Sequence[Path]]  # a static and walks
TRIALS_PER_PERSON = 5
PATIENCE_S = 1800
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def write_cohort(
    folder: Path,
    people: Sequence[Person],
    trials: int,
    damaged_every: int = 25,
    each: int = TRIALS_PER_PERSON,
) -> int:
    """A folder for each subject, with a static and `each` walks. Returns the number of damaged walks."""
    rng = np.random.default_rng(0)
    damages = [
        lambda content: content[: len(content) // 2],
        lambda content: b"",
        lambda content: rng.bytes(len(content)),
        lambda content: content[:516] + rng.bytes(2000) + content[2516:],  # the parameters
    ]
    for number in range(trials):
        subject, walk = divmod(number, each)
        (static, walks), own = people[subject % len(people)], folder / f"P{subject:04}"
        own.mkdir(parents=True, exist_ok=True)
        if static and not walk:
            shutil.copyfile(static, own / "static.c3d")
        content = walks[walk % len(walks)].read_bytes()
        if (number + 1) % damaged_every == 0:
            content = damages[number // damaged_every % len(damages)](content)
        (own / f"walk{walk}.c3d").write_bytes(content)
    return trials // damaged_every


def start(cohort: Path, output: Path, *flags: str, cores: int | None = None) -> subprocess.Popen[str]:
    def confine() -> None:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    return subprocess.Popen(
        [sys.executable, "-m", "gaitplug", "batch", str(cohort), "-o", str(output), "--no-report", *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=confine if cores and sys.platform == "linux" else None,
    )


def finish(batch: subprocess.Popen[str]) -> str:
    try:
        printed = batch.communicate(timeout=PATIENCE_S)[0]
    finally:
        batch.kill()
    if batch.returncode:
        raise RuntimeError(printed)
    return printed


def tables_of(output: Path) -> dict[str, str]:
    return {name: sha256_of(output / name) for name in NAMES}


def killed_and_resumed(cohort: Path, output: Path) -> str:
    """What the second run printed."""
    with start(cohort, output, "--jobs", "2") as batch:
        _strike_midway(batch, batch, cohort, output)
    return finish(start(cohort, output, "--jobs", "2"))


def on_a_failing_cluster(cohort: Path, output: Path) -> str:
    with _cluster() as (address, workers), start(cohort, output, "--cluster", address) as batch:
        _strike_midway(workers[0], batch, cohort, output)
        return finish(batch)


def _strike_midway(
    victim: subprocess.Popen, batch: subprocess.Popen[str], cohort: Path, output: Path
) -> None:
    subjects = len(list(cohort.iterdir()))

    def done() -> int:
        return len(list(output.glob("subjects/*/result.json")))

    _wait_for(lambda: done() >= 0.4 * subjects or batch.poll() is not None)
    victim.kill()
    if not 0 < done() < subjects:
        raise RuntimeError(f"the kill came at {done()} of {subjects} subjects, not midway: {finish(batch)}")


@contextmanager
def _cluster() -> Iterator[tuple[str, list[subprocess.Popen]]]:
    from distributed import Client

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def dask(*arguments: str) -> subprocess.Popen:
            command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        file = folder / "scheduler.json"
        dask("scheduler", "--port", "0", "--scheduler-file", str(file))
        _wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"), 120)
        address = json.loads(file.read_text())["address"]
        flags = ["--nthreads", "1", "--no-nanny", "--local-directory", str(folder)]
        workers = [dask("worker", address, *flags) for _ in range(2)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def _wait_for(condition: Callable[[], bool], patience_s: float = PATIENCE_S) -> None:
    end_s = time.monotonic() + patience_s
    while not condition():
        if time.monotonic() > end_s:
            raise TimeoutError
        time.sleep(0.02)


def schreiber() -> list[Person]:
    statics = sorted((DATA / "c3d" / "schreiber2019").glob("*_ST.c3d"))
    return [(static, sorted(static.parent.glob(static.name.replace("_ST", "_C*")))) for static in statics]


def rates(trials: int = 200) -> str:
    """For sound walks of two kinds, with the start of the processes counted in."""
    children = sorted((DATA / "c3d" / "pig-norm-children").glob("*.c3d"))
    kinds: dict[str, Sequence[Person]] = {
        "Schreiber, with a static": schreiber(),
        "Plug-in Gait with outputs, plates and EMG": [(None, [walk]) for walk in children],
    }
    rows = []
    for (kind, people), each in itertools.product(kinds.items(), (TRIALS_PER_PERSON, 1)):
        with tempfile.TemporaryDirectory() as scratch:
            cohort, found = Path(scratch, "cohort"), []
            write_cohort(cohort, people, trials, trials + 1, each)
            for cores in (1, 2):
                started_s = time.perf_counter()
                finish(start(cohort, Path(scratch, str(cores)), cores=cores))
                found.append(trials / (time.perf_counter() - started_s))
        rows.append([kind, each, f"{found[0]:.1f}", f"{found[1]:.1f}", f"{found[1] / found[0]:.2f}"])
    return table([f"Trials a second, of {trials}", "Walks a person", "One core", "Two cores", "Ratio"], rows)


def report(trials: int = 1000) -> str:
    ways: dict[str, Callable[[Path, Path], str]] = {
        "One core": lambda cohort, output: finish(start(cohort, output, cores=1)),
        "Two cores": lambda cohort, output: finish(start(cohort, output, cores=2)),
        "Again, nothing changed": lambda cohort, output: finish(start(cohort, output, cores=2)),
        "Killed and resumed": killed_and_resumed,
        "Dask, losing one of two workers": on_a_failing_cluster,
    }
    rows, first = [], None
    with tempfile.TemporaryDirectory() as scratch:
        cohort, output = Path(scratch, "cohort"), Path(scratch, "output")
        damaged = write_cohort(cohort, schreiber(), trials)
        for name, way in ways.items():
            if not name.startswith("Again"):
                shutil.rmtree(output, ignore_errors=True)
            started_s = time.perf_counter()
            way(cohort, output)
            wall_s = time.perf_counter() - started_s
            first = first or tables_of(output)
            failures = len((output / "failures.csv").read_text(encoding="utf-8").splitlines()) - 1
            same = "yes" if tables_of(output) == first else "NO"
            rows.append([name, f"{wall_s:.1f}", f"{trials / wall_s:.1f}", f"{failures} of {damaged}", same])
    return table(
        [f"{trials} walks", "Seconds", "Trials a second", "Damaged ones reported", "Same tables"], rows
    )


if __name__ == "__main__":
    print(text := report(*map(int, sys.argv[1:])))
    sys.exit("| NO |" in text)
