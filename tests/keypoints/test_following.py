import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaitplug import InputError
from gaitplug.context import Context
from gaitplug.host import Host
from gaitplug.keypoints import Poses, follow, upright
from gaitplug.testing import Camera
from tests.keypoints.scenes import LEG, NAMES, array_of, columns, filmed, followed, placed, poses_of, still

HIP = NAMES.index("mid_hip")


def share_followed(trial, body):
    """Of the frames that show this body, and none of anyone else."""
    off_px = np.abs(array_of(trial)[: len(body), HIP, :2] - body[:, HIP, :2]).sum(axis=1)
    assert not (off_px > 0.01).any()
    assert not np.isfinite(trial.points["mid_hip"][: len(body), 0])[np.isnan(body[:, HIP, 0])].any()
    return np.mean(off_px[np.isfinite(body[:, HIP, 0])] < 0.01)


def jumping(frames):
    """Jumping jacks, facing the camera."""
    body = np.repeat(filmed(Camera(0), treadmill=True, noise_px=0)[:1], frames, axis=0)
    phase = 2 * np.pi * np.arange(frames) / 30
    body[..., 1] -= 35 * np.cos(2 * phase)[:, None]
    for side, outwards in zip(columns(LEG[1:]), (1, -1), strict=True):
        body[:, side, 0] += outwards * 30 * (1 + np.sin(phase))[:, None]
    return body


WALKERS = {
    "across": lambda: filmed(),
    "treadmill": lambda: filmed(treadmill=True),
    "towards": lambda: filmed(Camera(0, 7)),
    "away": lambda: filmed(Camera(180, 7)),
    "panning": lambda: filmed(Camera(panning=True)),
    "shuffling": lambda: filmed(speed_mps=0.2, cadence_spm=125, strides=6),
}


@pytest.mark.parametrize("way", WALKERS)
def test_the_walker_is_followed_among_larger_people(way):
    walker = WALKERS[way]()
    frames = len(walker) + 60
    passer_by = placed(filmed(Camera(-90), seed=3), 0.4, (0, -150))[:45]
    others = placed(still(frames), 1.3, (-500, 0)), placed(jumping(frames), 1.3, (500, 0)), passer_by
    trial = followed(walker, *others)
    assert share_followed(trial, walker) > 0.98
    assert len(trial.details["people"]) == 4
    assert all(note.kind != "warning" for note in trial.history)


@pytest.mark.parametrize("hidden", ["walker", "bystander"])
def test_passing_someone_of_the_same_size(hidden):
    walker = filmed()
    people = {"walker": walker, "bystander": still(len(walker))}
    people[hidden][np.abs(walker[:, HIP, 0] - 960) < 70] = np.nan
    assert share_followed(followed(*people.values()), walker) > 0.98


def test_two_who_cross_stay_themselves_and_the_choice_is_flagged():
    near, far = filmed(), placed(filmed(Camera(-90, 6), seed=1), 0.95)
    far[np.abs(near[:, HIP, 0] - far[:, HIP, 0]) < 60] = np.nan
    first, second = followed(near, far), followed(near, far, person=1)
    assert share_followed(first, near) > 0.98
    assert share_followed(second, far) > 0.98
    assert [note.kind for note in first.history if "--person" in note.text] == ["warning"]
    assert first.details["people"] == second.details["people"]
    assert (first.details["person"], second.details["person"]) == (0, 1)


