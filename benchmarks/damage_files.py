"""A sound file of every format that a command reads, and that command. The robustness tests use them too."""

import json
import shutil
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import numpy as np

import gaitplug
from benchmarks.datasets import DATA
from gaitplug import Trial
from gaitplug.inputs import corrections_file
from gaitplug.testing import Camera, project, puppet, synthetic_walk

Writer = Callable[[Path], None]


@dataclass(frozen=True)
class Format:
    name: str
    write: Writer  # puts all that the command needs into a folder
    file: str  # a pattern within that folder: each case damages one of its matches
    command: str
    is_video: bool = False


def _markers(walk: Trial) -> Trial:
    return Trial("walk", walk.times_s, {name: walk.points[name] for name in walk.labels}, labels=walk.labels)


def _walk() -> Trial:
    return synthetic_walk(strides=2, rate_hz=30, noise_m=0.0005, name="walk")


def recordings(folder: Path) -> None:
    for name, to in (("walk.c3d", "c3d"), ("markers.trc", "trc"), ("walk.gaitplug", "trial")):
        gaitplug.export(_markers(_walk()), to, folder / name)
    gaitplug.export(_walk(), "mot", folder / "angles.mot")


def keypoints(folder: Path) -> None:
    gaitplug.export(project(walk := _walk()), "openpose", folder / "poses_json")
    marks_m = np.array([[x, y, 0.0] for x in (0, 3) for y in (-1, 1)])
    pixels = Camera().pixels(walk, marks_m[:, None])[:, 0]
    marks = [{"pixel": p.tolist(), "floor_m": m[:2].tolist()} for p, m in zip(pixels, marks_m, strict=True)]
    (folder / "floor.json").write_text(json.dumps({"points": marks}))


def companions(folder: Path) -> None:
    """What people type or keep beside a recording."""
    gaitplug.export(_markers(_walk()), "c3d", folder / "walk.c3d")
    texts = {
        "cycles.txt": "start_s,end_s,side,label\n0.3,1.4,left,typical\n1.4,2.4,,\n",
        "map.csv": "label,landmark\nLHEE,left_heel\nRHEE,right_heel\n",
        "visit.csv": "file,condition,height\nwalk.c3d,barefoot,1.72\n",
        "cohort.csv": "subject,visit,file,group,age,date\nP01,pre,walk.c3d,patient,61,2024-03-18\n",
        "walk.Trial.enf": "[Node Information]\nTYPE=TRIAL\n[TRIAL_INFO]\nDESCRIPTION=barefoot\nFP1=Invalid\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    for name, package, shipped in (
        ("reference.json", "gaitplug_normative", "references/adults-3d.json"),
        ("hoi.json", "gaitplug_hoi", "provisional.json"),
    ):
        (folder / name).write_bytes((resources.files(package) / shipped).read_bytes())
    event = {"side": "left", "kind": "foot_off", "time_s": 0.95}
    corrections_file.save(gaitplug.load(folder / "walk.c3d"), {"added_events": [event]})


def results(folder: Path) -> None:
    for visit in ("before", "after"):
        gaitplug.analyze(_walk()).save(folder / visit, report=False)


def film(folder: Path) -> None:
    camera = Camera(image_size_px=(480, 270), distance_m=3.5)
    puppet.film(synthetic_walk(strides=1), camera, folder / "walk.mp4", rate_hz=20)


def red_heel_model(folder: Path) -> None:
    """An untrained network whose heat is the colour red."""
    from gaitplug.video.network import openvino

    crop = (ops := openvino.opset13).parameter([1, 120, 160, 3], np.float32)
    heat = ops.relu(ops.matmul(crop, np.float32([1, -1.3, 0]), False, False))
    openvino.save_model(openvino.Model([heat], [crop]), folder / "side.xml")
    facts = {"version": 1, "settings": {"backbone": "red", "head": "heatmap"}, "people_seen": ["seen"]}
    (folder / "side.json").write_text(json.dumps(facts))


def heels(folder: Path) -> None:
    from gaitplug_heel.rendering import crops

    crops.write(folder, "side", 1, 0, lambda steps: None)
    red_heel_model(folder)


def public(*sources: str, into: str = "") -> Writer:
    def write(folder: Path) -> None:
        (folder / into).mkdir(parents=True, exist_ok=True)
        (folder / "cycles.txt").write_text("start_s,end_s\n0.2,1.0\n")  # for those that show no walking
        for source in (DATA / source for source in sources):
            shutil.copyfile(source, folder / into / source.name)

    return write


