"""What the manual and the examples of release 0.1.0 showed keeps its path and its meaning."""

import hashlib
import importlib
import inspect
import json
import pkgutil
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pytest

import gaitplug
from gaitplug import cohort, pipeline
from gaitplug.comparison import measurement_setup
from gaitplug.context import Context
from gaitplug.host import Host, hookspecs
from gaitplug.session import Session
from gaitplug.testing import synthetic_walk
from gaitplug.testing.contracts import PoseSourceContract

ROOT = Path(__file__).parents[2]
PROTOCOLS = {
    "PoseSource": "recognises trials read",
    "AngleModel": "lacks measure",
    "EventDetector": "lacks detect",
    "TaskProtocol": "lacks mark",
    "FootfallLocator": "lacks locate",
    "CurveSource": "lacks curves",
    "Index": "lacks compute measures section deviations",
    "Exporter": "lacks write reads_file",
    "Command": "command",
}
NAMES = {
    "gaitplug": "Event InputError OptionError Result Signal Trial analyze compare export hookimpl load "
    "load_all",
    "gaitplug.analysis": "Analysis Measure VisitError",
    "gaitplug.cli.support": "new_folder",
    "gaitplug.cohort": "Workers each_trial each_visit load",
    "gaitplug.context": "Context",
    "gaitplug.extras": "require",
    "gaitplug.floor": "Floor",
    "gaitplug.heel_labels": "add_label",
    "gaitplug.keypoints": "follow",
    "gaitplug.landmarks": "SIDES Side",
    "gaitplug.options": "ANONYMISE Option",
    "gaitplug.pictures": "stills",
    "gaitplug.pipeline": "run",
    "gaitplug.privacy": "Names",
    "gaitplug.providers": " ".join(PROTOCOLS),
    "gaitplug.record": "plain",
    "gaitplug.report": "Figure Grid Picture Section Table Text",
    "gaitplug.report.parameters": "with_spread",
    "gaitplug.testing": "Limp project synthetic_static synthetic_tug synthetic_walk",
    "gaitplug.testing.contracts": " ".join(f"{name}Contract" for name in (*PROTOCOLS, "PoseBackend")),
    "gaitplug.testing.puppet": "film",
    "gaitplug.trial": "Json",
    "gaitplug.video": "VideoSource",
    "gaitplug.video.decoding": "Video",
    "gaitplug.video.frame": "Window",
    "gaitplug.video.network": "Network openvino",
}
# The manual sends its reader to these modules for what they hold.
READ_FOR = {
    "gaitplug_c3d.remarks": "AFO",
    "gaitplug_hoi.features": "F14",
    "gaitplug_hoi.study": "def conduct",
    "gaitplug_kinetics.envelopes": "noise",
}
MEMBERS = {
    "gaitplug.Trial": "times_s space unit points confidence labels angles kinetics events plates analog "
    "subject condition is_static static phases doubts history source file sha256 details replace noting "
    "to_pandas to_xarray",
    "gaitplug.Result": "open save to_dict to_html to_pandas to_xarray",
    "gaitplug.Signal": "values convention unit",
    "gaitplug.context.Context": "create host all __getitem__",
    "gaitplug.floor.Floor": "read fit residual_cm to_floor to_pixels outside_m as_typed",
    "gaitplug.video.VideoSource": "poses",
    "gaitplug.video.decoding.Video": "stills frame_at",
    **{f"gaitplug.providers.{name}": f"{methods} rank options" for name, methods in PROTOCOLS.items()},
}
# Each call as it was shown: how many arguments by position, and which by keyword.
CALLS = {
    "gaitplug.InputError": (3, ""),
    "gaitplug.Trial": (3, "space unit labels"),
    "gaitplug.Trial.noting": (3, ""),
    "gaitplug.Result.save": (2, "report"),
    "gaitplug.export": (3, "source"),
    "gaitplug.analysis.Measure": (4, "visit_errors"),
    "gaitplug.analysis.VisitError": (2, ""),
    "gaitplug.cohort.Workers": (2, ""),
    "gaitplug.cohort.each_visit": (4, ""),
    "gaitplug.extras.require": (2, ""),
    "gaitplug.floor.Floor.fit": (2, ""),
    "gaitplug.keypoints.follow": (4, ""),
    "gaitplug.options.Option": (4, "choices repeatable"),
    "gaitplug.pictures.stills": (2, "anonymise"),
    "gaitplug.testing.synthetic_tug": (0, ""),
    "gaitplug.video.VideoSource.poses": (3, ""),
    "gaitplug.video.decoding.Video": (1, "fps"),
    "gaitplug.video.decoding.Video.stills": (2, "width_px"),
    "gaitplug.video.frame.Window": (0, "x_px y_px width_px"),
}


@pytest.mark.parametrize("path", NAMES)
def test_a_name_is_declared_where_it_was_and_is_no_alias(path):
    module = importlib.import_module(path)
    assert module.__name__ == path
    for name in NAMES[path].split():
        assert name in module.__all__
        if inspect.isclass(thing := getattr(module, name)) or inspect.isfunction(thing):
            assert thing.__name__ == name


