import dataclasses

import numpy as np
import pytest

import gaitplug
from gaitplug import signals
from gaitplug.cohort import people
from gaitplug.context import Context
from gaitplug.landmarks import SIDES, mirrored
from gaitplug.markers import lab_trial, straight
from gaitplug.testing import project, synthetic_static, synthetic_walk
from gaitplug.trial import Subject

LEG = ("thigh", "knee_lateral", "shank", "ankle_lateral", "heel", "mt2")
GAP = slice(230, 280)


def of_markers(trial):
    return trial.replace(points={name: trial.points[name] for name in trial.labels}, events=())


WITH_ANGLES = of_markers(synthetic_walk(strides=5, noise_m=0.0003))
WALK = WITH_ANGLES.replace(angles={})
STATIC = of_markers(synthetic_static(noise_m=0.0003))
CONTROL = gaitplug.analyze(WALK).data


def changed(trial, **points):
    return trial.replace(points={**trial.points, **points})


def exchanged(trial, parts, frames=slice(None)):
    names = [f"{side}_{part}" for side in SIDES for part in parts]
    points = {name: trial.points[name].copy() for name in names}
    for name in names:
        points[name][frames] = trial.points[mirrored(name)][frames]
    return changed(trial, **points)


def bridged(point, frames=GAP):
    line = point.copy()
    line[frames] = np.linspace(point[frames][0], point[frames][-1], len(point[frames]))
    return line


def frozen(point, frames=GAP):
    held = point.copy()
    held[frames] = point[frames][0]
    return held


def read(points, tmp_path):
    labelled = {WALK.labels[name]: point for name, point in points.items()}
    trial, _ = lab_trial("walk", WALK.times_s, labelled, unit="m", file=tmp_path, context=Context.create())
    return trial.replace(subject=WALK.subject)


def assert_same_curves(data, control=CONTROL):
    assert data["curves"].keys() == control["curves"].keys()
    for name, curve in data["curves"].items():
        assert curve["mean"] == pytest.approx(control["curves"][name]["mean"], abs=1), name


def cycles_of(data, curve="left_knee_flexion"):
    return data["curves"][curve]["cycles"]


def codes(result):
    return {note.code for note in result.analysis.trials[0].trial.history}


@pytest.mark.parametrize("frames", [slice(None), GAP, slice(400, None)])
@pytest.mark.parametrize("parts", [*([part] for part in ("asis", "psis", *LEG)), LEG[1:4], LEG])
def test_left_and_right_are_put_back(parts, frames):
    data = gaitplug.analyze(exchanged(WITH_ANGLES, parts, frames)).data
    assert_same_curves(data)
    assert cycles_of(data) == cycles_of(CONTROL)
    assert data["trials"][0]["providers"]["angles"] == "segments"


def test_exchanged_legs_are_not_taken_for_mirrored_axes(tmp_path):
    assert_same_curves(gaitplug.analyze(read(exchanged(WALK, LEG).points, tmp_path)).data)


def test_both_heels_exchanged_with_their_toes_are_put_back(tmp_path):
    pairs = [(f"{side}_heel", f"{side}_mt2") for side in SIDES]
    points = {one: WALK.points[other] for pair in pairs for one, other in (pair, pair[::-1])}
    assert_same_curves(gaitplug.analyze(read({**WALK.points, **points}, tmp_path)).data)


def test_a_mirrored_body_has_no_sides_until_the_axes_are_stated(tmp_path):
    trial = read({name: point * [1, -1, 1] for name, point in WALK.points.items()}, tmp_path)
    data = gaitplug.analyze(trial).data
    assert not data["curves"] and not data["indices"]
    assert data["spatiotemporal"]["step_length_m"]["mean"] is None
    assert data["spatiotemporal"]["speed_mps"]["mean"] == pytest.approx(1.25, rel=0.02)
    assert_same_curves(gaitplug.analyze(trial, left_handed=True).data)


