import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gaitplug
from gaitplug import Event, InputError, OptionError, Signal
from gaitplug.testing import Camera, Limp, project, synthetic_static, synthetic_walk


def means(trial, **options):
    return gaitplug.analyze(trial, **options).data["spatiotemporal"]


@given(st.floats(0, 360), st.floats(-20, 20), st.floats(0.6, 1.6), st.booleans())
def test_parameters_are_the_walkers_own_in_any_lab(heading_deg, origin_m, speed_mps, treadmill):
    walk = synthetic_walk(
        speed_mps=speed_mps, heading_deg=heading_deg, origin_m=(origin_m, -origin_m, 0), treadmill=treadmill
    )
    found = {name: summary["mean"] for name, summary in means(walk).items()}
    assert found["speed_mps"] == pytest.approx(speed_mps, rel=0.01)
    assert found["cadence_spm"] == pytest.approx(110, rel=0.001)
    assert found["step_length_m"] == pytest.approx(speed_mps * 60 / 110, rel=0.01)
    assert found["step_width_m"] == pytest.approx(0.09, abs=0.003)
    assert found["stance_pct"] == pytest.approx(61, abs=0.01)
    assert found["double_support_pct"] == pytest.approx(22, abs=0.01)
    assert found["single_support_pct"] == pytest.approx(39, abs=0.01)


def test_a_limp_stays_on_its_side():
    found = means(synthetic_walk(limp=Limp("right", step_pct=20, stance_pct=6)).replace(events=()))
    assert found["step_length_m"]["asymmetry_pct"] == pytest.approx(-40, abs=2)
    assert found["stance_pct"]["left"]["mean"] - found["stance_pct"]["right"]["mean"] == pytest.approx(
        6, abs=1.5
    )


def test_each_sides_first_cycle_matches_nexus(data):
    trial = gaitplug.load(data / "c3d/gaitalytics/test_small.c3d")
    keys = {
        "Cadence": "cadence_spm",
        "Walking Speed": "speed_mps",
        "Stride Length": "stride_length_m",
        "Step Length": "step_length_m",
        "Foot Off": "stance_pct",
        "Single Support": "single_support_pct",
        "Double Support": "double_support_pct",
    }
    cycles = gaitplug.analyze(trial).data["trials"][0]["cycles"]
    nexus = [value for value in trial.details["analysis"] if value["name"] in keys]
    assert len(nexus) == 2 * len(keys)
    for value in nexus:
        first = next(cycle for cycle in cycles if cycle["side"] == value["side"])
        assert first[keys[value["name"]]] == pytest.approx(value["value"], rel=0.01)
    assert len(cycles) == 4  # the file's filter stops the right foot in mid-swing at its end


def test_video_lengths_need_a_height_and_never_give_a_width():
    filmed = project(synthetic_walk(rate_hz=60)).replace(events=(), subject=gaitplug.trial.Subject())
    without = gaitplug.analyze(filmed).data
    assert without["spatiotemporal"]["speed_mps"]["mean"] is None
    assert "--height" in without["not_measured"]["speed_mps"]
    scaled = gaitplug.analyze(filmed, height=1.72).data
    assert scaled["spatiotemporal"]["speed_mps"]["mean"] == pytest.approx(1.25, rel=0.05)
    assert scaled["spatiotemporal"]["step_width_m"]["mean"] is None


@pytest.mark.parametrize("walk", [{"treadmill": True}, {}])
def test_video_lengths_hold_on_a_treadmill_and_with_a_panning_camera(walk):
    filmed = project(synthetic_walk(rate_hz=60, strides=3, **walk), Camera(panning=True, distance_m=7))
    assert means(filmed.replace(events=()))["speed_mps"]["mean"] == pytest.approx(1.25, rel=0.08)


def test_a_missing_strike_gives_no_double_stride():
    walk = synthetic_walk(strides=5)
    missed = [event for event in walk.events if (event.side, event.kind) == ("left", "foot_strike")][2]
    trial = gaitplug.analyze(walk.replace(events=tuple(set(walk.events) - {missed})), events="file").data[
        "trials"
    ][0]
    assert [span["reason"] for span in trial["left_out"]] == ["a foot strike is missing"]
    assert {round(cycle["cadence_spm"]) for cycle in trial["cycles"]} == {110}


