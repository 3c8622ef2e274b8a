import shutil
from contextlib import contextmanager

import av
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import gaitplug
from gaitplug.cli import analyze
from gaitplug.pictures import drawing
from gaitplug.pictures.overlay import Captions
from gaitplug.pictures.scene import Scene
from gaitplug.testing import synthetic_walk
from gaitplug.trial import Span
from gaitplug.video import overlay_files
from tests.pictures.films import LeftKnee, analysed, filmed, ground, keypoints, like

SHORT = synthetic_walk(strides=1, rate_hz=20)


def frames(path, every=10):
    with av.open(path) as file:
        decoded = list(file.decode(video=0))
    return [f.time for f in decoded], [f.to_ndarray(format="rgb24").astype(int) for f in decoded[::every]]


def test_the_overlay_is_upright_at_the_videos_own_timing_and_fit_for_a_browser(tmp_path):
    trial, steps = filmed(tmp_path / "a.mp4", slowed=2, turned=True), []

    @contextmanager
    def progress(description, total):
        yield steps.append if description == "Drawing overlay.mp4" else lambda _: None

    result = analysed(trial, LeftKnee(), overlay=True, progress=progress)
    path = result.save(tmp_path / "out", report=False) / "overlay.mp4"
    times_s, pictures = frames(path)
    assert times_s == pytest.approx(frames(trial.file)[0], abs=1e-4)
    assert sum(steps) == len(times_s)
    assert pictures[4].shape == (360, 640, 3)
    assert pictures[4][25:38, 5:35].max() < 40
    assert pictures[4][60, 600] == pytest.approx((80, 0, 200), abs=6)
    x, y = (2 * trial.points["left_knee"][40]).astype(int)
    assert like(pictures[4][y - 3 : y + 4, x - 6 : x + 7], drawing.OUTSIDE).any()
    content = path.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")
    with av.open(path) as file:
        codecs = [stream.codec_context for stream in file.streams]
        assert [(codec.name, codec.format.name) for codec in codecs] == [("h264", "yuv420p")]


def test_an_anonymised_overlay_holds_no_filmed_pixel_and_no_name(tmp_path):
    trials = [filmed(tmp_path / "a.mp4").replace(name="Doe"), SHORT.replace(name="Doe", condition="lab")]
    folder = analysed(trials, anonymise=True).save(tmp_path / "out", report=False, overlay=True)
    assert [path.name for path in overlay_files.within(folder)] == ["overlay_1.mp4", "overlay_2.mp4"]
    pictures = frames(folder / "overlay_1.mp4")[1]
    assert not any(ground(picture).any() for picture in pictures)
    assert like(pictures[4][:320], drawing.LIMBS["right"]).sum() > 50


def test_each_condition_is_coloured_by_its_own_findings(tmp_path):
    trials = [SHORT.replace(name=name, condition=name) for name in ("barefoot", "braced")]
    analysed(trials, LeftKnee()).save(tmp_path, report=False, overlay=True)
    for name, red in (("barefoot", True), ("braced", False)):
        times_s, pictures = frames(tmp_path / f"overlay_{name}.mp4")
        assert times_s[-1] == pytest.approx(SHORT.duration_s, abs=1e-3)
        assert like(pictures[1][:680], drawing.OUTSIDE).any() == red


def test_stale_overlays_go_and_other_videos_stay(tmp_path):
    out = analysed(SHORT).save(tmp_path / "out", report=False, overlay=True)
    with pytest.raises(gaitplug.InputError, match="no format"):
        gaitplug.load(out / "overlay.mp4")
    shutil.copy(out / "overlay.mp4", out / "overlay_before_surgery.mp4")
    analysed(SHORT).save(out, report=False)
    assert [path.name for path in out.glob("*.mp4")] == ["overlay_before_surgery.mp4"]


def test_a_recording_named_overlay_is_never_replaced(tmp_path):
    trial = filmed(tmp_path / "overlay.mp4")
    before = trial.file.read_bytes()
    with pytest.raises(gaitplug.InputError, match="is not an overlay"):
        analysed(trial).save(tmp_path, report=False, overlay=True)
    analysed(trial).save(tmp_path, report=False)
    assert trial.file.read_bytes() == before


def test_a_saved_result_has_no_trials_to_draw(tmp_path):
    saved = gaitplug.Result.open(analysed(SHORT).save(tmp_path, report=False))
    with pytest.raises(gaitplug.InputError, match="Analyse the recording again"):
        saved.save(tmp_path, overlay=True)


def test_the_command_writes_and_names_the_overlay(tmp_path):
    gaitplug.export(SHORT, "c3d", tmp_path / "walk.c3d")
    run = CliRunner().invoke(analyze.command, [str(tmp_path / "walk.c3d"), "--overlay", "-o", str(tmp_path)])
    assert run.stdout.splitlines()[-2:] == [str(tmp_path / "overlay.mp4"), str(tmp_path / "report.html")]


def test_the_captions_say_what_was_left_out_and_when_a_foot_strikes():
    trial = keypoints().replace(doubts=(Span("hidden", 0.0, 0.3, "left"),))
    [analysis] = analysed(trial).analysis.trials
    captions = Captions(Scene(analysis.trial, anonymise=False), analysis, (640, 360))
    assert captions.reasons(0.25) == ["left out: hidden (left leg)"]
    assert captions.reasons(analysis.cycles[-1].end_s - 0.1) == []
    strike_s = analysis.trial.event_times_s("left", "foot_strike")[1]
    for time_s, shown in ((strike_s + 0.05, True), (strike_s - 0.05, False)):
        image = drawing.blank((640, 360))
        captions.draw(image, time_s)
        assert like(np.asarray(image).astype(int)[:50], drawing.LIMBS["left"]).any() == shown


@given(st.lists(st.text("aA/\\.: 1_é", max_size=3) | st.just("x" * 300), min_size=2, max_size=8))
def test_file_names_are_safe_and_distinct(trials):
    names = overlay_files.names(trials, anonymise=False)
    assert len({name.casefold() for name in names}) == len(trials)
    assert all(len(name) < 100 and not set(name.removesuffix(".mp4")) & set("/\\.: ") for name in names)
