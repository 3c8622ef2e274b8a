"""How the command ends on files that are cut short or have bytes changed, and how soon.

`python -m benchmarks.damage [CASES [NAME...]]` damages each format, or the named ones, that many times; a
video a tenth as often. The cases run in one kept process. The slowest of each format then runs again as a
process of its own, start-up included. No keypoints are cached.
"""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest import mock

import numpy as np
from click.testing import CliRunner

from benchmarks.agreement import table
from benchmarks.damage_files import OUR_OWN, PUBLIC, Format
from gaitplug.cli import main
from gaitplug.system import isolation
from gaitplug_blazepose import weights

CASES, VIDEO_SHARE = 50, 0.1
LIMIT_S, PATIENCE_S = 10, 60
RESULT, REFUSAL = "result", "refusal"
# The host's words for a crash that it caught.
CATCH_ALLS = re.compile(r"Please report this|Traceback|failed \(")
_NUMBER = b"0123456789e"
_TEXT = b'0123456789.,;-eE\t\n "{}[]:nN\xff\x00'


def damaged(content: bytes, rng: np.random.Generator) -> bytes:
    if rng.random() < 0.3:
        return content[: rng.integers(len(content))]
    changed, is_text = bytearray(content), content[:200].isascii()
    reach = min(len(content), 3000) if rng.random() < 0.5 else len(content)  # headers decide the most
    places, values = np.arange(reach), _TEXT if is_text else bytes(range(256))
    digits = [match.start() for match in re.finditer(rb"\d", content[:reach])] if is_text else []
    if digits and rng.random() < 0.5:  # such a file still parses, and so gets further
        places, values = np.array(digits), _NUMBER
    for place in rng.choice(places, rng.choice([1, 3, 30])):
        changed[place] = rng.choice(list(values))
    return bytes(changed)


@contextlib.contextmanager
def damaging(folder: Path, kind: Format, seed: int) -> Iterator[None]:
    """Within this block, one of the format's files is damaged."""
    rng, matches = np.random.default_rng(seed), sorted(folder.glob(kind.file))
    file = matches[seed * 7 % len(matches)]
    content = file.read_bytes()
    file.write_bytes(damaged(content, rng))
    try:
        yield
    finally:
        file.write_bytes(content)


def run(folder: Path, command: str) -> str:
    """The command in this process. Returns RESULT, REFUSAL, or else what it printed."""
    with _afresh(folder), contextlib.chdir(folder):
        done = CliRunner().invoke(main, _arguments(command))
    crashed = not isinstance(done.exception, SystemExit | None)
    return f"raised {done.exception!r}" if crashed else _ending(folder, done.exit_code, done.stderr)


def _run_alone(folder: Path, command: str) -> str:
    with _afresh(folder):
        line = [sys.executable, "-m", "gaitplug", *_arguments(command)]
        done = subprocess.run(line, cwd=folder, capture_output=True, text=True, timeout=PATIENCE_S)
    return _ending(folder, done.returncode, done.stderr)


def _run_kept(folder: Path, command: str) -> str:
    from benchmarks import damage  # by its name, which `__main__` is not in the worker

    try:
        return isolation.call(damage.run, folder, command, timeout_s=PATIENCE_S)
    except isolation.WorkerLostError as error:
        return str(error)


def _arguments(command: str) -> list[str]:
    return [*command.split(), "-o", "out"]


@contextlib.contextmanager
def _afresh(folder: Path) -> Iterator[None]:
    for earlier in ("out", "cache"):
        shutil.rmtree(folder / earlier, ignore_errors=True)
    with mock.patch.dict(os.environ, GAITPLUG_CACHE=str(folder / "cache")):
        yield


def _ending(folder: Path, status: int, stderr: str) -> str:
    stderr += "".join(file.read_text(encoding="utf-8") for file in folder.glob("out/failures.csv"))
    if any(b"could not be drawn (" in page.read_bytes() for page in folder.glob("out/**/*.html")):
        return "a section of the report could not be drawn"
    if status == 0 and not CATCH_ALLS.search(stderr):
        return RESULT
    if status == 1 and not CATCH_ALLS.search(stderr) and re.search("^Error: ", stderr, re.MULTILINE):
        return REFUSAL
    return f"exit {status}: {stderr.strip()[-400:]}"


def _measure(kind: Format, cases: int) -> tuple[list[str], float]:
    """Each case's ending, and the seconds of the slowest."""
    endings, times_s = [], []
    with tempfile.TemporaryDirectory() as scratch:
        kind.write(folder := Path(scratch))
        if (sound := _run_kept(folder, kind.command)) != RESULT:
            raise RuntimeError(f"the sound {kind.name} gives no result: {sound}")
        for seed in range(cases):
            with damaging(folder, kind, seed):
                started_s = time.perf_counter()
                endings.append(_run_kept(folder, kind.command))
                times_s.append(time.perf_counter() - started_s)
        with damaging(folder, kind, slowest := int(np.argmax(times_s))):
            started_s = time.perf_counter()
            if (alone := _run_alone(folder, kind.command)) != endings[slowest]:
                endings[slowest] += f", but as a process of its own: {alone}"
            return endings, max(time.perf_counter() - started_s, times_s[slowest])


def report(cases: int = CASES, names: Sequence[str] = ()) -> str:
    rows, faults = [], []
    with mock.patch.dict(os.environ, GAITPLUG_MODELS=str(weights.folder())):
        for kind in (kind for kind in (*PUBLIC, *OUR_OWN) if not names or kind.name in names):
            endings, slowest_s = _measure(kind, max(1, round(cases * (VIDEO_SHARE if kind.is_video else 1))))
            others = {seed: ending for seed, ending in enumerate(endings) if ending not in (RESULT, REFUSAL)}
            faults += [f"{kind.name}, seed {seed}: {ending}" for seed, ending in others.items()]
            faults += [f"{kind.name} took over {LIMIT_S} s"] * (slowest_s > LIMIT_S)
            counts = Counter(endings)
            rows.append(
                [kind.name, len(endings), counts[RESULT], counts[REFUSAL], len(others), f"{slowest_s:.1f}"]
            )
    columns = ["Damaged file", "Cases", "Results", "Refusals", "Other endings", "Slowest, s"]
    return "\n\n".join([table(columns, rows), *(f"FAILED: {fault}" for fault in faults)])


if __name__ == "__main__":
    print(text := report(int(sys.argv[1]) if sys.argv[1:] else CASES, sys.argv[2:]))
    sys.exit("FAILED: " in text)