@pytest.mark.parametrize("walk", [WALK, WITH_ANGLES])
@pytest.mark.parametrize(("fault", "cutoff_hz"), [(bridged, 50), (frozen, 50), (bridged, 8)])
def test_a_made_up_knee_costs_its_cycles_their_curves(walk, fault, cutoff_hz):
    knee = walk.points["left_knee_lateral"]
    control, data = (
        gaitplug.analyze(changed(walk, left_knee_lateral=signals.lowpass(point, 100, cutoff_hz))).data
        for point in (knee, fault(knee))
    )
    assert_same_curves(data, control)
    assert cycles_of(data) < cycles_of(control)
    assert cycles_of(data, "right_knee_flexion") == cycles_of(control, "right_knee_flexion")


@pytest.mark.parametrize("fault", [bridged, frozen])
def test_a_marker_with_three_neighbours_is_rebuilt(fault):
    result = gaitplug.analyze(changed(WALK, left_asis=fault(WALK.points["left_asis"])))
    assert "markers_rebuilt" in codes(result)
    assert_same_curves(result.data)
    assert cycles_of(result.data) == cycles_of(CONTROL)


def test_a_slow_line_through_a_stance_is_found():
    strike = int(synthetic_walk(strides=5).event_times_s("left", "foot_strike")[2] * WALK.rate_hz)
    ankle = bridged(WALK.points["left_ankle_lateral"], slice(strike + 10, strike + 50))
    assert 0.01 < np.abs(ankle - WALK.points["left_ankle_lateral"]).max() < 0.045
    result = gaitplug.analyze(changed(WALK, left_ankle_lateral=ankle))
    assert codes(result) & {"markers_rebuilt", "markers_taken_out"}
    assert_same_curves(result.data)


def test_ankles_that_stand_in_for_hidden_heels_give_no_step_width():
    heel = signals.where_seen(WALK.points["left_heel"], WALK.times_s < WALK.duration_s / 3)
    data = gaitplug.analyze(changed(WALK, left_heel=heel)).data
    assert data["spatiotemporal"]["step_width_m"]["mean"] is None
    assert "heels" in data["not_measured"]["step_width_m"]
    length_m = CONTROL["spatiotemporal"]["stride_length_m"]["mean"]
    assert data["spatiotemporal"]["stride_length_m"]["mean"] == pytest.approx(length_m, rel=0.03)


def test_a_wand_that_fell_off_withholds_its_leg():
    data = gaitplug.analyze(changed(WALK, left_thigh=frozen(WALK.points["left_thigh"], slice(50, None)))).data
    assert "left_knee_flexion" not in data["curves"] and "right_knee_flexion" in data["curves"]


@pytest.mark.parametrize(
    "options", [{}, {"treadmill": True}, {"standing_s": (3, 3)}, {"speed_mps": 0.2, "cadence_spm": 50}]
)
@pytest.mark.parametrize("rate_hz", [30, 200])
def test_a_foot_at_rest_is_no_gap(options, rate_hz):
    walk = synthetic_walk(rate_hz=rate_hz, **options)
    assert straight.find(of_markers(walk).points, rate_hz, 0.9) == []


def test_a_filtered_line_is_found_in_2d():
    filmed = project(synthetic_walk(rate_hz=30, noise_m=0.002))
    points = {**filmed.points, "left_ankle": bridged(filmed.points["left_ankle"], slice(50, 70))}
    found = straight.find({name: signals.lowpass(at, 30, 6) for name, at in points.items()}, 30, 300)
    assert {name for name, _ in found} == {"left_ankle"}
    assert min(frames.start for _, frames in found) <= 50 and max(frames.stop for _, frames in found) >= 70


def test_another_persons_static_lends_nothing():
    walk, other = WALK.replace(subject=Subject()), of_markers(synthetic_static(height_m=1.66))
    result = gaitplug.analyze([walk, other])
    assert "static_refused" in codes(result)
    assert result.data["subject"]["height_m"] is None
    assert result.data["curves"] == gaitplug.analyze(walk).data["curves"]


