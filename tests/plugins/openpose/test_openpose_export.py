import json

import av
import numpy as np
import pytest

import gaitplug
from gaitplug import Trial
from gaitplug.system.files import sha256_of
from gaitplug.testing import Camera, project, synthetic_walk

WALK = synthetic_walk(strides=2, rate_hz=30)
SEEN = project(WALK, Camera(distance_m=7))


def frames_in(folder):
    people = [json.loads(file.read_text())["people"] for file in sorted(folder.iterdir())]
    return [np.reshape(found[0]["pose_keypoints_2d"], (26, 3)) if found else None for found in people]


def test_read_back_it_is_the_same_person_on_the_same_clock(tmp_path):
    gaitplug.export(SEEN.replace(times_s=SEEN.times_s + 2), "openpose", tmp_path / "cam01_json")
    back = gaitplug.load(tmp_path / "cam01_json", fps=30)
    assert back.name == "cam01" and back.details["pose_model"] == "HALPE_26"
    assert back.times_s[60:] == pytest.approx(SEEN.times_s + 2)
    assert frames_in(tmp_path / "cam01_json")[:60] == [None] * 60
    for name, point in SEEN.points.items():
        np.testing.assert_allclose(back.points[name][60:], point, atol=1e-3)


def test_neck_and_mid_hip_lie_midway_and_nothing_else_is_made_up(tmp_path):
    lacking = ("neck", "mid_hip", "head", "left_small_toe")
    points = {name: point for name, point in SEEN.points.items() if name not in lacking}
    (folder,) = gaitplug.export(SEEN.replace(points=points), "openpose", tmp_path)
    body = frames_in(folder)[5]
    assert body[[18, 19]] == pytest.approx((body[[5, 11]] + body[[6, 12]]) / 2, abs=1e-3)
    assert not body[[17, 22]].any()
    assert body[24] == pytest.approx([*SEEN.points["left_heel"][5], 1], abs=1e-3)


def test_each_camera_gets_a_folder_that_pose2sim_finds(tmp_path):
    folders = gaitplug.export([SEEN.replace(name="cam01"), SEEN.replace(name="cam02")], "openpose", tmp_path)
    assert folders == [tmp_path / "cam01_json", tmp_path / "cam02_json"]


def test_a_fast_video_has_a_file_for_every_frame(tmp_path):
    video = tmp_path / "fast.mp4"
    with av.open(video, "w") as file:
        stream = file.add_stream("mpeg4", rate=240, width=64, height=64)
        for _ in range(43):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8))))
        file.mux(stream.encode())
    analysed = np.arange(0, 43, 4)
    nose = {"nose": np.column_stack([10.0 + analysed, np.ones(11)])}
    facts = {"details": {"video": True}, "file": video, "sha256": sha256_of(video)}
    (folder,) = gaitplug.export(
        Trial("fast", analysed / 240, nose, "image", "px", **facts), "openpose", tmp_path / "out"
    )
    frames = frames_in(folder)
    assert [body[0, 0] for body in frames[:41]] == pytest.approx(10 + np.arange(41))
    assert frames[41:] == [None, None]


def test_3d_points_are_refused(tmp_path):
    with pytest.raises(gaitplug.InputError, match="needs 2D keypoints"):
        gaitplug.export(WALK, "openpose", tmp_path / "out")
