"""The example scripts run, and the tutorial's code is real. `.ci/example-plugin` installs the plugin."""

import re
import runpy
import sys
import types
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gaitplug import analyze, hookimpl
from gaitplug.context import Context
from gaitplug.host import Host, hookspecs
from gaitplug.session import Session
from gaitplug.testing import Camera, Limp, project, synthetic_walk
from gaitplug.testing.contracts.video import write_video

ROOT = Path(__file__).parents[1]
TUTORIAL = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
SNIPPET = r"<!-- (.+?) -->\n```\w+\n(.*?)```"
SNIPPETS = dict(re.findall(SNIPPET, TUTORIAL, re.DOTALL))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def printed(script):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [script])
        runpy.run_path(str(ROOT / "examples" / script), run_name="__main__")
        return capsys.readouterr().out

    return printed


def test_analyze_walks(run):
    lines = run("analyze_walks.py").splitlines()
    assert "speed_mps 1.20" in lines
    assert Path(lines[-1]).is_file()


def test_own_keypoints(run):
    assert "cadence 104 steps/min" in run("own_keypoints.py")


def test_data_frames(run):
    pytest.importorskip("xarray")
    peaks_deg = dict(re.findall(r"(left|right)_knee_flexion +(\d+)", run("data_frames.py")))
    true = synthetic_walk(limp=Limp("right", step_pct=6, knee_deg=20)).angles
    for side in ("left", "right"):
        assert int(peaks_deg[side]) == pytest.approx(true[f"{side}_knee_flexion"].values.max(), abs=1.5)


@pytest.mark.parametrize("origin", [name for name in SNIPPETS if name.startswith("from ")])
def test_the_tutorial_quotes_the_example(origin):
    assert SNIPPETS[origin] in (ROOT / origin.removeprefix("from ")).read_text(encoding="utf-8")


def test_the_tutorial_lists_every_hook_and_true_ranks():
    rows = dict(re.findall(r"^\| `(gaitplug_\w+)` (.*)", TUTORIAL, re.MULTILINE))
    assert rows.keys() == {name for name in vars(hookspecs) if name.startswith("gaitplug_")}
    for registry in Host.installed().registries:
        for name, rank in re.findall(r"`([\w-]+)` (\d+)", rows[f"gaitplug_{registry.hook}"]):
            assert registry[name].rank == int(rank)


def test_the_tutorials_curve_source_gives_the_heels_height():
    plugin, walk = types.ModuleType("heights"), synthetic_walk(strides=3)
    exec(SNIPPETS["curves"], vars(plugin))
    plugin.gaitplug_curve_sources = hookimpl(lambda: [plugin.HeelHeight()])
    host = Host.installed.__wrapped__()
    host.register(plugin)
    result = Session(Context.create(host)).run(walk)
    curve = result.to_dict()["curves"]["left_heel_height"]
    assert max(curve["mean"]) == pytest.approx(walk.points["left_heel"][:, 2].max(), abs=0.005)
    assert "Other curves" in result.to_html()


def test_the_tutorials_note_withholds_lengths():
    names = {"trial": synthetic_walk(strides=3)}
    exec(SNIPPETS["notes"], names)
    result = analyze(names["trial"]).to_dict()
    assert result["spatiotemporal"]["speed_mps"]["mean"] is None
    assert result["spatiotemporal"]["cadence_spm"]["mean"] > 0
    assert "only 20% of the frames" in result["trials"][0]["warnings"][0]


def test_the_manuals_stages_find_strikes_and_cycles():
    manual, names = (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), {}
    exec(dict(re.findall(SNIPPET, manual, re.DOTALL))["stages"], names)
    assert names["strikes_s"] == pytest.approx(names["trial"].event_times_s("left", "foot_strike"), abs=0.03)
    assert len(names["cycles"]) == 6


def test_the_manual_shows_the_layers_that_are_enforced():
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    for title, lines in re.findall(r"# (.*)\n([^#]*)", (ROOT / ".ci" / "layers").read_text(encoding="utf-8")):
        parts = ", ".join(f"`{part}`" for part in re.findall(r"\b[a-z]\w*", lines))
        assert f"| {title} | {parts} |" in manual


def test_the_tutorials_backend_analyses_a_video(tmp_path, monkeypatch):
    """Each keypoint is a dot in a tile of its own, so that a few lines can stand in for a network."""
    plugin = types.ModuleType("mynet")
    exec(SNIPPETS["backend"], vars(plugin))
    landmarks, (width, height) = plugin.MyNetwork.landmarks, (240, 160)
    walk = synthetic_walk(
        strides=3, rate_hz=30, cadence_spm=104, treadmill=True, limp=Limp("right", knee_deg=25)
    )
    filmed = project(walk, Camera(distance_m=2.4, image_size_px=(width, height)))

    def picture(frame):
        tiles = [Image.new("L", (4 * width, 4 * height)) for _ in landmarks]
        for tile, name in zip(tiles, landmarks, strict=True):
            ImageDraw.Draw(tile).regular_polygon(
                (*(4 * filmed.points[name][frame]).tolist(), 10), 12, fill=255
            )
        grid = np.reshape([np.asarray(tile.reduce(4)) for tile in tiles], (3, 4, height, width))
        return np.dstack([np.block([list(row) for row in grid])] * 3)

    def detect(rgb):
        tiles = rgb[..., 1].reshape(3, height, 4, width).swapaxes(1, 2).reshape(-1, height, width)
        dots = [(np.argwhere(tile > 128).mean(axis=0) + 0.5) for tile in tiles]
        # The grid is 4 by 3: without the 3 / 4, the body would come out wider than it is.
        return [[(x / width * 3 / 4, y / height, 0.9) for y, x in dots]]

    video = write_video(tmp_path / "walk.mp4", map(picture, range(len(walk.times_s))))
    monkeypatch.setitem(sys.modules, "my_network", types.SimpleNamespace(detect=detect))
    monkeypatch.setenv("GAITPLUG_CACHE", str(tmp_path / "cache"))
    host = Host.installed.__wrapped__()
    host.register(plugin)
    result = Session(Context.create(host, source="mynet")).run(video).to_dict()
    assert result["spatiotemporal"]["cadence_spm"]["mean"] == pytest.approx(104, abs=1)
    for name in ("left_knee_flexion", "right_knee_flexion"):
        assert max(result["curves"][name]["mean"]) == pytest.approx(walk.angles[name].values.max(), abs=4)
