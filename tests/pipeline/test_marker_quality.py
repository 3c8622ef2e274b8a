import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gaitplug
from gaitplug import Event, Signal, Trial
from gaitplug.testing import project, synthetic_walk

WALK = synthetic_walk(strides=5, noise_m=0.0005)


def analysed(trial=WALK, **points):
    return gaitplug.analyze(trial.replace(points={**trial.points, **points})).data


def assert_true_lengths(data):
    steps_m = [c["step_length_m"] for c in data["trials"][0]["cycles"] if c["step_length_m"] is not None]
    assert len(steps_m) >= 4
    assert steps_m == pytest.approx([1.25 * 60 / 110] * len(steps_m), abs=0.02)


@given(st.integers(20, 500), st.integers(1, 35), st.sampled_from(["left_heel", "right_mt2"]), st.booleans())
def test_a_marker_that_jumps_off_or_freezes_changes_no_length(start, frames, name, frozen):
    point = WALK.points[name].copy()
    point[start : start + frames] = (
        point[start] if frozen else point[start : start + frames] + np.array([0.4, 0.1, 0])
    )
    data = analysed(**{name: point})
    assert_true_lengths(data)
    assert data["spatiotemporal"]["cadence_spm"]["mean"] == pytest.approx(110, rel=0.01)


def test_a_heel_hidden_at_its_strike_costs_no_cycle():
    heel, strike_s = WALK.points["left_heel"].copy(), WALK.event_times_s("left", "foot_strike")[2]
    heel[np.abs(WALK.times_s - strike_s) < 0.12] = np.nan
    counts = [
        len(analysed(WALK.replace(events=()), **p)["trials"][0]["cycles"]) for p in ({}, {"left_heel": heel})
    ]
    assert counts[0] == counts[1]


def test_exchanged_heel_and_toe_are_put_right():
    data = analysed(left_heel=WALK.points["left_mt2"], left_mt2=WALK.points["left_heel"])
    assert_true_lengths(data)
    assert "LHEE and LTOE were in each other's place" in str(data["trials"][0]["history"])
    assert data["trials"][0]["providers"]["angles"] == "segments"


def test_cycles_across_a_jump_are_left_out():
    joined_m = np.outer(WALK.times_s > 2.9, [0.5, 0, 0])
    data = analysed(WALK.replace(events=()), **{name: at + joined_m for name, at in WALK.points.items()})
    assert_true_lengths(data)
    assert any("jump" in span["reason"] for span in data["trials"][0]["left_out"])


def test_an_impossible_angle_is_not_reported():
    ankle = Signal(WALK.angles["left_ankle_dorsiflexion"].values - 160, "plug-in-gait")
    data = analysed(WALK.replace(angles={**WALK.angles, "left_ankle_dorsiflexion": ankle}))
    assert "left_ankle_dorsiflexion" not in data["curves"]
    assert "left leg's angles are withheld" in data["trials"][0]["warnings"][0]


def test_one_lost_wand_makes_no_limp():
    points = {name: WALK.points[name] for name in WALK.labels if name != "left_thigh"}
    curves = analysed(WALK.replace(points=points, angles={}))["curves"]
    assert curves["left_knee_flexion"]["mean"] == pytest.approx(curves["right_knee_flexion"]["mean"], abs=1)


def test_a_cycle_stretched_to_100_percent_gives_no_cadence():
    angles = {
        f"{side}_knee_flexion": Signal(np.linspace(0, 60, 101), "plug-in-gait") for side in ("left", "right")
    }
    marks = ((0, "foot_strike"), (0.6, "foot_off"), (1, "foot_strike"))
    events = tuple(Event(time_s, side, kind) for side in ("left", "right") for time_s, kind in marks)
    summary = analysed(Trial("mean", np.linspace(0, 1, 101), angles=angles, events=events))["spatiotemporal"]
    assert (summary["cadence_spm"]["mean"], summary["stance_pct"]["mean"]) == (None, 60)


def test_a_camera_that_partly_follows_a_slow_walker_keeps_the_speed():
    filmed = project(synthetic_walk(speed_mps=0.35, cadence_spm=80, rate_hz=30)).replace(events=())
    pan_px = 0.3 * (filmed.points["mid_hip"][:, :1] - filmed.points["mid_hip"][0, 0])
    steady_px = np.linspace(0, pan_px[-1, 0], len(pan_px))[:, None] * [1, 0]
    panned = analysed(filmed, **{name: point - steady_px for name, point in filmed.points.items()})
    assert panned["spatiotemporal"]["speed_mps"]["mean"] == pytest.approx(0.35, rel=0.08)


def test_the_step_that_closes_a_short_walk_makes_no_limp(data):
    steps = gaitplug.analyze(data / "video/calibrated_frontal/walk.trc").data["spatiotemporal"][
        "step_length_m"
    ]
    assert abs(steps["right"]["mean"] - steps["left"]["mean"]) < 0.2 * steps["mean"]