def test_a_walker_who_turns_out_of_the_picture_is_found_again():
    there_and_back = placed(filmed(out_and_back=True, strides=8), shift_px=(600, 0))
    there_and_back[there_and_back[:, HIP, 0] > 1800] = np.nan
    walker = np.insert(there_and_back, [len(there_and_back) // 2] * 120, np.nan, axis=0)
    trial = followed(walker, placed(still(len(walker)), 1, (-700, 0)))
    assert share_followed(trial, walker) > 0.98
    assert any("out of sight" in note.text for note in trial.history)


def test_the_next_person_to_cross_is_someone_else():
    first, second = filmed(strides=3), placed(filmed(strides=3, seed=1), 0.9)
    trial = followed(first, np.concatenate([first * np.nan, second]))
    assert np.isnan(trial.points["mid_hip"][len(first) :]).all()
    assert len(trial.details["people"]) == 2


@pytest.mark.parametrize("every", [2, 6])
def test_people_seen_only_every_few_frames(every):
    walker = filmed()
    bystander = placed(still(len(walker)), 1.2, (-300, 0))
    for body in (walker, bystander):
        body[np.arange(len(body)) % every > 0] = np.nan
    trial = followed(walker, bystander)
    assert share_followed(trial, walker) == 1
    assert len(trial.details["people"]) == 2


def test_ghosts_and_doubles_are_not_people():
    walker, rng = filmed(), np.random.default_rng(0)
    double, ghost = walker + np.array([3, 2, -0.5]), placed(still(len(walker)), 0.6, (300, -200))
    double[rng.random(len(walker)) < 0.7] = np.nan
    ghost[np.arange(len(walker)) % 40 > 2] = np.nan
    trial = followed(walker, double, ghost)
    assert share_followed(trial, walker) == 1
    assert len(trial.details["people"]) == 1


def test_a_walker_seen_from_the_hips_down():
    walker = filmed()
    walker[:, np.setdiff1d(np.arange(len(NAMES)), [HIP, *columns(LEG).ravel()])] = np.nan
    trial = followed(walker, placed(still(len(walker)), 1, (0, -100)))
    assert share_followed(trial, walker) > 0.98
    assert not trial.doubts


def test_each_person_can_be_pictured():
    walker = filmed()
    details = json.loads(json.dumps(followed(walker).details, allow_nan=False))
    (person,) = details["people"]
    left, top, right, bottom = person["box_px"]
    x, y, _ = walker[round(person["time_s"] * 30)].T
    assert x.min() - 60 < left < x.min() < x.max() < right < x.max() + 60
    assert y.min() - 60 < top < y.min() < y.max() < bottom < y.max() + 60
    assert (person["number"], person["start_s"], person["end_s"]) == (0, 0, (len(walker) - 1) / 30)
    assert details["image_size_px"] == [1920, 1080]


def test_points_outside_the_picture_are_unseen():
    walker = placed(filmed(), shift_px=(0, 320))
    trial = followed(walker)
    below = walker[:, NAMES.index("right_toe"), 1] > 1080
    assert 0 < below.mean() < 1
    assert np.isnan(trial.points["right_toe"][below]).all()


def test_someone_standing_loads():
    body = still(60)
    assert share_followed(followed(body, placed(still(60), 0.5, (400, 0))), body) == 1


def test_nobody_in_view_and_no_such_person():
    with pytest.raises(InputError, match="nobody in view"):
        followed(still(10) * np.nan)
    with pytest.raises(InputError, match="no person 3"):
        followed(still(30), person=3)


@settings(max_examples=60)
@given(st.integers(0, 10_000), st.sampled_from([1, 2, 3, 5, 40]), st.sampled_from([0.004, 0.03, 0.3, 5]))
def test_nonsense_gives_a_trial_or_a_refusal_and_never_invents_a_point(seed, frames, interval_s):
    rng = np.random.default_rng(seed)
    frame = np.sort(rng.integers(0, frames, 2 * frames))
    shape = (len(frame), len(NAMES), 3)
    scatter = rng.choice([0, 1, 30, 500]) * rng.random(shape) + rng.choice([0, 300]) * rng.random(shape[1:])
    keypoints = np.where([True, True, False], scatter.round(), rng.random(shape)).astype("f4")
    keypoints[rng.random(shape[:2]) < rng.choice([0, 0.3, 0.9])] = np.nan
    poses = Poses(np.arange(frames) * interval_s, NAMES, frame, keypoints)
    try:
        result = array_of(follow(poses, "noise", Path("noise"), Context.create(Host())))
    except InputError as error:
        assert "nobody" in error.cause
        return
    keypoints = upright.turned(poses, upright.quarter_turns(poses)).keypoints  # one random pose may lie flat
    for index, body in enumerate(result):
        given_points = set(map(tuple, keypoints[frame == index].reshape(-1, 3).tolist()))
        assert set(map(tuple, body[np.isfinite(body[:, 0])].tolist())) <= given_points


def test_legs_pinned_to_the_edge_of_a_picture_of_unknown_size_are_unseen():
    walker = placed(filmed(), shift_px=(-350, 0))
    outside = walker[..., 0] < 11
    walker[..., 0][outside] = 11
    poses = dataclasses.replace(poses_of(walker), image_size_px=None)
    result = array_of(follow(poses, "walk", Path("walk"), Context.create(Host())))
    assert outside.any()
    assert np.isnan(result[outside][:, :2]).all()
    assert np.isfinite(result[60:]).all()
