import json

import numpy as np
import pytest

import gaitplug
from gaitplug import InputError
from gaitplug.formats.openpose import BODY_25, BODY_25B
from gaitplug.formats.trc import Trc, write_trc
from gaitplug.keypoints.upright import quarter_turns
from gaitplug.testing import Camera, project, synthetic_walk
from tests.formats.opensim_samples import KEYPOINTS
from tests.keypoints import scenes

WALK = synthetic_walk(strides=3, rate_hz=30)
TURNS = pytest.mark.parametrize("turns", [1, 2, 3])


def filmed(turns=0, view_deg=90):
    film = project(WALK, Camera(view_deg), noise_px=0.5)
    points, (width, height) = film.points, film.details["image_size_px"]
    for _ in range(turns):
        points, width, height = (
            {k: np.c_[height - v[:, 1], v[:, 0]] for k, v in points.items()},
            height,
            width,
        )
    return film.replace(points=points, events=(), details={"image_size_px": [width, height]})


def as_openpose(folder, film, skeleton=BODY_25):
    folder.mkdir()
    unseen = np.full((len(film.times_s), 2), np.nan)
    xy = np.stack([film.points.get(name, unseen) for name in skeleton.landmarks], axis=1)
    for number, row in enumerate(np.nan_to_num(np.dstack([xy, np.isfinite(xy[..., 0])]))):
        people = [{"pose_keypoints_2d": row.ravel().tolist()}]
        (folder / f"walk_{number}.json").write_text(json.dumps({"people": people}))
    return folder


def as_sports2d(folder, film):
    folder.mkdir()
    markers = [(label, np.c_[film.points[name], 0 * film.times_s]) for label, name in KEYPOINTS.items()]
    write_trc(folder / "walk_Sports2D_px_person00.trc", Trc(film.times_s, markers))
    return folder


def assert_alike(changed, control):
    result, expected = (gaitplug.analyze(one, fps=30, height=1.72).to_dict() for one in (changed, control))
    assert len(expected["trials"][0]["cycles"]) > 2
    for got, wanted in zip(result["trials"][0]["cycles"], expected["trials"][0]["cycles"], strict=True):
        curves = got.pop("curves")
        for name, curve in wanted.pop("curves").items():
            assert curves[name] == pytest.approx(curve, abs=0.01)
        assert got == pytest.approx(wanted, abs=1e-3)


@TURNS
@pytest.mark.parametrize("view_deg", [90, -90, 0])
@pytest.mark.parametrize(
    "given",
    [
        as_openpose,
        lambda folder, film: as_openpose(folder, film, BODY_25B),
        as_sports2d,
        lambda _, film: film,
        lambda _, film: film.replace(details={}),
    ],
    ids=["openpose", "body_25b", "sports2d", "arrays", "arrays of no size"],
)
def test_turned_keypoints_give_the_upright_result(tmp_path, given, view_deg, turns):
    assert_alike(given(tmp_path / "a", filmed(turns, view_deg)), given(tmp_path / "b", filmed(0, view_deg)))


def test_someone_lying_in_view_turns_nothing():
    walker = scenes.filmed(strides=2)
    assert quarter_turns(scenes.poses_of(walker[..., [1, 0, 2]])) == 1
    assert quarter_turns(scenes.poses_of(walker[: len(walker) // 2], walker[..., [1, 0, 2]])) == 0


def test_floor_marks_are_not_guessed_at(tmp_path):
    with pytest.raises(InputError, match="on their side, so the floor's marks"):
        gaitplug.load(as_openpose(tmp_path / "a", filmed(1)), fps=30, floor=tmp_path / "floor.json")


@pytest.mark.parametrize(
    ("order", "signs", "cause"),
    [([0, 2, 1], [1, 1, -1], "on its side"), ([0, 1, 2], [1, -1, -1], "upside down")],
)
def test_a_lab_trial_that_is_not_upright_is_refused(order, signs, cause):
    with pytest.raises(InputError, match=cause):
        gaitplug.analyze(WALK.replace(points={k: v[:, order] * signs for k, v in WALK.points.items()}))
