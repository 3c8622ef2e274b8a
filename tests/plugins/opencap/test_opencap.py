import hashlib
import shutil
import zipfile

import numpy as np
import pytest
from scipy.signal import find_peaks

import gaitplug
from gaitplug import InputError
from gaitplug.comparison import measurement_setup
from gaitplug.formats.mot import read_mot
from gaitplug.host import Host
from gaitplug.testing import synthetic_static, synthetic_walk
from tests.formats.opensim_samples import OPENCAP, coordinates, history, save_mot, save_trc

WALK = synthetic_walk(strides=3, rate_hz=60, medial_markers=True, heading_deg=70)
METADATA = "gender_mf: Woman\nheight_m: 1.72\nmass_kg: 61.0\nsubjectID: 007\nopenSimModel: LaiUhlrich2022\n"
TRC, MOT = "MarkerData/walk.trc", "OpenSimData/Kinematics/walk.mot"


@pytest.fixture
def session(tmp_path):
    folder = tmp_path / "downloads" / "OpenCapData_é 1"
    save_trc(folder / TRC, WALK, OPENCAP)
    save_mot(folder / MOT, WALK, coordinates(WALK, 70))
    save_trc(folder / "MarkerData/neutral.trc", synthetic_static(medial_markers=True), OPENCAP)
    (folder / "MarkerData/._walk.trc").write_bytes(b"\0\5")
    (folder / "sessionMetadata.yaml").write_text(METADATA)
    return folder


def zipped(session):
    return shutil.make_archive(session.parent.parent / "OpenCapData_1", "zip", session.parent)


@pytest.mark.parametrize("given", [".", "..", TRC, MOT, "zip"])
def test_every_way_in_gives_the_same_trial(session, given):
    trial = gaitplug.load(zipped(session) if given == "zip" else session / given, trial="walk")
    assert (trial.source, trial.details["filtered"]) == ("opencap", True)
    assert (trial.static.name, trial.static.is_static) == ("neutral", True)
    subject = trial.subject
    assert (subject.id, subject.height_m, subject.mass_kg, subject.sex) == ("007", 1.72, 61, "female")
    assert trial.sha256 == gaitplug.load(session / TRC).sha256
    np.testing.assert_allclose(trial.points["left_heel"], WALK.points["left_heel"], atol=1e-5)
    for name, angle in trial.angles.items():
        np.testing.assert_allclose(angle.values, WALK.angles[name].values, atol=0.5, err_msg=name)


MONOCULAR = {
    label.removesuffix("_study").replace("midHip", "MidHip"): name for label, name in OPENCAP.items()
}


def recorded(session, trc, mot=None, names=OPENCAP, knee_deg=0):
    """The walk, with an offset of the knee that tells its MOT from others."""
    save_trc(session / "MarkerData" / trc, WALK, names)
    columns = coordinates(WALK, 70)
    if mot:
        save_mot(session / mot, WALK, columns | {"knee_angle_l": columns["knee_angle_l"] + knee_deg})


def knee_offset_deg(trial):
    knees = (t.angles["left_knee_flexion"].values for t in (trial, WALK))
    return round(np.mean(np.subtract(*knees)), 2)


@pytest.mark.parametrize("route", ["", "OpenPose_default", "mmpose_0.8/2-cameras"])
def test_the_layout_of_opencap_core(tmp_path, route):
    folder, mot = tmp_path / "in/session", f"OpenSimData/{route}/Kinematics/walk_LSTM.mot"
    trc = f"{route}/PostAugmentation_v0.3/walk_LSTM.trc".lstrip("/")
    recorded(folder, trc, mot, knee_deg=3)
    recorded(folder, f"{route}/PreAugmentation/walk.trc".lstrip("/"))
    for given in (folder, folder / mot, zipped(folder)):
        trial = gaitplug.load(given)
        assert (trial.name, trial.condition, knee_offset_deg(trial)) == ("walk", None, 3)
    # Corrections that were saved before these angles were read must still apply.
    hashed = [folder / "MarkerData" / trc] + ([] if route else [folder / mot])
    assert trial.sha256 == hashlib.sha256(b"".join(file.read_bytes() for file in hashed)).hexdigest()


def test_markers_and_video_of_one_walk_are_kept_apart(tmp_path):
    video = "Video/HRNet/2-cameras"
    for route, knee_deg in (("Mocap", 0), (video, 3)):
        recorded(tmp_path, f"{route}/walk.trc", f"OpenSimData/{route}/IK/walk.mot", knee_deg=knee_deg)
    assert [(t.name, t.condition, t.source, knee_offset_deg(t)) for t in gaitplug.load_all(tmp_path)] == [
        (f"{video}/walk", video, "opencap", 3),
        ("walk", "Mocap", "trc", 0),
    ]
    both, alone = (gaitplug.analyze(tmp_path, **only).to_dict() for only in ({}, {"trial": f"{video}/walk"}))
    assert [measurement_setup.kinds(trial, Host.installed()) for trial in both["trials"]] == [
        ("markerless",),
        ("markers",),
    ]
    assert both["curves"]["left_knee_flexion"] == alone["curves"]["left_knee_flexion"]


