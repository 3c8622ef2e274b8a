"""What is left when a run is stopped, and who is blamed when our own code fails."""

import signal
import subprocess
import sys

import pytest

import gaitplug
from gaitplug.host import Host
from tests.cohort import recordings

KILLED_WHILE_SAVING = """
import os, sys, gaitplug
gaitplug.Result.to_html = lambda result: os._exit(9)
gaitplug.analyze(sys.argv[1], patient_id="Jane Doe").save(sys.argv[2])
"""
INTERRUPTED_AT_NUMPY = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, args: event == "import" and args[0] == "numpy" and signal.raise_signal(2))
sys.argv[1:] = ["plugins"]
runpy.run_module("gaitplug", run_name="__main__")
"""


def naming(folder):
    return [file for file in folder.rglob("*") if file.is_file() and b"Jane Doe" in file.read_bytes()]


def test_an_anonymised_run_removes_what_a_killed_one_left(tmp_path):
    walk, output = recordings.write(tmp_path / "walk.c3d"), tmp_path / "out"
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, walk, output]).returncode == 9
    assert naming(output)
    gaitplug.analyze(walk, anonymise=True).save(output)
    assert not naming(output)
    assert not list(output.glob(".*"))


@pytest.mark.skipif(sys.platform == "win32", reason="has no exit status for signals")
def test_ctrl_c_during_the_first_imports_prints_nothing():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_AT_NUMPY], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (-signal.SIGINT, "", "")


@pytest.mark.parametrize(
    ("registry", "name", "method"), [("sources", "c3d", "read"), ("event_detectors", "auto", "detect")]
)
def test_a_fault_of_ours_does_not_blame_the_file(tmp_path, monkeypatch, registry, name, method):
    walk = recordings.write(tmp_path / "walk.c3d")
    monkeypatch.setattr(getattr(Host.installed(), registry)[name], method, lambda: None)
    with pytest.raises(gaitplug.InputError, match=r"fault of its own .*TypeError.*may well be sound"):
        gaitplug.analyze(walk)
