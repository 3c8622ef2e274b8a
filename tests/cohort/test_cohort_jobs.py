import socket
import threading
import time

import pytest

from gaitplug import cohort
from gaitplug.cohort import Entry, Workers
from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.system import isolation
from tests.cohort.recordings import describe, write


def results(entries, workers=None, **options):
    outcomes = cohort.each_trial(describe, entries, Context.create(**options), workers)
    return [
        (o.entry.file.stem, o.result.cause if isinstance(o.result, InputError) else o.result)
        for o in outcomes
    ]


def test_each_trial_has_its_own_persons_static_and_its_own_rows_options(tmp_path):
    named = write(tmp_path / "named.c3d", 0)
    entries = [
        Entry("A", "", write(tmp_path / "a1.c3d"), {"fps": 50.0, "condition": ("shod",)}),
        Entry("B", "", write(tmp_path / "b1.c3d")),
        Entry("A", "", write(tmp_path / "still.c3d", 0)),
        Entry("A", "", write(tmp_path / "a2.c3d"), {"static": named}),
    ]
    assert results(entries) == [
        ("a1", ("a1", "still", "shod", 50.0)),
        ("a2", ("a2", "named", None, None)),
        ("b1", ("b1", None, None, None)),
    ]


def test_a_condition_need_not_be_everyones(tmp_path):
    entries = [Entry(name, "", write(tmp_path / f"{name}.c3d")) for name in ("afo", "plain")]
    found = results(entries, condition=["braced=afo", "barefoot"])
    assert [result[2] for _, result in found] == ["braced", "barefoot"]


def test_a_crash_or_a_bug_costs_that_file_alone_and_a_chance_kill_costs_nothing(tmp_path):
    names = ("good", "once", "crash", "trip")
    entries = [Entry("A", "", write(tmp_path / f"{name}.c3d", 1.2 + n / 50)) for n, name in enumerate(names)]
    found = dict(results([*entries, Entry("A", "", tmp_path / "absent.c3d")]))
    assert [found["good"][0], found["once"][0]] == ["good", "once"]
    assert (found["crash"], found["absent"]) == ("its analysis crashed", "does not exist")
    assert "KeyError" in found["trip"]


def test_a_hang_costs_that_file_alone(tmp_path):
    entries = [
        Entry("A", "", write(tmp_path / f"{name}.c3d", mps)) for name, mps in (("hang", 1), ("good", 1.2))
    ]
    found = dict(results(entries, Workers(1, timeout_s=5)))
    assert (found["hang"], found["good"][0]) == ("its analysis did not finish in 5 s", "good")


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("gaitplug.cohort.workers.CONNECT_S", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        workers = Workers(cluster=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match="is no Dask scheduler"):
            list(workers.map(slice, [1], Context.create()))


def test_only_a_window_of_jobs_is_ever_started():
    taken = []
    items = (taken.append(number) or number for number in range(10_000))
    outputs = Workers(1).map(slice, items, Context.create())
    assert next(outputs).start == 0
    outputs.close()
    assert len(taken) <= 20


def test_an_interrupted_call_is_not_taken_for_a_crash():
    raised = []

    def wait():
        with pytest.raises(InterruptedError):
            isolation.call(time.sleep, 600, timeout_s=600)
        raised.append(True)

    thread = threading.Thread(target=wait, daemon=True)
    thread.start()
    while thread.is_alive():
        isolation.interrupt([thread.ident])
        thread.join(0.05)
    assert raised