@pytest.mark.parametrize("path", READ_FOR)
def test_a_plugins_module_still_holds_what_the_manual_said(path):
    assert READ_FOR[path] in inspect.getsource(importlib.import_module(path))


@pytest.mark.parametrize("path", MEMBERS)
def test_a_class_keeps_its_members(path):
    kind = pkgutil.resolve_name(path)
    assert set(MEMBERS[path].split()) <= {*dir(kind), *inspect.get_annotations(kind)}


@pytest.mark.parametrize("path", CALLS)
def test_a_call_keeps_its_arguments(path):
    by_position, keywords = CALLS[path]
    inspect.signature(pkgutil.resolve_name(path)).bind(*range(by_position), **dict.fromkeys(keywords.split()))


def test_every_hook_is_there():
    kinds = "pose_sources angle_models event_detectors protocols footfall_locators curve_sources indices"
    assert {f"gaitplug_{kind}" for kind in (*kinds.split(), "exporters", "commands")} <= vars(
        hookspecs
    ).keys()


@pytest.mark.parametrize(
    "use",
    ["landmarks.SIDES", "extras.require", "pictures.stills", "privacy.Names", "pipeline.run", "Result.open"],
)
def test_a_bare_import_reaches_it(use):
    subprocess.run([sys.executable, "-c", f"import gaitplug; gaitplug.{use}"], check=True)


def test_a_name_that_never_existed_is_an_attribute_error():
    assert not any(hasattr(gaitplug, name) for name in ("nothing", "no.thing", "_nothing"))


def test_the_examples_are_those_of_the_release():
    for line in Path(__file__).with_name("examples.sha256").read_text().splitlines():
        sha256, name = line.split()
        assert hashlib.sha256((ROOT / name).read_bytes().replace(b"\r\n", b"\n")).hexdigest() == sha256, name


def host_with(plugin):
    host = Host.installed.__wrapped__()
    host.register(plugin)
    return host


def test_the_example_plugin_measures_its_sample(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples" / "gaitplug-sidecam" / "src")
    plugin, sample = map(importlib.import_module, ("gaitplug_sidecam", "gaitplug_sidecam.sample"))
    host = Host.installed() if "sidecam" in Host.installed().sources.by_name else host_with(plugin)
    walk = sample.write(sample.stiff_walk(), tmp_path / "walk.sidecam")
    page = Session(Context.create(host, stiff_below=50)).run(walk).to_html()
    assert "The right knee bends less than 50° in swing." in page and "The left knee bends less" not in page


def test_the_cohort_example(tmp_path):
    walk = synthetic_walk(strides=3, name="walk")
    (tmp_path / "s1").mkdir()
    gaitplug.export(walk.replace(subject=gaitplug.trial.Subject("s1")), "c3d", tmp_path / "s1" / "walk.c3d")
    context = Context.create()
    (outcome,) = cohort.each_trial(pipeline.run, cohort.load(tmp_path, context).entries, context)
    assert (outcome.entry.subject, len(outcome.result.cycles)) == ("s1", 6)


class SubclassesNothing:
    """Has all that the released `PoseSource` asked for, and no more."""

    name, summary, rank, options = "bare", "3D points as JSON", None, ()

    def recognises(self, path):
        return path.suffix == ".bare"

    def only_by_name(self, path):
        return False

    def trials(self, path, context):
        return [path.stem]

    def read(self, path, name, context):
        saved = {key: np.array(values) for key, values in json.loads(path.read_bytes()).items()}
        return gaitplug.Trial(name, saved.pop("times_s"), saved)


def plugin_of(source):
    return types.SimpleNamespace(gaitplug_pose_sources=gaitplug.hookimpl(lambda: [source]))


def test_a_source_without_a_system_registers_and_analyses(tmp_path):
    host, results = host_with(plugin_of(SubclassesNothing())), []
    for speed_mps in (0.9, 1.3):
        walk, path = synthetic_walk(strides=3, speed_mps=speed_mps), tmp_path / f"{speed_mps}.bare"
        path.write_text(json.dumps(gaitplug.record.plain({"times_s": walk.times_s, **walk.points})))
        results.append(Session(Context.create(host)).run(path).to_dict())
        assert results[-1]["spatiotemporal"]["speed_mps"]["mean"] == pytest.approx(speed_mps, abs=0.02)
    assert measurement_setup.kinds(results[0]["trials"][0], host) == ("markers", "markerless")
    contract = PoseSourceContract()
    contract.provider = SubclassesNothing()
    contract.test_is_complete_and_describes_itself()


def test_a_source_that_lacks_a_released_member_is_still_refused():
    members = {
        name: member for name, member in vars(SubclassesNothing).items() if name not in ("read", "rank")
    }
    with pytest.raises(TypeError, match="not a complete PoseSource: it has no rank, read"):
        host_with(plugin_of(type("Partial", (), members)()))
