"""How a lab is set up, or which way a video is flipped, changes no result."""

import functools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import gaitplug
from gaitplug.context import Context
from gaitplug.landmarks import mirrored, opposite
from gaitplug.markers import lab_trial
from gaitplug.testing import Camera, Limp, project, synthetic_walk

WALK = synthetic_walk(strides=3, limp=Limp("left", 10, 3, 15), variation=0.02, noise_m=0.0005, seed=3)
UP = {"z": np.eye(3), "y": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])}


@functools.cache
def in_lab(turn_deg=0.0, shift_m=0.0, up="z", unit="mm", prefix=""):
    turn = UP[up] @ Rotation.from_euler("z", turn_deg, degrees=True).as_matrix()
    shift_m, scale = np.array([shift_m, -shift_m / 2, 0.1 * shift_m]), {"mm": 1000, "m": 1}[unit]
    points = [
        (prefix + label, scale * (WALK.points[name] + shift_m) @ turn.T)
        for name, label in WALK.labels.items()
    ]
    trial, _ = lab_trial("walk", WALK.times_s, points, unit=unit, file="walk", context=Context.create())
    return gaitplug.analyze(trial).data


def assert_same(data, expected, other_side=lambda side: side, other_name=lambda name: name):
    found, wanted = (d["trials"][0]["cycles"] for d in (data, expected))
    assert [other_side(cycle["side"]) for cycle in found] == [cycle["side"] for cycle in wanted]
    for cycle, twin in zip(found, wanted, strict=True):
        numbers = [key for key in twin if key not in ("side", "curves")]
        assert {key: cycle[key] for key in numbers} == pytest.approx(
            {key: twin[key] for key in numbers}, abs=1e-3
        )
    assert len(expected["curves"]) >= 6
    for name, curve in expected["curves"].items():
        np.testing.assert_allclose(
            data["curves"][other_name(name)]["mean"], curve["mean"], atol=0.01, err_msg=name
        )


@given(
    st.floats(0, 360),
    st.floats(-10, 10),
    st.sampled_from("yz"),
    st.sampled_from(["m", "mm"]),
    st.sampled_from(["", "Walker:"]),
)
def test_turning_moving_tipping_scaling_and_prefixes(turn_deg, shift_m, up, unit, prefix):
    assert_same(in_lab(turn_deg, shift_m, up, unit, prefix), in_lab())


@settings(max_examples=6)
@given(st.floats(70, 110), st.sampled_from(["sagittal", "three-point"]), st.integers(0, 99))
def test_mirroring_a_video_only_swaps_the_sides(view_deg, angles, seed):
    filmed = project(WALK, Camera(view_deg), noise_px=1, seed=seed).replace(events=())
    flipped = filmed.replace(
        points={mirrored(name): xy * [-1, 1] + [1920, 0] for name, xy in filmed.points.items()}
    )
    assert_same(*(gaitplug.analyze(t, angles=angles).data for t in (flipped, filmed)), opposite, mirrored)