def test_the_static_that_fits_is_chosen():
    other = of_markers(synthetic_static(height_m=1.66, name="synthetic_walk_static"))
    assert gaitplug.analyze([WALK, other, STATIC]).data["trials"][0]["static"] == STATIC.name


def test_exchanged_knees_do_not_cost_the_static():
    control = gaitplug.analyze([WALK, STATIC]).data
    for walk, static in ((exchanged(WALK, LEG[1:2]), STATIC), (WALK, exchanged(STATIC, LEG[1:2]))):
        assert gaitplug.analyze([walk, static]).data["curves"] == control["curves"]


@pytest.mark.parametrize("walk", [WALK, WITH_ANGLES])
def test_a_wand_that_slipped_withholds_its_leg(walk):
    static = changed(STATIC, left_thigh=STATIC.points["left_thigh"] + [0, 0, 0.03])
    data = gaitplug.analyze([walk, static]).data
    assert "left_hip_rotation" not in data["curves"] and "right_hip_rotation" in data["curves"]
    assert "LTHI" in data["trials"][0]["warnings"][0]


def test_a_cluster_that_slipped_withholds_its_leg(data):
    folder = data / "c3d/horst2019"
    walk, static = (gaitplug.load(folder / name) for name in ("S01_0002_Gait.c3d", "S01_0001_Static.c3d"))
    raised = {name: static.points[name] + [0, 0, 0.04] for name in static.details.clusters["right_thigh"]}
    trial = gaitplug.analyze([walk, changed(static, **raised)]).analysis.trials[0].trial
    assert trial.withheld("right_hip_rotation") and not trial.withheld("left_hip_rotation")


@pytest.mark.parametrize("height_m", [1.58, 1.66])
def test_markers_tell_two_people_apart(height_m):
    walks = [one.replace(subject=Subject()) for one in (WALK, of_markers(synthetic_walk(height_m=height_m)))]
    data = gaitplug.analyze([*walks, walks[0].replace(name="again")]).data
    assert [pool["condition"] for pool in data["conditions"]] == ["person 1", "person 2"]


def test_two_names_are_two_people_where_no_markers_join_them():
    filmed = project(synthetic_walk(rate_hz=30))
    walks = [filmed.replace(subject=dataclasses.replace(filmed.subject, id=name)) for name in "AB"]
    assert len(gaitplug.analyze(walks).data["conditions"]) == 2


def test_a_cohorts_folder_of_two_sizes_is_not_one_person(tmp_path):
    def seen(*heights_m):
        walks = (synthetic_walk(height_m=height_m).replace(subject=Subject()) for height_m in heights_m)
        return [people.Identity(tmp_path / "walk.trc", None, *people.stated(walk)) for walk in walks]

    assert people.difference(seen(1.58, 1.8)) == "show legs of different lengths"
    assert people.difference(seen(1.8, 1.8)) is None


def test_a_heel_left_lying_on_the_floor_fakes_no_limp(tmp_path):
    trial = read({**WALK.points, "right_heel": frozen(WALK.points["right_heel"], slice(None))}, tmp_path)
    data = gaitplug.analyze(trial).data
    assert {note["code"] for note in data["trials"][0]["withheld"]} >= {"marker_loose", "unlike_feet"}
    assert "right_ankle_dorsiflexion" not in data["curves"] and "left_ankle_dorsiflexion" in data["curves"]
    for key in ("stance_pct", "step_time_s", "step_length_m", "step_width_m"):
        assert data["spatiotemporal"][key]["mean"] is None
    assert data["spatiotemporal"]["speed_mps"]["mean"] == pytest.approx(1.25, rel=0.02)


def test_an_ankle_with_no_whole_cycle_is_not_called_normal():
    toe = signals.where_seen(WALK.points["right_mt2"], WALK.times_s % 1 > 0.3)
    data = gaitplug.analyze(changed(WALK, right_mt2=toe)).data
    assert CONTROL["indices"]["normative"]["outside_normal"] is False
    assert "the right ankle could not be judged" in data["indices"]["normative"]["no_verdict"]
    assert "every cycle" in data["not_measured"]["right_ankle_dorsiflexion"]