@pytest.mark.parametrize("anonymise", [False, True])
def test_monocular_gives_its_optimised_walk_as_from_a_single_camera(tmp_path, anonymise):
    for name, knee_deg in (("walk_1", 0), ("walk_1_wham_result", 8)):
        recorded(tmp_path, f"{name}/{name}.trc", f"OpenSim/IK/{name}/{name}.mot", MONOCULAR, knee_deg)
    for given in (tmp_path, tmp_path / "MarkerData", tmp_path / "OpenSim"):
        trial = gaitplug.load(given)
        assert (trial.name, knee_offset_deg(trial)) == ("walk_1", 0)
    (analysed,) = gaitplug.analyze(tmp_path, anonymise=anonymise).to_dict()["trials"]
    assert measurement_setup.kinds(analysed, Host.installed()) == ("video",)
    draft = gaitplug.load(tmp_path / f"MarkerData/{name}/{name}.trc")
    assert knee_offset_deg(draft) == 8 and "before its optimisation" in history(draft)


def test_two_files_of_one_name_are_both_trials_and_neither_takes_the_others_angles(tmp_path):
    recorded(tmp_path, "a/walk.trc", MOT)
    assert gaitplug.load(tmp_path).angles
    recorded(tmp_path, "b/walk.trc")
    trials = gaitplug.load_all(tmp_path)
    assert [(t.name, t.file.parent.name, t.angles) for t in trials] == [
        ("b/walk", "b", {}),
        ("walk", "a", {}),
    ]
    assert "nothing tells which" in history(trials[0])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_files_that_a_person_saved_again(session, encoding):
    (session / "sessionMetadata.yaml").write_text(METADATA.replace("007", "Zoë"), encoding)
    for file in (session / TRC, session / MOT):
        file.write_text(file.read_text(), encoding)
    trial = gaitplug.load(zipped(session), trial="walk")
    assert (trial.subject.id, knee_offset_deg(trial)) == ("Zoë", 0)


@pytest.mark.parametrize("metadata", [None, "{[", "height_m: 172\ngender_mf: null", "- 1"])
def test_a_session_needs_no_metadata(session, metadata):
    path = session / "sessionMetadata.yaml"
    path.write_text(metadata) if metadata else path.unlink()
    trial = gaitplug.load(session, trial="walk")
    assert (trial.subject.height_m, trial.subject.sex, len(trial.angles)) == (None, None, 16)


def test_markers_that_were_placed_for_an_impossible_height_give_only_times(session):
    (session / "sessionMetadata.yaml").write_text("height_m: 172")
    data = gaitplug.analyze(session, trial="walk").data
    assert not data["curves"] and data["spatiotemporal"]["speed_mps"]["mean"] is None
    assert "height of 172 m" in data["trials"][0]["warnings"][0]


def test_damaged_kinematics_cost_only_the_angles(session):
    (session / MOT).write_text("")
    trial = gaitplug.load(session, trial="walk")
    assert trial.points and not trial.angles
    assert "walk.mot were not used: is empty" in history(trial)


def test_a_zip_that_unpacks_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"s/{TRC}", b"0" * 5_000_000)
    with pytest.raises(InputError, match="unpacks to over 200 times"):
        gaitplug.load(tmp_path / "a.zip")


def test_a_damaged_zip_gives_a_result_or_a_message(session, tmp_path):
    path, rng = tmp_path / "OpenCapData_2.zip", np.random.default_rng(0)
    whole = np.fromfile(zipped(session), np.uint8)
    path.write_bytes(whole[:5000].tobytes())
    with pytest.raises(InputError, match="damaged or cut short"):
        gaitplug.load_all(path)
    assert [trial["name"] for trial in gaitplug.analyze(tmp_path).to_dict()["trials"]] == ["walk"]
    for _ in range(25):
        damaged = whole.copy()
        damaged[-rng.integers(1, 900, 4)] = rng.integers(256, size=4)  # in its list of members
        path.write_bytes(damaged.tobytes())
        try:
            assert gaitplug.load_all(path)
        except InputError as error:
            assert "fault of its own" not in error.cause


