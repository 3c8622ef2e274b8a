import shutil
import tracemalloc

import numpy as np
import pytest

import gaitplug
from gaitplug.testing import synthetic_walk
from tests.keypoints.test_upright import as_openpose, filmed

MAX_BYTES = 50e6


def measured(inputs, **options):
    tracemalloc.start()
    try:
        return gaitplug.analyze(inputs, **options).to_dict()["trials"][0], tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def renumbered(folder, number_of):
    for file in list(folder.iterdir()):
        file.rename(folder / f"clip_{number_of(int(file.stem.split('_')[1]))}.json")
    return folder


@pytest.mark.parametrize(
    ("first", "step", "strays"),
    [(0, 1, [999_000]), (0, 2, [999_001]), (900_000, 1, [0]), (0, 1, [5000, 5001, 70_000, 20240101120000])],
)
def test_stray_frames_change_nothing(tmp_path, first, step, strays):
    folder = renumbered(as_openpose(tmp_path / "a", filmed()), lambda number: first + step * number)
    control = gaitplug.analyze(folder, fps=30 * step).to_dict()["trials"][0]
    for number in strays:
        shutil.copyfile(folder / f"clip_{first + 20}.json", folder / f"clip_{number}.json")
    trial, peak_bytes = measured(folder, fps=30 * step)
    assert f"stray number were left out: {len(strays)}" in str(trial.pop("history"))
    assert trial == {key: value for key, value in control.items() if key != "history"}
    assert peak_bytes < MAX_BYTES


def test_of_two_distant_bouts_the_longer_is_analysed(tmp_path):
    folder = as_openpose(tmp_path / "a", filmed())
    control = gaitplug.analyze(folder, fps=30).to_dict()["trials"][0]
    for number in range(30):
        shutil.copyfile(folder / f"walk_{number}.json", folder / f"walk_{990_000 + number}.json")
    trial, peak_bytes = measured(folder, fps=30)
    assert [c["start_s"] for c in trial["cycles"]] == [c["start_s"] for c in control["cycles"]]
    assert "Choose another stretch" in trial["warnings"][0]
    assert peak_bytes < MAX_BYTES


def test_a_stray_time_in_any_trial_makes_no_long_clock():
    walk = synthetic_walk(strides=3).replace(angles={})
    control = gaitplug.analyze(walk).to_dict()["trials"][0]
    points = {name: np.vstack([point, point[-1]]) for name, point in walk.points.items()}
    trial, peak_bytes = measured(walk.replace(times_s=np.append(walk.times_s, 9990), points=points))
    assert trial["cycles"] == control["cycles"]
    assert peak_bytes < MAX_BYTES
