import numpy as np
import pytest

import gaitplug
from benchmarks import segments
from gaitplug.context import Context
from gaitplug_segments import Segments

# Known misses of the bound without a static, explained in docs/validation.md.
MISSES = {
    ("sub_labels", "ankle_dorsiflexion"),
    ("treadmill_events", "knee_flexion"),
    ("walkNorm_NP1013a06", "knee_flexion"),
}


@pytest.fixture(scope="module")
def sagittal(data):
    return [row for row in segments.errors(data) if row.angle in segments.SAGITTAL]


def test_given_the_static_it_is_within_two_degrees_of_plug_in_gait(sagittal):
    rows = [row for row in sagittal if row.condition == "static"]
    assert len(rows) == 3 * 8
    assert max(row.rms for row in rows) < 2


def test_without_it_only_the_known_misses_exceed_five_degrees(sagittal):
    rows = [row for row in sagittal if row.condition == "no static"]
    assert len(rows) == 3 * 20
    assert {(row.file, row.angle) for row in rows if row.rms >= 5} <= MISSES


def test_stored_offsets_reproduce_the_labs_hips_and_knees(sagittal):
    rows = [
        row for row in sagittal if row.condition == "stored offsets" and "flexion" in row.angle.split("_")
    ]
    assert max(row.rms for row in rows) < 1


@pytest.mark.parametrize(
    ("walk", "static"),
    [
        ("schreiber2019/2014001_C4_05.c3d", "schreiber2019/2014001_ST.c3d"),
        ("horst2019/S01_0002_Gait.c3d", "horst2019/S01_0001_Static.c3d"),
        ("c3dorg/sample26/Walking_Hybrid_1_1.c3d", "c3dorg/sample26/Standing_Hybrid_1.c3d"),
        ("qualisys/GaitMotion.c3d", "qualisys/GaitCalib.c3d"),
        ("helenhayes/HHMotion.c3d", "helenhayes/HHStatic.c3d"),
        ("btk-other/Gait.c3d", None),
        ("btk-other/561xxa01_anonym.C3D", None),
        ("fukuchi2018/fukuchi_WBDS19walkT01.c3d", None),
        ("opensim/walking2.c3d", None),
        ("vanderzee/vanderzee_p10_trial3.c3d", None),
    ],
)
def test_healthy_walks_of_other_marker_sets_peak_in_the_normal_range(data, walk, static):
    trial = gaitplug.load(data / "c3d" / walk).replace(static=static and gaitplug.load(data / "c3d" / static))
    angles = Segments().measure(trial, Context.create()).angles
    peaks_deg = {"hip_flexion": (15, 52), "knee_flexion": (48, 76), "ankle_dorsiflexion": (5, 25)}
    for side in ("left", "right"):
        for angle, (low, high) in peaks_deg.items():
            assert low < np.nanpercentile(angles[f"{side}_{angle}"].values, 99) < high