def ankle_speed_mps(walk):
    """opencap-processing's belt speed, which is a little low since the ankle rolls over the foot."""
    heel, toe = (
        walk.points["left_psis"][:, 0] - walk.points[f"left_{part}"][:, 0] for part in ("heel", "mt2")
    )
    strike = find_peaks(heel, prominence=0.3)[0][0]
    stance = find_peaks(-toe[strike:], prominence=0.3)[0][0]
    path = walk.points["left_ankle_lateral"][strike + round(0.1 * stance) : strike + round(0.7 * stance)]
    return np.linalg.norm(np.diff(path, axis=0).mean(axis=0)) * walk.rate_hz


@pytest.mark.parametrize("treadmill", [False, True])
def test_scalars_of_a_known_walk(tmp_path, treadmill):
    walk = synthetic_walk(strides=4, rate_hz=120, medial_markers=True, heading_deg=200, treadmill=treadmill)
    result = gaitplug.analyze(save_trc(tmp_path / "walk.trc", walk, OPENCAP))
    value = {name: scalar.get("value") for name, scalar in result.to_dict()["indices"]["opencap"].items()}
    speed_mps = ankle_speed_mps(walk) if treadmill else 1.25
    assert value["treadmill_speed"] == pytest.approx(speed_mps if treadmill else 0, abs=0.01)
    assert value["gait_speed"] == pytest.approx(speed_mps, abs=0.01)
    assert value["stride_length"] == pytest.approx(speed_mps * 120 / 110, abs=0.015)
    assert value["step_length_symmetry"] == pytest.approx(100, abs=1.5)
    assert value["cadence"] == pytest.approx(110, abs=0.5)
    assert value["stance_time"] + value["swing_time"] == pytest.approx(120 / 110, abs=0.005)
    stance_pct = 100 * value["stance_time"] * 110 / 120
    assert value["double_support_time"] == pytest.approx(2 * stance_pct - 100, abs=1)
    assert value["single_support_time"] == pytest.approx(100 - value["double_support_time"])
    assert value["step_length"] == pytest.approx(speed_mps * 60 / 110, abs=0.005)
    if not treadmill:
        ankles = [
            walk.points[f"{side}_ankle"] @ [-np.sin(np.radians(200)), np.cos(np.radians(200)), 0]
            for side in ("left", "right")
        ]
        assert value["step_width"] == pytest.approx(np.median(ankles[0]) - np.median(ankles[1]), abs=0.005)
    result.save(tmp_path / "out")
    assert "step_length_symmetry" in (tmp_path / "out/report.html").read_text("utf-8")


def test_steps_on_a_treadmill_are_signed_and_leave_out_their_width(tmp_path):
    walk = synthetic_walk(strides=4, rate_hz=120, medial_markers=True, treadmill=True)
    shift_m = [0.04, 0.05, 0]
    points = {name: point + shift_m if name == "left_heel" else point for name, point in walk.points.items()}
    even, uneven = (
        gaitplug.analyze(save_trc(tmp_path / "walk.trc", one, OPENCAP)).to_dict()["indices"]["opencap"]
        for one in (walk, walk.replace(points=points))
    )
    gained_m = [uneven["step_length"][side] - even["step_length"][side] for side in ("left", "right")]
    assert gained_m == pytest.approx([0.04, -0.04], abs=0.003)


def test_scalars_are_for_opencap_only():
    assert "OpenCap" in gaitplug.analyze(WALK).to_dict()["skipped"]["opencap"]


@pytest.mark.parametrize("pattern", ["opencap/0*/**/walk.mot", "video/*/walk.mot"])
def test_curves_equal_the_files_own(data, pattern):
    (path,) = data.glob(pattern)
    mot, result = read_mot(path), gaitplug.analyze(path).to_dict()
    cycles = result["trials"][0]["cycles"]
    for side in {cycle["side"] for cycle in cycles}:
        spans = [np.linspace(c["start_s"], c["end_s"], 101) for c in cycles if c["side"] == side]
        for ours, theirs in (("knee_flexion", "knee_angle"), ("hip_flexion", "hip_flexion")):
            own = np.interp(spans, mot.times_s, mot.columns[f"{theirs}_{side[0]}"]).mean(axis=0)
            np.testing.assert_allclose(result["curves"][f"{side}_{ours}"]["mean"], own, atol=0.5)


def test_failed_fits_are_kept_and_reported(data):
    trials = gaitplug.load_all(data / "opencap")
    failed = {trial.name: trial for trial in trials if "has failed" in history(trial)}
    for name, trial in failed.items():
        own = read_mot(next(data.glob(f"opencap/**/{name}.mot"))).columns
        np.testing.assert_array_equal(trial.angles["left_knee_flexion"].values, own["knee_angle_l"])
    assert failed.keys() == {f"walking2_{number}" for number in range(1, 5)}
