import numpy as np
import pytest

import gaitplug
from benchmarks.datasets import unpacked
from gaitplug import InputError, signals
from gaitplug.testing import synthetic_walk
from tests.formats.opensim_samples import KEYPOINTS, STUDY, coordinates, history, save_mot, save_trc

WALK = synthetic_walk(strides=5, rate_hz=60, medial_markers=True, noise_m=0.002)


def changed(walk, change):
    return walk.replace(points={name: change(name, point.copy()) for name, point in walk.points.items()})


def filtered(walk):
    return changed(walk, lambda name, point: signals.lowpass(point, 60, 6))


def held(walk, names, start, stop):
    def hold(name, point):
        point[start:stop] = point[start - 1] if name in names else point[start:stop]
        return point

    return changed(walk, hold)


def project(folder, walk=WALK, name="trial"):
    save_trc(folder / f"pose-3d/{name}_0-400.trc", walk, KEYPOINTS)
    save_trc(folder / f"pose-3d/{name}_0-399_filt_butterworth.trc", filtered(walk), KEYPOINTS)
    (folder / "Config.toml").write_text("[project]\nparticipant_height = 'auto'\n")
    return folder


def test_the_most_processed_stage_is_read(tmp_path):
    assert gaitplug.load(project(tmp_path)).details["stage"] == "trial_0-399_filt_butterworth.trc"
    stem = "trial_0-399_filt_butterworth_LSTM"
    save_trc(tmp_path / f"pose-3d/{stem}.trc", filtered(WALK), KEYPOINTS | STUDY)
    (tmp_path / f"pose-3d/{stem}.c3d").write_text("its twin is never opened")
    mot = save_mot(tmp_path / f"kinematics/{stem}.mot", WALK)
    for path in (tmp_path, tmp_path / "pose-3d", tmp_path / "kinematics", mot):
        trial = gaitplug.load(path)
        assert (trial.source, trial.details["stage"], trial.details["filtered"]) == (
            "pose2sim",
            f"{stem}.trc",
            True,
        )
        assert trial.angles["left_knee_flexion"].convention == "opensim"
        assert not trial.doubts
    assert not gaitplug.load(tmp_path / "pose-3d/trial_0-400.trc").details["filtered"]


@pytest.mark.parametrize("stem", ["trial_0-400", "trial_0-399_filt_butterworth"])
def test_filtered_kinematics_are_the_most_processed_stage(tmp_path, stem):
    def offset_deg(path):
        knees = (trial.angles["left_knee_flexion"].values for trial in (gaitplug.load(path), WALK))
        return round(np.mean(np.subtract(*knees)), 2)

    plain = save_mot(project(tmp_path) / f"kinematics/{stem}.mot", WALK)
    sha256, columns = gaitplug.load(tmp_path).sha256, coordinates(WALK)
    columns["knee_angle_l"] = columns["knee_angle_l"] + 2
    smooth = save_mot(plain.with_stem(f"{stem}_filt_one_euro"), WALK, columns)
    assert [offset_deg(path) for path in (tmp_path, plain.parent, smooth, plain)] == [2, 2, 2, 0]
    assert gaitplug.load(tmp_path).sha256 == sha256
    (copies := tmp_path / "copies").mkdir()
    for file in (plain, smooth, tmp_path / f"pose-3d/{stem}.trc"):
        file.rename(copies / file.name)
    assert offset_deg(copies) == 2


def test_the_angles_of_filtered_markers_are_not_those_of_the_raw_ones(tmp_path):
    raw = save_trc(tmp_path / "pose-3d/t_0-400.trc", WALK, KEYPOINTS)
    save_trc(raw.with_stem("t_0-400_filt_kalman"), filtered(WALK), KEYPOINTS)
    save_mot(tmp_path / "kinematics/t_0-400_filt_kalman.mot", WALK)
    assert gaitplug.load(tmp_path).details["stage"] == "t_0-400_filt_kalman.trc"
    assert not gaitplug.load(raw).angles


def test_a_batch_names_its_trials_by_folder(tmp_path):
    (tmp_path / "Config.toml").write_text("[project]\nparticipant_height = 1.81\n")
    for name in ("P1/slow", "P1/fast"):
        (project(tmp_path / name) / "Config.toml").write_text("[project]\n")
    trials = gaitplug.load_all(tmp_path)
    assert [(trial.name, trial.subject.height_m) for trial in trials] == [
        ("P1/fast", 1.81),
        ("P1/slow", 1.81),
    ]


def test_the_person_who_walks_is_read(tmp_path):
    rng = np.random.default_rng(0)
    project(tmp_path, changed(WALK, lambda name, point: point[0] + rng.normal(0, 0.01, point.shape)), "t_P1")
    project(tmp_path, WALK, "t_P2")
    assert gaitplug.load(tmp_path).details["stage"].startswith("t_P2")
    assert gaitplug.load(tmp_path, person=0).details["stage"].startswith("t_P1")
    with pytest.raises(InputError, match="has no person 2"):
        gaitplug.load(tmp_path, person=2)


@pytest.mark.parametrize("names", [["left_knee"], ["left_ankle", "left_heel", "left_toe"]])
@pytest.mark.parametrize(("frames", "raw"), [(25, True), (70, False)])
def test_frozen_gaps_are_left_out(tmp_path, names, frames, raw):
    project(tmp_path, held(WALK, names, 150, 150 + frames))
    if not raw:
        (tmp_path / "pose-3d/trial_0-400.trc").unlink()
    trial = gaitplug.load(tmp_path)
    assert np.isnan(trial.points[names[0]][152 : 148 + frames]).all()
    assert np.isfinite(trial.points[names[0]][:130]).all() and np.isfinite(trial.points["right_knee"]).all()
    assert "held still" in history(trial)
    cycles = [c for c in gaitplug.analyze(trial).to_dict()["trials"][0]["cycles"] if c["side"] == "left"]
    assert cycles and all(c["end_s"] < 150 / 60 or c["start_s"] > (150 + frames) / 60 for c in cycles)


def test_a_foot_that_truly_rests_is_kept(tmp_path):
    trial = gaitplug.load(project(tmp_path, synthetic_walk(rate_hz=30, medial_markers=True)))
    assert not trial.doubts and "held still" not in history(trial)


def test_fps_corrects_the_clock(tmp_path):
    assert gaitplug.load(project(tmp_path), fps=120).rate_hz == pytest.approx(120)


def test_a_project_that_was_not_triangulated_gives_each_camera(data):
    trials = gaitplug.load_all(unpacked("pose2sim/multiperson_pose_json.tar.gz"), fps=60)
    assert [(trial.name, trial.source, trial.space) for trial in trials] == [
        (f"cam0{i}", "pose2sim", "image") for i in range(1, 5)
    ]
    with pytest.raises(InputError, match="no walking"):
        gaitplug.analyze(trials)
