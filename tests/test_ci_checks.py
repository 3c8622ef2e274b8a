"""The checks of .ci pass on this source, and each fails on a copy with its fault planted."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLUGIN = "plugins/gaitplug_walk/planted.py"
# The file that gets each fault, the fault, and what the check must say of it.
IMPORT_FAULTS = {
    "lazy": ("gaitplug/view.py", "def f():\n    import gaitplug.report", "gaitplug.view -> gaitplug.report"),
    "type-only": (
        "gaitplug/errors.py",
        "if TYPE_CHECKING:\n    import gaitplug.session",
        "gaitplug.errors -> gaitplug.session",
    ),
    "circle": ("gaitplug/floor.py", "import gaitplug.cli", "parts import each other in a circle"),
    "unlisted": ("gaitplug/unlisted/__init__.py", "", "- gaitplug.unlisted"),
    "host": ("gaitplug/cli/info.py", "import gaitplug_tug", "gaitplug is not allowed to import gaitplug_tug"),
    "plugins": (PLUGIN, "import gaitplug_hoi", "gaitplug_walk is not allowed to import gaitplug_hoi"),
    "openvino": (PLUGIN, "import openvino", "gaitplug_walk.planted -> openvino"),
    "name": (PLUGIN, "from gaitplug.options import HOST_OPTIONS", "gaitplug.options.HOST_OPTIONS is in no"),
    "module": (PLUGIN, "from gaitplug.pipeline import stages", "gaitplug.pipeline.stages is in no"),
    "attribute": (
        PLUGIN,
        "from gaitplug import signals as s\ndef f():\n    s.np.pi",
        "gaitplug.signals.np is in",
    ),
    "dotted": (PLUGIN, "import gaitplug.host\ngaitplug.host.P", "gaitplug.host.P is in no"),
    "star": (PLUGIN, "from gaitplug.view import *", "gaitplug.view.* is in no"),
    "example": (
        "examples/gaitplug-sidecam/src/gaitplug_sidecam/source.py",
        "def f():\n    from gaitplug.errors import ProgramError",
        "gaitplug.errors.ProgramError is in no",
    ),
    **{f"loose {n}": (f"gaitplug/loose{n}.py", "", "modules lie loose") for n in range(8)},
}


def copy_to(folder):
    for name in (".ci", "docs", "examples", "gaitplug", "plugins"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "shipped"))
    return folder


def append(path, text):
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n{text}\n")


def run(*command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | {"PATH": path})
    return done.returncode, " ".join((done.stdout + done.stderr).split())


@pytest.mark.skipif(os.name == "nt", reason="the check is a shell script")
def test_each_import_contract_finds_its_fault(tmp_path):
    pytest.importorskip("importlinter")
    script = copy_to(tmp_path) / ".ci" / "imports"
    status, said = run("bash", script)
    assert status == 0, said
    for file, fault, _ in IMPORT_FAULTS.values():
        append(tmp_path / file, fault)
    status, said = run("bash", script)
    assert status == 1 and " 0 kept" in said
    assert [name for name, (_, _, message) in IMPORT_FAULTS.items() if message not in said] == []


def test_the_api_page_must_be_current_and_describe_every_name(tmp_path):
    script, module = copy_to(tmp_path) / ".ci" / "api_page.py", tmp_path / "gaitplug" / "system" / "new.py"
    assert run(sys.executable, script) == run(sys.executable, script, "--check") == (0, "")
    source = (
        '__all__ = ["A", "B", "f"]\nA = 1{0}\nclass B:\n {1}\n x: int{0}\n def m(self): {1}\ndef f(): {1}'
    )
    module.write_text('"A module."\n' + source.format("  # described", '"Described."'))
    assert run(sys.executable, script, "--check") == (
        1,
        "docs/api.md is out of date. Run: python .ci/api_page.py",
    )
    module.write_text('"A module."\n' + source.format("", "pass"))
    status, said = run(sys.executable, script)
    assert status == 1
    assert said.split(": ")[1].split() == [
        f"gaitplug.system.new.{name}" for name in ("A", "B", "B.x", "B.m", "f")
    ]
