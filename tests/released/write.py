"""Writes `stored.zip`: one of each thing that a user of release 0.1.0 may have stored.

It is the record of how that archive was made, and runs only against that release (commit c2be791):

    PYTHONPATH=RELEASE:RELEASE/plugins python tests/released/write.py

Never run it with today's code, which would only show that the code reads its own files.
"""

import contextlib
import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import numpy as np

import gaitplug
from benchmarks import hoi_cohort
from benchmarks.floor import floor_under
from gaitplug.cli import main
from gaitplug.testing import Camera, Limp, project, synthetic_static, synthetic_walk
from gaitplug.trial import Subject
from tests.plugins.review.running import App

ARCHIVE = Path(__file__).resolve().with_name("stored.zip")
PERSON = Subject("S1", 1.75, 70.0, 60.0)


def command(*words):
    main(list(words), standalone_mode=False)


def export(trial, path):
    """Through C3D, so that the trial has the notes and details of a real reading."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    gaitplug.export(trial.replace(angles={}, events=(), details={}), "c3d", path)
    return Path(path)


def walk(**changes):
    return synthetic_walk(**{"strides": 2, "rate_hz": 40, "variation": 0.02, "name": "walk"} | changes)


def results():
    stiff = {"speed_mps": 0.9, "limp": Limp("right", knee_deg=25)}
    for visit, date, changes in (
        ("before", "2026-01-05", stiff),
        ("after", "2026-06-01", {"speed_mps": 1.3}),
    ):
        recording = export(walk(**changes).replace(subject=PERSON), f"made/{visit}/walk.c3d")
        gaitplug.analyze(recording, patient_id="S1", date=date).save(f"stored/{visit}", report=False)
    gaitplug.compare(["stored/before", "stored/after"]).save("stored/comparison")


def trial_file():
    recording = export(walk().replace(subject=PERSON), "made/lab/walk.c3d")
    recording.with_suffix(".Trial.enf").write_text("[TRIAL_INFO]\nCondition=barefoot\n")
    static = export(synthetic_static(duration_s=0.5, rate_hz=20).replace(subject=PERSON), "made/static.c3d")
    gaitplug.export(recording, "trial", "stored/walk.gaitplug", static=static)
    gaitplug.analyze("stored/walk.gaitplug").save("stored/expected/trial", report=False)


def reference():
    for number, speed_mps in enumerate(np.linspace(1.0, 1.4, 12)):
        limp = Limp("right" if number % 2 else "left", knee_deg=number % 4, hip_deg=number % 3)
        export(walk(speed_mps=speed_mps, seed=number, limp=limp), f"made/healthy/h{number:02}/walk.c3d")
    command("reference", "build", "made/healthy", "-o", "stored/clinic.json", "--jobs", "1")


def calibration():
    hoi_cohort.generate(Path("made/hips"), {"healthy": 12, "2": 6, "3": 6, "4": 6}, (3, 4), 9)
    command("hoi", "fit", "made/hips", "-o", "made/fit/hips.json", "--jobs", "1")
    shutil.copy("made/fit/hips.json", "stored")
    options = {"reference": "stored/clinic.json", "hoi_calibration": "stored/hips.json"}
    gaitplug.analyze("stored/walk.gaitplug", **options).save("stored/expected/indices", report=False)


def floor():
    lab, camera = walk(rate_hz=30, strides=3), Camera(90, 5)
    floor_under(lab, camera).write(Path("stored/floor.json"))
    gaitplug.export(project(lab, camera), "trial", "stored/filmed.gaitplug")
    result = gaitplug.analyze("stored/filmed.gaitplug", floor="stored/floor.json")
    result.save("stored/expected/floor", report=False)


def workspace():
    """A visit in which a person moved one strike and dropped one cycle."""
    app = App(Path("stored/workspace").resolve())
    visit = app.add(Path("made/after/walk.c3d"), patient_id="S1", date="2026-06-01", height=1.75)
    shown = app.get(f"{visit}/takes/0")
    strike = next(event for event in shown["events"][3:] if event["kind"] == "foot_strike")
    moved = {"from_s": strike["time_s"], "to_s": strike["time_s"] + 0.04}
    app.edit(visit, "event", side=strike["side"], kind="foot_strike", **moved).raise_for_status()
    cycle = {key: shown["cycles"][-1][key] for key in ("side", "start_s", "end_s")}
    app.edit(visit, "cycle", **cycle, verdict="drop").raise_for_status()
    app.state(visit)
    app.stop()


def pack(scratch):
    """Reports and tables are never read back, and stay out. The scratch folder's path becomes `/clinic`."""
    with zipfile.ZipFile(ARCHIVE, "w", zipfile.ZIP_LZMA) as archive:
        for file in sorted(Path("stored").rglob("*")):
            if file.suffix in (".json", ".gaitplug", ".c3d"):
                content = file.read_bytes()
                if file.suffix == ".json":
                    content = content.replace(json.dumps(scratch)[1:-1].encode(), b"/clinic")
                archive.writestr(file.relative_to("stored").as_posix(), content)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for write in (results, trial_file, reference, calibration, floor, workspace):
            write()
        pack(folder)