def opencap(folder: Path) -> None:
    session = DATA / "opencap" / "03284efb-2244-4a48-aec9-abc34afdffc8"
    for source in (path for kind in ("trc", "mot", "yaml") for path in session.rglob(f"*.{kind}")):
        (copy := folder / "session" / source.relative_to(session)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    shutil.make_archive(str(folder / "OpenCapData"), "zip", folder, "session")


def pose2sim(folder: Path) -> None:
    public("pose2sim/Config.toml", into="project")(folder)
    for stage, source in (("pose-3d", "Pose2Sim_markers.trc"), ("kinematics", "Pose2Sim_motion.mot")):
        (folder / "project" / stage).mkdir()
        copy = folder / "project" / stage / f"demo_0-96_filt_butterworth{Path(source).suffix}"
        shutil.copyfile(DATA / "pose2sim" / source, copy)


def openpose(folder: Path) -> None:
    with tarfile.open(DATA / "openpose" / "two_trials_one_folder.tar.xz") as tar:
        tar.extractall(folder, [member for member in tar if "/normal_walk" in member.name], filter="data")


def _recording(name: str, source: str) -> Format:
    file = Path(source).name
    return Format(name, public(source), file, f"analyze {file}", source.startswith("video/"))


def _companion(name: str, file: str, flag: str = "") -> Format:
    return Format(name, companions, file, f"analyze walk.c3d {flag and f'{flag} {file}'}")


_SPORTS2D = public(
    *(f"sports2d/p1_sample60_cam1_Sports2D_{end}" for end in ("px_person00.trc", "angles_person00.mot")),
    into="sports2d",
)

PUBLIC = (
    _recording("C3D, Vicon", "c3d/pig-btk/PiG_Motion3_FF.c3d"),
    _recording("C3D, Qualisys", "c3d/qualisys/GaitMotion.c3d"),
    _recording("C3D, Motion Analysis", "c3d/helenhayes/HHMotion.c3d"),
    _recording("C3D, Codamotion", "c3d/c3dorg/sample00/codamotion_gaitwands_19970212.c3d"),
    _recording("C3D, DEC integers", "c3d/c3dorg/sample02/DEC_INT.C3D"),
    _recording("TRC", "pose2sim/Moco_markers.trc"),
    _recording("MOT", "opencap/03284efb-2244-4a48-aec9-abc34afdffc8/OpenSimData/Kinematics/walk.mot"),
    Format("OpenCap folder", opencap, "session/**/*.*", "analyze session"),
    Format("OpenCap zip", opencap, "OpenCapData.zip", "analyze OpenCapData.zip"),
    Format("Pose2Sim project", pose2sim, "project/**/*.*", "analyze project --cycles cycles.txt"),
    Format("Sports2D", _SPORTS2D, "sports2d/*", "export sports2d --to trial"),
    Format("OpenPose JSON", openpose, "*.json/*.json", "analyze normal_walk_output.json --fps 30"),
    _recording("MP4", "video/handheld_240p.mp4"),
    _recording("MOV", "video/calibrated_frontal/walk.mov"),
    Format("AVI", public("video/timestamp_gap.avi"), "*.avi", "export timestamp_gap.avi --to trial", True),
)
MADE = (
    Format("C3D", recordings, "walk.c3d", "analyze walk.c3d"),
    Format("TRC", recordings, "markers.trc", "analyze markers.trc"),
    Format("MOT", recordings, "angles.mot", "analyze angles.mot"),
    Format("OpenPose JSON", keypoints, "poses_json/*", "analyze poses_json --fps 30"),
    Format("MP4", film, "walk.mp4", "analyze walk.mp4", is_video=True),
)
OUR_OWN = (
    Format(".gaitplug", recordings, "walk.gaitplug", "analyze walk.gaitplug"),
    Format("Manifest of a visit", companions, "visit.csv", "analyze visit.csv"),
    Format("Manifest of a cohort", companions, "cohort.csv", "batch cohort.csv --jobs 1"),
    Format("Floor", keypoints, "floor.json", "analyze poses_json --fps 30 --floor floor.json"),
    _companion("Marker map", "map.csv", "--marker-map"),
    _companion("Cycles", "cycles.txt", "--cycles"),
    _companion("Corrections", "walk.c3d.gaitplug.json"),
    _companion("Nexus .enf", "walk.Trial.enf"),
    _companion("Reference", "reference.json", "--reference"),
    _companion("Index calibration", "hoi.json", "--hoi-calibration"),
    Format("result.json", results, "after/result.json", "compare before after"),
    Format("Heel labels", heels, "labels.csv", "heel evaluate labels.csv ."),
    Format("Heel crop", heels, "images/*", "heel evaluate labels.csv ."),
    Format("Heel model", heels, "side.*", "heel evaluate labels.csv ."),
)
