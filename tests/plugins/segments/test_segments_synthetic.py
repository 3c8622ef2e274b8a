import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gaitplug.context import Context
from gaitplug.landmarks import SIDES, mirrored
from gaitplug.notes import zero_of
from gaitplug.testing import Limp, project, synthetic_static, synthetic_walk
from gaitplug_segments import Segments

WALK = synthetic_walk(strides=2, medial_markers=True, limp=Limp("left", step_pct=8, knee_deg=10))
STATIC = synthetic_static(medial_markers=True, heading_deg=70)
CENTRES, MEDIAL, WANDS = ("hip", "knee", "ankle"), ("knee_medial", "ankle_medial"), ("thigh", "shank")
SAGITTAL = ("hip_flexion", "knee_flexion", "ankle_dorsiflexion")


def without(trial, *parts):
    points = {name: point for name, point in trial.points.items() if name.partition("_")[2] not in parts}
    return trial.replace(points=points, angles={})


def adding(trial, **points):
    return trial.replace(points={**trial.points, **points})


def measure(trial, static=None, **options):
    context, trial = Context.create(**options), trial.replace(static=static)
    assert Segments().lacks(trial, context) is None
    return Segments().measure(trial, context)


def worst_deg(ours, truth=WALK, angles=None):
    names = [f"{side}_{angle}" for side in SIDES for angle in angles] if angles else ours.angles
    return max(np.abs(ours.angles[name].values - truth.angles[name].values).max() for name in names)


def assert_true_angles(ours):
    """A foot of two markers takes its roll from the tibia, which Plug-in Gait's heading pays for."""
    heading = {"ankle_rotation", "foot_progression"}
    assert len(given_angles(ours)) == 12
    assert worst_deg(ours, angles=given_angles(ours).keys() - heading) < 1
    assert worst_deg(ours, angles=heading) < 2.5


def given_angles(trial):
    return {name.partition("_")[2]: signal.convention for name, signal in trial.angles.items()}


def told(trial, words):
    return any(words in note.text for note in trial.history)


def with_wands_turned(trial, angle_deg):
    turned = {}
    for side in SIDES:
        for wand, top, bottom in (("thigh", "hip", "knee"), ("shank", "knee", "ankle")):
            origin, axis = trial.points[f"{side}_{top}"], trial.points[f"{side}_{bottom}"]
            axis = (axis - origin) / np.linalg.norm(axis - origin, axis=1, keepdims=True)
            turn = Rotation.from_rotvec(axis * angle_deg, degrees=True)
            turned[f"{side}_{wand}"] = origin + turn.apply(trial.points[f"{side}_{wand}"] - origin)
    return adding(trial, **turned)


def with_clusters(trial, label):
    """Four markers on each thigh and shank."""
    markers = {}
    for side in SIDES:
        for segment, top, joint in (("THIGH", "hip", "knee"), ("SHANK", "knee", "ankle")):
            centre = trial.points[f"{side}_{joint}"]
            up, out = trial.points[f"{side}_{top}"] - centre, trial.points[f"{side}_{joint}_lateral"] - centre
            for i, (rise, fore) in enumerate(((0.3, 1), (0.3, -1), (0.55, 1), (0.55, -1))):
                name = label.format(side=side[0].upper(), segment=segment, i=i + 1, count=len(markers))
                markers[name] = centre + rise * up + 1.3 * out + 2 * fore * np.cross(up, out)
    return adding(trial, **markers)


@pytest.mark.parametrize(
    ("absent", "convention"), [(MEDIAL, "plug-in-gait"), ((), "plug-in-gait"), (WANDS, "anatomical")]
)
@pytest.mark.parametrize("static", [STATIC, None])
def test_it_recovers_the_true_angles_and_centres(absent, convention, static):
    ours = measure(without(WALK, *CENTRES, *absent), static and without(static, *CENTRES, *absent))
    assert set(given_angles(ours).values()) == {convention}
    assert_true_angles(ours)
    for name in (f"{side}_{joint}" for side in SIDES for joint in CENTRES):
        assert ours.points[name] == pytest.approx(WALK.points[name], abs=0.005)


