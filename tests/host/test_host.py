import os
import subprocess
import sys

import pytest

import gaitplug
from gaitplug.context import Context
from gaitplug.host import Host
from gaitplug.options import Option
from gaitplug.providers import EventDetector, Index
from gaitplug.testing import synthetic_walk


def detector(name, rank=None, lacking=None, options=()):
    class Detector(EventDetector):
        def lacks(self, trial, context):
            return lacking

        def detect(self, trial, context):
            return trial

    provider = Detector()
    provider.name, provider.summary, provider.rank, provider.options = name, "", rank, options
    return provider


def plugin(hook, *providers):
    return type("Plugin", (), {hook: gaitplug.hookimpl(lambda self: providers)})()


def host_with(*detectors):
    host = Host()
    for provider in detectors:
        host.register(plugin("gaitplug_event_detectors", provider))
    return host


def chosen(host, name=None):
    provider, reasons = host.event_detectors.choose(name, lambda p: p.lacks(None, None))
    return provider and provider.name, reasons


def test_rank_decides_whatever_the_order_of_installation():
    providers = [detector("a", None), detector("b", 20), detector("c", 10)]
    assert chosen(host_with(*providers))[0] == chosen(host_with(*reversed(providers)))[0] == "c"


def test_an_unranked_provider_runs_when_named_or_when_nothing_else_fits():
    host = host_with(detector("stranger"), detector("ours", 10, "needs plates"))
    assert chosen(host) == ("stranger", {"ours": "needs plates"})
    assert chosen(host_with(detector("stranger"), detector("ours", 10)), "stranger")[0] == "stranger"


@pytest.mark.parametrize(
    "faulty", [detector("ours"), object(), detector("other", options=(Option("height", str, ""),))]
)
def test_a_faulty_plugin_adds_nothing(faulty):
    host = host_with(detector("ours"))
    with pytest.raises((TypeError, ValueError)):
        host.register(plugin("gaitplug_event_detectors", detector("fine"), faulty))
    assert [provider.name for provider in host.event_detectors] == ["ours"]


def test_a_broken_plugin_is_named_and_skipped(tmp_path):
    info = tmp_path / "shaky-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: shaky\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[gaitplug]\naaa = shaky\n")
    (tmp_path / "shaky.py").write_text("raise SystemExit('no driver')")
    command = [sys.executable, "-m", "gaitplug", "plugins"]
    done = subprocess.run(
        command, env={**os.environ, "PYTHONPATH": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "shaky 1.0" in done.stderr
    assert "no driver" in done.stderr
    assert "sagittal" in done.stdout


def test_a_failing_index_costs_only_itself():
    class Failing(Index):
        name, summary = "failing", ""

        def lacks(self, analysis, context):
            return None

        def compute(self, analysis, context):
            return 1 / 0

    host = Host.installed.__wrapped__()
    host.register(plugin("gaitplug_indices", Failing()))
    data = gaitplug.analyze(synthetic_walk(), host=host).to_dict()
    assert "ZeroDivisionError" in data["skipped"]["failing"]
    assert data["trials"][0]["cycles"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"height": 175}, "in metres"),
        ({"fps": "nan"}, "between"),
        ({"age": "old"}, "valid"),
        ({"date": "01/02/2027"}, "2027-01-31"),
        ({"hieght": 1}, "hieght"),
    ],
)
def test_impossible_options_are_refused(options, message):
    with pytest.raises(gaitplug.OptionError, match=message):
        Context.create(**options)


def test_a_decimal_comma_is_a_decimal_point():
    assert Context.create(height="1,75").values["height"] == 1.75


def test_loading_the_plugins_imports_nothing_heavy():
    code = "import sys, gaitplug.cli, gaitplug.host; gaitplug.host.Host.installed(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"scipy", "av", "openvino", "pandas", "torch", "ezc3d", "jinja2", "plotly", "PIL"} & set(
        loaded
    )


def test_an_initial_stands_for_its_choice():
    assert Context.create(affected_side="L").values["affected_side"] == "left"