def test_running_is_not_walking():
    walk = synthetic_walk()
    early = [Event(e.time_s - 0.25 * (e.kind == "foot_off"), e.side, e.kind) for e in walk.events]
    with pytest.raises(InputError, match=r"no walking.*running"):
        gaitplug.analyze(walk.replace(events=tuple(early)), events="file")


@pytest.mark.parametrize("is_static", [True, False])
def test_standing_is_not_walking(is_static):
    with pytest.raises(InputError, match="no walking"):
        gaitplug.analyze(synthetic_static(duration_s=3, noise_m=0.002).replace(is_static=is_static))


def test_a_stray_cycle_is_left_out_with_its_reason():
    walk = synthetic_walk(strides=5)
    strikes_s = walk.event_times_s("left", "foot_strike")
    glitch_deg = 30.0 * ((walk.times_s > strikes_s[2] + 0.1) & (walk.times_s < strikes_s[3] - 0.1))
    knee = Signal(walk.angles["left_knee_flexion"].values + glitch_deg, "plug-in-gait")
    data = gaitplug.analyze(walk.replace(angles={**walk.angles, "left_knee_flexion": knee})).data
    assert [span["start_s"] for span in data["trials"][0]["left_out"]] == pytest.approx([strikes_s[2]])
    assert max(data["curves"]["left_knee_flexion"]["sd"]) < 0.5


def test_angles_of_another_convention_are_not_averaged_in():
    walk = synthetic_walk(strides=4)
    other = synthetic_walk(strides=2, name="other")
    shifted = {name: Signal(angle.values + 20, "opensim") for name, angle in other.angles.items()}
    data = gaitplug.analyze([other.replace(angles=shifted), walk]).data
    assert data["curves"] == gaitplug.analyze(walk).data["curves"]
    assert "other" in data["warnings"][0]


def test_conditions_are_never_averaged_and_unlabelled_speeds_are_pointed_out():
    walks = [synthetic_walk(speed_mps=mps, name=name) for mps, name in ((1.5, "quick1"), (0.9, "slow1"))]
    assert "Speeds differ widely" in gaitplug.analyze(walks).data["warnings"][0]
    data = gaitplug.analyze(walks, condition=["easy=slow", "hurried"]).data
    speeds = {c["condition"]: c["spatiotemporal"]["speed_mps"]["mean"] for c in data["conditions"]}
    assert speeds == pytest.approx({"easy": 0.9, "hurried": 1.5}, rel=0.01)
    assert (data["condition"], data["warnings"]) == ("easy", [])
    with pytest.raises(OptionError, match="matches none"):
        gaitplug.analyze(walks, condition="braced=afo")


def test_given_cycles_need_no_walking(tmp_path):
    still = synthetic_static(duration_s=6).replace(is_static=False)
    knee = Signal(45 - 45 * np.cos(np.pi * still.times_s), "plug-in-gait")
    squats = still.replace(angles={"left_knee_flexion": knee, "right_knee_flexion": knee})
    table = tmp_path / "squats.csv"
    table.write_text("Squats\nStart (s);End (s);Label\n0;2,0;Typical\n2;4;atypical\n")
    data = gaitplug.analyze(squats, cycles=table).data
    assert [cycle["label"] for cycle in data["trials"][0]["cycles"]] == ["typical"] * 2 + ["atypical"] * 2
    expected = 45 - 45 * np.cos(np.linspace(0, 2 * np.pi, 101))
    np.testing.assert_allclose(data["curves"]["right_knee_flexion"]["mean"], expected, atol=0.01)
    assert data["spatiotemporal"]["cadence_spm"]["mean"] is None
    table.write_text("start_s,end_s\n0,200\n")
    with pytest.raises(InputError, match=r"line 2.*lies outside"):
        gaitplug.analyze(squats, cycles=table)
