"""No number depends on where a file's axes and origin lie, or on a height that cannot be right."""

import dataclasses

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import gaitplug
from gaitplug import OptionError, pipeline
from gaitplug.context import Context
from gaitplug.testing import Limp, project, synthetic_static, synthetic_walk
from gaitplug.trial import Plate, Subject

WALK = synthetic_walk(noise_m=0.0005)
PELVIS = ("pelvis_tilt", "pelvis_obliquity", "pelvis_rotation")


def run(trial, **options):
    return pipeline.run(trial, Context.create(**options))


def codes(analysis):
    return {note.code for note in analysis.trial.history}


def turn(axes, *degrees):
    return Rotation.from_euler(axes, degrees, degrees=True).as_matrix().reshape(3, 3)


def moved(trial, change):
    return trial.replace(points={name: change(point) for name, point in trial.points.items()})


def turned(trial, matrix):
    return moved(trial, lambda point: point @ matrix.T).replace(
        static=trial.static and turned(trial.static, matrix)
    )


def assert_same(found, control, within_deg=0.7):
    assert len(found.cycles) == len(control.cycles)
    for cycle, right in zip(found.cycles, control.cycles, strict=True):
        assert cycle.start_s == pytest.approx(right.start_s, abs=0.005)
        for name in ("stride_length_m", "step_width_m"):
            assert cycle.parameters[name] == pytest.approx(right.parameters[name], abs=0.004)
    for name, angle in control.trial.angles.items():
        np.testing.assert_allclose(
            found.trial.angles[name].values, angle.values, atol=within_deg, err_msg=name
        )


def with_lab_angles(walk, matrix):
    """Turned, with the pelvis and foot angles that Plug-in Gait gives against the X axis."""
    walk, angles = turned(walk, matrix), dict(walk.angles)
    for side, sign in (("left", 1), ("right", -1)):
        signs = np.array([1, sign, -sign])
        own = np.column_stack([angles[f"{side}_{name}"].values for name in PELVIS]) * signs
        pelvis = Rotation.from_matrix(matrix) * Rotation.from_euler("YXZ", own, degrees=True)
        new = dict(zip(PELVIS, (pelvis.as_euler("YXZ", degrees=True) * signs).T, strict=True))
        foot = walk.points[f"{side}_mt2"] - walk.points[f"{side}_heel"]
        before = foot @ matrix
        change = np.arcsin(foot[:, 1] / np.linalg.norm(foot, axis=1))
        change -= np.arcsin(before[:, 1] / np.linalg.norm(before, axis=1))
        new["foot_progression"] = angles[f"{side}_foot_progression"].values - sign * np.degrees(change)
        angles |= {
            f"{side}_{k}": dataclasses.replace(angles[f"{side}_{k}"], values=v) for k, v in new.items()
        }
    return walk.replace(angles=angles)


def on_a_ramp(walk, slope_deg):
    """The floor rises, and the body stays above the feet."""
    return moved(walk, lambda point: point + np.outer(point[:, 0], [0, 0, np.tan(np.radians(slope_deg))]))


def with_plate(walk, corners, force):
    corners_m = np.array([[0, 0, 0], [0.6, 0, 0], [0.6, 0.4, 0], [0, 0.4, 0.0]]) @ corners.T
    force_n = np.tile(force[:, 2] * 700, (len(walk.times_s), 1))
    return walk.replace(plates=(Plate(walk.times_s, corners_m, force_n, 0 * force_n + corners_m.mean(0)),))


@pytest.mark.parametrize("kind", [{}, {"treadmill": True}, {"out_and_back": True}, {"limp": Limp("left")}])
@pytest.mark.parametrize("degrees", [(0, 3, 0), (0, 0, -4), (40, -15, 0), (130, 10, 11), (250, 0, 15)])
def test_tilted_axes_change_nothing(kind, degrees):
    walk = synthetic_walk(noise_m=0.0005, **kind).replace(angles={}, events=(), static=synthetic_static())
    found = run(turned(walk, turn("ZYX", *degrees)))
    assert "levelled" in codes(found)
    assert_same(found, run(walk), within_deg=1.0)


def test_one_stride_shows_the_floor():
    walk = synthetic_walk(noise_m=0.0005).replace(angles={})
    first_s, last_s = walk.event_times_s("left", "foot_strike")[1:3]
    stride = {"start": first_s - 0.02, "end": last_s + 0.02}
    assert_same(run(turned(walk, turn("Y", 7)), **stride), run(walk, **stride))


def test_a_level_lab_keeps_its_points_whatever_the_shoes_and_the_lean():
    raised = {name: point + [0, 0, 0.03 * name.startswith("left")] for name, point in WALK.points.items()}  # noqa: RUF005
    leaning = moved(WALK, lambda point: point + np.outer(point[:, 2], [0.1, 0.03, 0]))
    for walk in (WALK, WALK.replace(points=raised), leaning):
        assert not codes(run(walk)) & {"levelled", "on_a_ramp", "lean_or_tilt", "no_floor"}


def test_a_lean_that_could_be_a_tilt_costs_only_the_obliquity():
    found = run(moved(WALK, lambda point: point + np.outer(point[:, 2], [0, 0.05, 0])))
    assert "lean_or_tilt" in codes(found) and "levelled" not in codes(found)
    assert set(WALK.angles) - set(found.trial.angles) == {"left_pelvis_obliquity", "right_pelvis_obliquity"}


def test_a_static_from_a_level_calibration_is_not_tilted_with_the_walk():
    walk = WALK.replace(angles={}, static=synthetic_static())
    assert_same(run(turned(walk, turn("Y", 12)).replace(static=walk.static)), run(walk))


