import dataclasses

import numpy as np
import pytest

import gaitplug
from gaitplug.context import Context
from gaitplug.pipeline.outcomes import gathered_pct
from gaitplug.pipeline.preprocessing import preprocess
from gaitplug.testing import Limp, project, synthetic_tug, synthetic_walk
from gaitplug.trial import Subject


def test_start_and_end_bound_the_cycles():
    walk = synthetic_walk(strides=8)
    cycles = gaitplug.analyze(walk, start=2, end="6,5").data["trials"][0]["cycles"]
    assert 2 <= cycles[0]["start_s"] < 2.6
    assert 5.9 < cycles[-1]["end_s"] <= 6.5
    with pytest.raises(gaitplug.InputError, match="runs from"):
        gaitplug.analyze(walk, start=60)


def test_raw_points_are_filtered_once_and_only_once():
    raw = synthetic_walk(noise_m=0.0005)
    once = preprocess(raw, 6)
    assert not np.allclose(preprocess(raw).points["left_heel"], raw.points["left_heel"], atol=1e-5)
    np.testing.assert_array_equal(preprocess(once).points["left_heel"], once.points["left_heel"])
    np.testing.assert_array_equal(preprocess(raw, 0).points["left_heel"], raw.points["left_heel"])


def test_a_files_angles_are_filtered_only_when_asked():
    walk = synthetic_walk(noise_m=0.0005)
    plain, smooth = (preprocess(walk, hz).angles["left_knee_flexion"].values for hz in (None, 2))
    np.testing.assert_array_equal(plain, walk.angles["left_knee_flexion"].values)
    assert smooth.max() < plain.max() - 3


def test_the_user_can_overrule_the_treadmill():
    walk = synthetic_walk(treadmill=True)
    on_the_spot = gaitplug.analyze(walk, overground=True).data
    assert on_the_spot["spatiotemporal"]["speed_mps"]["mean"] is None
    assert "--treadmill" in on_the_spot["not_measured"]["speed_mps"]
    assert "belt_speed_mps" in gaitplug.analyze(synthetic_walk(), treadmill=True).data["trials"][0]["details"]
    with pytest.raises(gaitplug.OptionError, match="not both"):
        gaitplug.analyze(walk, overground=True, treadmill=True)


def test_outcomes_are_read_from_each_cycle():
    walk = synthetic_walk(strides=1, rate_hz=200, limp=Limp("right", knee_deg=15))
    data = gaitplug.analyze(walk).data
    for cycle in data["trials"][0]["cycles"]:
        knee_deg = walk.angles[f"{cycle['side']}_knee_flexion"].values
        within = (walk.times_s >= cycle["start_s"]) & (walk.times_s <= cycle["end_s"])
        off_s = min(t for t in walk.event_times_s(cycle["side"], "foot_off") if t > cycle["start_s"])
        peak_pct = 100 * knee_deg[within].argmax() / within.sum()
        assert cycle["knee_flexion_max_deg"] == pytest.approx(knee_deg[within].max(), abs=0.1)
        assert cycle["knee_flexion_max_pct"] == pytest.approx(peak_pct, abs=1.1)
        assert cycle["knee_flexion_range_deg"] == pytest.approx(np.ptp(knee_deg[within]), abs=0.2)
        assert cycle["knee_flexion_at_contact_deg"] == pytest.approx(
            np.interp(cycle["start_s"], walk.times_s, knee_deg), abs=0.1
        )
        assert cycle["knee_flexion_at_foot_off_deg"] == pytest.approx(
            np.interp(off_s, walk.times_s, knee_deg), abs=0.2
        )
        assert (
            data["outcomes"]["knee_flexion_max_deg"][cycle["side"]]["mean"] == cycle["knee_flexion_max_deg"]
        )


def test_clearance_follows_the_foot_and_needs_markers():
    walk = synthetic_walk()
    swinging = np.zeros(len(walk.times_s))
    for off_s in walk.event_times_s("left", "foot_off"):
        swinging[(walk.times_s > off_s) & (walk.times_s < off_s + 0.42)] = 1
    lifted = walk.replace(
        points={**walk.points, "left_mt2": walk.points["left_mt2"] + np.outer(swinging, [0, 0, 0.02])}
    )
    before, after = (
        gaitplug.analyze(t, events="file").data["outcomes"]["foot_clearance_m"] for t in (walk, lifted)
    )
    assert after["left"]["mean"] - before["left"]["mean"] == pytest.approx(0.02, abs=0.002)
    assert after["right"]["mean"] == pytest.approx(before["right"]["mean"], abs=1e-3)
    assert "foot_clearance_m" not in gaitplug.analyze(project(walk)).data["outcomes"]