@given(st.floats(-70, 70))
def test_a_static_with_medial_markers_calibrates_turned_wands(angle_deg):
    walk, static = (with_wands_turned(trial, angle_deg) for trial in (WALK, STATIC))
    assert_true_angles(measure(without(walk, *CENTRES, *MEDIAL), without(static, *CENTRES)))


def test_a_knee_alignment_device_calibrates_turned_wands():
    static, device = with_wands_turned(STATIC, 25), {}
    for side in SIDES:
        apex, knee = static.points[f"{side}_knee_lateral"], static.points[f"{side}_knee"]
        out, up = ((v - knee) / np.linalg.norm((v - knee)[0]) for v in (apex, static.points[f"{side}_hip"]))
        arms = {"KAX": out, "KD1": up, "KD2": np.cross(out, up)}
        device |= {side[0].upper() + label: apex + 0.1 * arm for label, arm in arms.items()}
    static = adding(without(static, *CENTRES, *MEDIAL, "knee_lateral"), **device)
    assert_true_angles(measure(without(with_wands_turned(WALK, 25), *CENTRES, *MEDIAL), static))


def test_cross_talk_removes_most_of_a_turned_thigh_wand_and_says_so():
    ours = measure(without(with_wands_turned(WALK, 30), *CENTRES, *MEDIAL))
    assert worst_deg(ours, angles=["hip_rotation"]) < 12
    assert told(ours, "aligned by how the knees bend")
    assert all(ours.withheld(zero_of(f"{side}_hip_rotation")) for side in SIDES)
    assert not ours.withheld("left_hip_rotation", zero_of("left_hip_flexion"))


def test_a_marker_on_the_front_is_not_taken_for_a_wand():
    ours = measure(without(with_wands_turned(WALK, 85), *CENTRES, *MEDIAL))
    assert "hip_rotation" not in given_angles(ours)
    assert worst_deg(ours, angles=SAGITTAL) < 4


@pytest.mark.parametrize("label", ["{side}_{segment}_{i}", "marker {count}"])
def test_clusters_carry_the_landmarks_of_the_static(label):
    static = without(with_clusters(STATIC, label), *CENTRES, *WANDS)
    walk = without(with_clusters(WALK, label), *CENTRES, *WANDS, *MEDIAL, "knee_lateral", "ankle_lateral")
    assert "static" in Segments().lacks(walk, Context.create())
    ours = measure(walk, static)
    assert len(given_angles(ours)) == 12
    assert worst_deg(ours) < 2


def test_keypoints_give_only_what_they_determine():
    markers = ("asis", "psis", "knee_lateral", "ankle_lateral", "mt2", *MEDIAL, *WANDS)
    ours = measure(without(WALK, *markers))
    assert (
        given_angles(ours).keys().isdisjoint({"pelvis_tilt", "hip_rotation", "knee_varus", "knee_rotation"})
    )
    assert given_angles(ours)["hip_flexion"] == "from-vertical"
    assert worst_deg(ours, angles=["knee_flexion", "pelvis_obliquity", "pelvis_rotation"]) < 1.5


@pytest.mark.parametrize(("slope_deg", "unless_told_deg"), [(4, -2), (6, -5)])
def test_foot_flat_decides_between_the_markers_and_the_floor(slope_deg, unless_told_deg):
    def high_heels(trial):
        heel, toe, ankle = (trial.points[f"left_{part}"] for part in ("heel", "mt2", "ankle"))
        up = np.cross(np.cross(toe - heel, ankle - heel), toe - heel)
        lift = np.tan(np.radians(slope_deg)) * np.linalg.norm((toe - heel)[0]) / np.linalg.norm(up[0])
        return without(adding(trial, left_heel=heel + lift * up), *CENTRES)

    for flat, error_deg in (("yes", 0), (None, unless_told_deg), ("no", -slope_deg)):
        ours = measure(high_heels(WALK), high_heels(STATIC), foot_flat=flat)
        errors = ours.angles["left_ankle_dorsiflexion"].values - WALK.angles["left_ankle_dorsiflexion"].values
        assert errors == pytest.approx(error_deg, abs=0.3)