@pytest.mark.parametrize("plates_tilt", [True, False])
def test_forces_end_up_vertical(plates_tilt):
    tilt = turn("YX", 8, 5)
    walk = with_plate(turned(WALK, tilt), *[tilt if plates_tilt else np.eye(3)] * 2)
    [plate] = pipeline.run(walk, Context.create(), until="preprocessing").trial.plates
    assert plate.force_n[0] == pytest.approx([0, 0, 700], abs=5)
    assert np.ptp(plate.corners_m[:, 2]) < 0.005


def test_a_ramp_is_not_levelled():
    gentle = on_a_ramp(WALK, 4)
    ramps = (
        run(on_a_ramp(WALK, 10)),
        run(gentle, ramp=True),
        run(with_plate(gentle, turn("Y", -4), np.eye(3))),
    )
    for found in ramps:
        assert "levelled" not in codes(found) and found.trial.withheld("indices").code == "on_a_ramp"
        assert found.trial.angles["left_pelvis_tilt"].values == pytest.approx(
            WALK.angles["left_pelvis_tilt"].values, abs=0.1
        )


def test_an_export_keeps_the_files_own_axes(tmp_path):
    tilted = turned(WALK, turn("Y", 6))
    [path] = gaitplug.export(tilted, "c3d", tmp_path / "walk.c3d")
    assert gaitplug.load(path).points["left_heel"] == pytest.approx(tilted.points["left_heel"], abs=1e-5)


@pytest.mark.parametrize("degrees", [(20, 0, 0), (-35, 0, 0), (0, 12, 0), (15, -8, 9)])
def test_a_files_own_angles_are_taken_against_floor_and_travel(degrees):
    walk, matrix = synthetic_walk(), turn("ZYX", *degrees)
    assert_same(run(with_lab_angles(walk, matrix)), run(walk), within_deg=1.0)
    assert_same(run(turned(walk, matrix)), run(walk), within_deg=1.0)  # its program had done so already


def test_angles_alone_lose_the_directions_that_nothing_can_check():
    askew = run(with_lab_angles(WALK, turn("Z", 20)).replace(points={})).trial.angles
    assert "left_knee_flexion" in askew and not {"left_pelvis_rotation", "right_foot_progression"} & set(
        askew
    )
    assert set(run(WALK.replace(points={})).trial.angles) == set(WALK.angles)


@pytest.mark.parametrize("follows", [(1, 1, 1), (1, 1, 0)])
def test_an_origin_in_the_pelvis_is_no_treadmill(follows):
    walk = WALK.replace(angles={}, events=(), static=synthetic_static())
    found = run(moved(walk, lambda point: point - walk.points["mid_hip"] * follows))
    assert found.trial.details.belt_speed_mps is None
    assert found.trial.withheld("speed_mps").code == "origin_follows_pelvis"
    control = run(walk)
    for cycle, right in zip(found.cycles, control.cycles, strict=True):
        assert cycle.parameters["speed_mps"] is None
        assert cycle.start_s == pytest.approx(right.start_s, abs=0.01)  # a frame
    for name, angle in control.trial.angles.items():
        assert found.trial.angles[name].values == pytest.approx(angle.values, abs=1)


def test_a_treadmill_keeps_its_speed():
    assert run(synthetic_walk(treadmill=True)).trial.details.belt_speed_mps == pytest.approx(1.25, rel=0.01)


@pytest.mark.parametrize(
    ("scale", "subject"), [(0.7, WALK.subject), (1.3, WALK.subject), (1 / 2.54, Subject(age_years=40))]
)
def test_a_body_of_the_wrong_size_gives_no_lengths_and_no_verdict(scale, subject):
    data = gaitplug.analyze(moved(WALK, lambda point: scale * point).replace(subject=subject)).data
    assert data["spatiotemporal"]["speed_mps"]["mean"] is None and not data["indices"]
    assert data["spatiotemporal"]["cadence_spm"]["mean"] == pytest.approx(110, rel=0.01)


def test_only_a_files_own_angles_outlive_a_wrong_scale():
    small = moved(WALK, lambda point: 0.7 * point)
    assert "left_hip_adduction" in run(small).trial.angles
    assert "left_hip_adduction" not in run(small, angles="segments").trial.angles


def test_short_legs_beneath_a_usual_trunk_are_a_build():
    hip_m = WALK.points["mid_hip"]
    walk = moved(WALK, lambda p: np.where(p[:, 2:] < hip_m[:, 2:] - 0.1, hip_m + 0.55 * (p - hip_m), p))
    assert "wrong_scale" not in codes(run(walk.replace(subject=Subject(height_m=1.35))))


def test_two_witnesses_overrule_a_height():
    for walk, options in (
        (WALK, {"height": 1.27}),
        (WALK.replace(subject=Subject()), {"height": 0.7, "age": 40}),
    ):
        data = gaitplug.analyze(walk, **options).data
        assert data["subject"]["height_m"] == walk.subject.height_m
        assert data["spatiotemporal"]["speed_mps"]["mean"] == pytest.approx(1.25, rel=0.01)


@pytest.mark.parametrize(
    ("subject", "options"), [(Subject(), {"height": 0.7, "age": 40}), (WALK.subject, {"height": 1.27})]
)
def test_a_doubtful_height_scales_no_video(subject, options):
    data = gaitplug.analyze(project(synthetic_walk(strides=3)).replace(subject=subject), **options).data
    assert data["spatiotemporal"]["speed_mps"]["mean"] is None
    assert "--height" in data["trials"][0]["warnings"][0]


@pytest.mark.parametrize(("typed", "meant"), [(69, "inches, give 1.75"), (168, "centimetres, give 1.68")])
def test_a_height_in_another_unit_is_converted_in_the_refusal(typed, meant):
    with pytest.raises(OptionError, match=meant):
        gaitplug.analyze(WALK, height=typed)
