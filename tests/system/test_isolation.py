import os
import re
import subprocess
import sys

import pytest

from gaitplug.system import isolation


def worker_id():
    return isolation.call(os.getpid, timeout_s=30)


def test_one_worker_serves_many_calls_and_survives_errors():
    first = worker_id()
    with pytest.raises(ValueError, match="invalid literal"):
        isolation.call(int, "x", timeout_s=30)
    isolation.call(os.write, 1, b"noise", timeout_s=30)
    assert worker_id() == first != os.getpid()


def test_a_crash_costs_one_call():
    first = worker_id()
    with pytest.raises(isolation.WorkerLostError, match="crashed"):
        isolation.call(os._exit, 3, timeout_s=30)
    assert worker_id() != first


def test_a_call_that_holds_the_gil_is_stopped():
    with pytest.raises(isolation.WorkerLostError, match="did not finish"):
        isolation.call(re.match, "(a+)+$", "a" * 60 + "b", timeout_s=0.3)


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_memory_is_limited():
    with pytest.raises(MemoryError):
        isolation.call(bytearray, 2 * 10**9, timeout_s=30, memory_bytes=10**9)


SCRIPT = """
import multiprocessing, os
from gaitplug.system import isolation
def ask(_=None): return isolation.call(os.getpid, timeout_s=30)
mine = ask()
with multiprocessing.get_context("fork").Pool(1) as pool:
    theirs = pool.map(ask, [0])[0]
print(theirs != mine, ask() == mine)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_an_unguarded_script_and_its_forked_pool_have_their_own_workers():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("True True\n", "")


def test_the_worker_ends_when_its_parent_is_gone():
    worker = subprocess.Popen([sys.executable, "-P", isolation.__file__], stdin=subprocess.PIPE)
    worker.stdin.close()
    assert worker.wait(timeout=30) == 0


def test_a_kept_worker_follows_its_caller_out_of_a_deleted_folder(tmp_path, monkeypatch):
    for name in ("first", "second"):
        (folder := tmp_path.resolve() / name).mkdir()
        monkeypatch.chdir(folder)
        assert isolation.call(os.getcwd, timeout_s=30) == str(folder)
        monkeypatch.chdir(tmp_path)
        folder.rmdir()
