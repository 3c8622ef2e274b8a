"""Step length and width through `--floor`, against 3D markers.

One real video has both. To cover other views and people, real 3D walks are also projected through pinhole
cameras, with noise; those keypoints lack a pose model's biases, so their figures are the better case.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import gaitplug
from benchmarks.datasets import DATA
from gaitplug import pipeline
from gaitplug.context import Context
from gaitplug.floor import Floor
from gaitplug.pipeline import cycles
from gaitplug.pipeline.preprocessing import preprocess
from gaitplug.pipeline.spatiotemporal import Footprints
from gaitplug.testing import Camera, project
from gaitplug.trial import Array, Json, Trial

FRONTAL = Path("video", "calibrated_frontal")
FLOOR_Y_M, TRC_LAG_S = 0.05, 5 / 60  # of that recording, from the notes that come with it
NOISE_PX = 2.0
VIEWS = {
    "side": Camera(90, 4.5),
    "oblique, 45° from the front": Camera(45, 5, 1.2),
    "front": Camera(0, 5.5, 1.2),
    "behind": Camera(180, 5.5, 1.2),
}


def frontal_floor(data: Path) -> Floor:
    """Six marks around the walk, where the calibrated camera would have seen them."""
    camera = json.loads((data / FRONTAL / "camera.json").read_text())
    marks_m = np.array([(x, z) for x in (-2.0, -0.7, 0.6) for z in (-0.5, 0.3)])
    rays = np.insert(marks_m, 1, FLOOR_Y_M, axis=1) @ np.transpose(camera["R"]) + camera["t_m"]
    x, y = (rays[:, :2] / rays[:, 2:]).T
    (k1, k2, p1, p2, k3), r2 = camera["distortion"], x**2 + y**2
    radial = 1 + k1 * r2 + k2 * r2**2 + k3 * r2**3
    bent = (
        x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x**2),
        y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y**2),
    )
    return Floor.fit(np.column_stack([*bent, np.ones_like(x)]) @ np.transpose(camera["K"])[:, :2], marks_m)


def floor_under(walk: Trial, camera: Camera) -> Floor:
    """Six marks around a lab walk, as this camera sees them."""
    heels_m = np.concatenate([walk.points["left_heel"], walk.points["right_heel"]])[:, :2]
    low_m, high_m = np.nanmin(heels_m, axis=0) - 0.4, np.nanmax(heels_m, axis=0) + 0.4
    shares = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0.5, 0.2), (0.3, 0.7)])
    marks_m = low_m + shares * (high_m - low_m)
    return Floor.fit(camera.pixels(walk, np.pad(marks_m, ((0, 0), (0, 1)))[:, None])[:, 0], marks_m)


def errors_cm(found: list[Json], true: list[Json], lag_s: float = 0.0) -> Array:
    """Length and width for each true step that was found; NaN where one was not measured."""
    pairs = [
        [[step["length_m"], step["width_m"]] for step in (ours, theirs)]
        for theirs in true
        for ours in found
        if ours["side"] == theirs["side"] and abs(ours["time_s"] - theirs["time_s"] - lag_s) < 0.25
    ]
    both = np.array(pairs, dtype=float).reshape(-1, 2, 2)
    return 100 * (both[:, 0] - both[:, 1])


def frontal_errors_cm(data: Path, scratch: Path) -> Array:
    frontal_floor(data).write(scratch / "floor.json")
    found = gaitplug.analyze(data / FRONTAL / "walk.mov", floor=scratch / "floor.json").data["trials"][0]
    true = gaitplug.analyze(data / FRONTAL / "walk.trc").data["trials"][0]
    return errors_cm(found["steps"], true["steps"], TRC_LAG_S)


def projected_errors_cm(walk: Trial, true: list[Json], camera: Camera, scratch: Path) -> Array:
    """With the lab's own strikes, so that only the placing is judged."""
    floor_under(walk, camera).write(scratch / "floor.json")
    filmed = preprocess(project(walk, camera, noise_px=NOISE_PX))
    context = Context.create(floor=scratch / "floor.json")
    _, footfalls = context.host.footfall_locators["floor"].locate(filmed, context)
    timeline = cycles.Timeline(filmed)
    steps = Footprints(timeline, footfalls).steps(cycles.cut(timeline)[0])
    return errors_cm([vars(step) for step in steps], true)


def lab_walks(folder: Path) -> Iterator[tuple[Trial, list[Json]]]:
    """Each walk with its joint centres, and its steps."""
    for path in sorted(folder.rglob("*.c3d")):
        trial = gaitplug.load(path)
        if not trial.is_static:
            analysis = pipeline.run(trial, Context.create(angles="segments"))
            yield analysis.trial, [vars(step) for step in analysis.steps]


def _row(name: str, errors: Array, true_steps: int) -> str:
    cells = [name]
    for column in errors.T:
        sizes = np.abs(column[np.isfinite(column)])
        spread = f"{np.median(sizes):.1f} ({np.percentile(sizes, 95):.1f})" if len(sizes) else "not given"
        cells += [f"{len(sizes)} of {true_steps}", spread]
    return f"| {' | '.join(cells)} |"


def report() -> str:
    lines = [
        "| Recording | Lengths | Error, cm: median (95th centile) | Widths | Error, cm |",
        "| --- | --- | --- | --- | --- |",
    ]
    with tempfile.TemporaryDirectory() as folder:
        true = gaitplug.analyze(DATA / FRONTAL / "walk.trc").data["trials"][0]["steps"]
        lines.append(
            _row("Real video from the front, one person", frontal_errors_cm(DATA, Path(folder)), len(true))
        )
        for title, name in (("Healthy", "schreiber2019"), ("Parkinson's", "parkinson-shida2023")):
            walks = list(lab_walks(DATA / "c3d" / name))
            for view, camera in VIEWS.items():
                errors = np.concatenate([projected_errors_cm(*walk, camera, Path(folder)) for walk in walks])
                lines.append(_row(f"{title}, projected: {view}", errors, sum(len(true) for _, true in walks)))
    return "\n".join(lines)


if __name__ == "__main__":
    print(report())