def test_a_raised_heel_in_the_static_is_not_taken_for_flat():
    static = synthetic_static()
    ankle, knee_axis = static.points["left_ankle"], Rotation.from_euler("y", 20, degrees=True)
    tipped = {n: ankle + knee_axis.apply(static.points[n] - ankle) for n in ("left_heel", "left_mt2")}
    ours = measure(without(WALK, *CENTRES, *MEDIAL), adding(static, **tipped))
    assert worst_deg(ours, angles=["ankle_dorsiflexion"]) < 1
    assert told(ours, "left heel is raised")


def test_gaps_and_stray_medial_markers_stay_gaps():
    knee, medial = WALK.points["left_knee_lateral"].copy(), WALK.points["right_knee_medial"].copy()
    knee[50:60], medial[100:105] = np.nan, medial[100:105] + np.array([0, 0.08, 0])
    ours = measure(adding(without(WALK, *CENTRES, *WANDS), left_knee_lateral=knee, right_knee_medial=medial))
    for side, frames in (("left", range(50, 60)), ("right", range(100, 105))):
        assert np.flatnonzero(np.isnan(ours.angles[f"{side}_knee_flexion"].values)).tolist() == list(frames)


@pytest.mark.parametrize("gait", [{"treadmill": True}, {"out_and_back": True, "strides": 10}])
def test_rotation_is_against_the_direction_of_travel(gait):
    walk = synthetic_walk(heading_deg=130, **gait)
    ours = measure(without(walk, *CENTRES))
    straight = np.abs(walk.times_s - walk.duration_s / 2) > 2.5 * ("strides" in gait)
    for name in ("left_pelvis_rotation", "right_foot_progression"):
        assert np.percentile(np.abs(ours.angles[name].values - walk.angles[name].values)[straight], 90) < 2


@given(st.floats(-180, 180), st.tuples(*[st.floats(-20, 20)] * 3), st.sampled_from([MEDIAL, WANDS]))
def test_turning_or_moving_the_lab_changes_nothing(heading_deg, shift_m, absent):
    walk, static = (without(trial, *CENTRES, *absent) for trial in (WALK, STATIC))
    turn = Rotation.from_euler("z", heading_deg, degrees=True)
    moved = walk.replace(points={name: turn.apply(point) + shift_m for name, point in walk.points.items()})
    assert worst_deg(measure(moved, static), measure(walk, static)) < 1e-6


@given(st.integers(0, 100), st.sampled_from([MEDIAL, WANDS]))
def test_mirroring_swaps_the_sides(seed, absent):
    walk = synthetic_walk(strides=1, medial_markers=True, limp=Limp(step_pct=10), noise_m=0.001, seed=seed)
    walk = without(walk, *CENTRES, *absent)
    mirror = walk.replace(points={mirrored(name): point * [-1, 1, 1] for name, point in walk.points.items()})
    swapped = {mirrored(name): signal for name, signal in measure(mirror).angles.items()}
    assert worst_deg(measure(walk), walk.replace(angles=swapped)) < 1e-6


PARTS = ["asis", "psis", "heel", "mt2", "toe", "knee_lateral", "ankle_lateral", *CENTRES, *MEDIAL, *WANDS]
SOME = st.sets(st.sampled_from(PARTS))


@settings(max_examples=150)
@given(SOME, st.none() | SOME)
def test_any_subset_of_markers_gives_sound_knees_or_a_reason(absent, absent_standing):
    static = None if absent_standing is None else without(STATIC, *absent_standing)
    walk = without(WALK, *absent).replace(
        static=static, subject=dataclasses.replace(WALK.subject, measures={})
    )
    if reason := Segments().lacks(walk, Context.create()):
        assert reason.startswith("needs ")
    else:
        assert worst_deg(measure(walk, static), angles=["knee_flexion"]) < 5


def test_a_video_is_refused():
    assert "3D" in Segments().lacks(project(WALK), Context.create())