def test_peaks_either_side_of_the_strike_average_to_the_strike():
    assert gathered_pct(np.array([96.0, 98, 3])).mean() == pytest.approx(99)
    assert gathered_pct(np.array([99.0, 3])).mean() == pytest.approx(1)


def test_results_never_replace_the_table_of_cycles_they_were_cut_by(tmp_path):
    (table := tmp_path / "cycles.csv").write_text("start_s,end_s\n1,2\n")
    with pytest.raises(gaitplug.InputError, match="is an input"):
        gaitplug.analyze(synthetic_walk(), cycles=table).save(tmp_path)
    assert table.read_text() == "start_s,end_s\n1,2\n"


def test_the_few_strides_of_another_task_get_no_verdict():
    data = gaitplug.analyze(synthetic_tug(), protocol="tug").data
    assert data["indices"].keys() == {"tug"}


@pytest.mark.parametrize(
    "facts",
    [
        {"height_m": 1.8},
        {"mass_kg": 85},
        {"age_years": 60},
        {"sex": "male"},
        {"id": "B", "height_m": 1.73, "mass_kg": 68},
    ],
)
def test_two_people_are_kept_apart_and_get_no_verdict(facts):
    her = Subject(id="A", height_m=1.7, mass_kg=65, age_years=40, sex="female")
    first, other = (synthetic_walk(height_m=height_m) for height_m in (1.7, 1.8))
    first, other = first.replace(subject=her), other.replace(subject=dataclasses.replace(her, **facts))
    result = gaitplug.analyze([first, other])
    data = result.data
    assert "kept apart as 2 people's" in data["warnings"][0]
    assert [pool["condition"] for pool in data["conditions"]] == ["person 1", "person 2"]
    for pool, walk in zip(data["conditions"], (first, other), strict=True):
        alone = gaitplug.analyze(walk).data
        assert (pool["curves"], pool["spatiotemporal"]) == (alone["curves"], alone["spatiotemporal"])
        assert pool["indices"] == {}
    assert data["subject"]["id"] is data["subject"]["height_m"] is None
    assert "person 2" in result.to_html()


def test_shoes_and_a_new_name_make_no_other_person():
    stated = Subject(id="barefoot", height_m=1.7, mass_kg=65), Subject(id="shod", height_m=1.73, mass_kg=66)
    data = gaitplug.analyze([synthetic_walk().replace(subject=subject) for subject in stated]).data
    assert data["conditions"] == []
    assert "yet were taken as one person's" in data["warnings"][0]


def test_a_load_to_carry_makes_no_other_person():
    walks = [synthetic_walk().replace(subject=Subject(mass_kg=kg), condition=f"{kg} kg") for kg in (65, 85)]
    assert [pool["condition"] for pool in gaitplug.analyze(walks).data["conditions"]] == ["65 kg", "85 kg"]


def test_an_option_for_the_other_kind_of_points_is_pointed_out(tmp_path):
    [trial] = gaitplug.analyze(synthetic_walk(), floor=tmp_path / "floor.json", overground=True).data[
        "trials"
    ]
    assert trial["warnings"] == ["--floor was not used, as this recording is in 3D."]


def test_a_slip_in_the_height_or_the_frame_rate_is_pointed_out():
    walk = synthetic_walk()
    assert "the file's 1.72 m" in str(gaitplug.analyze(walk, height=1.27).data["trials"][0]["history"])
    doubled = walk.replace(times_s=walk.times_s / 2, events=())
    assert any("frame rate" in text for text in gaitplug.analyze(doubled).data["trials"][0]["warnings"])


def test_a_users_own_file_of_an_outputs_name_is_kept(tmp_path):
    (tmp_path / "events.csv").write_text("mine")
    with pytest.raises(gaitplug.InputError, match="not from gaitplug"):
        gaitplug.analyze(synthetic_walk()).save(tmp_path)
    assert (tmp_path / "events.csv").read_text() == "mine"


@pytest.mark.parametrize("typed", ["2027-01-31", "31.01.2027", "31/1/2027", "1/31/2027"])
def test_a_date_with_one_meaning_is_read(typed):
    assert Context.create(date=typed).values["date"] == "2027-01-31"
