import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaitplug.keypoints.cleaning import BADLY_SEEN, CONFUSED, MERGED
from gaitplug.landmarks import opposite
from gaitplug.testing import Camera, Limp
from tests.keypoints.scenes import (
    FOOT,
    LEG,
    NAMES,
    array_of,
    columns,
    doubted,
    filmed,
    followed,
    in_a_mirror,
    merged,
    swapped,
    with_random_swaps,
    wrong_frames,
)

STEP_TO = {"speed_mps": 0.3, "cadence_spm": 70, "stance_pct": 72, "limp": Limp(step_pct=100)}
GAITS = {
    "normal": {},
    "fast": {"speed_mps": 1.9, "cadence_spm": 145, "strides": 3},
    "slow": {"speed_mps": 0.35, "cadence_spm": 55, "stance_pct": 72},
    "treadmill": {"treadmill": True},
    "out and back": {"out_and_back": True, "strides": 7},
    "limp": {"speed_mps": 0.7, "cadence_spm": 85, "limp": Limp(step_pct=40, stance_pct=8, knee_deg=40)},
    "shuffle": {"speed_mps": 0.2, "cadence_spm": 125, "stance_pct": 70, "strides": 8},
    "step-to": STEP_TO,
    "brisk step-to": {"speed_mps": 0.45, "cadence_spm": 100, "limp": Limp("left", step_pct=100)},
}
seeds = st.integers(0, 10_000)
sides = st.sampled_from([Camera(90, 6), Camera(-90, 6), Camera(90, 5, panning=True)])


def ankles_apart_px(body):
    return np.abs(np.diff(body[:, columns(["ankle"])[:, 0], 0]))[:, 0]


@pytest.mark.parametrize("gait", GAITS)
@pytest.mark.parametrize(("view_deg", "rate_hz"), [(90, 30), (-90, 60), (90, 15), (45, 30)])
def test_sound_keypoints_are_left_alone(gait, view_deg, rate_hz):
    body = filmed(Camera(view_deg, 7), noise_px=1, rate_hz=rate_hz, **GAITS[gait])
    trial = followed(body, rate_hz=rate_hz)
    assert not trial.doubts
    assert not len(wrong_frames(trial, body, tolerance_px=15))
    assert np.isfinite(array_of(trial)[..., 0]).mean() > 0.995


@given(seeds, sides, st.sampled_from(list(GAITS)[:5]), st.sampled_from([30, 60]))
def test_planted_swaps_are_undone(seed, camera, gait, rate_hz):
    body = filmed(camera, rate_hz=rate_hz, **GAITS[gait])
    trial = followed(with_random_swaps(body, seed, rate_hz), rate_hz=rate_hz)
    assert not len(wrong_frames(trial, body))
    assert np.mean(doubted(trial)) < 0.15
    assert any(note.kind == "repaired" for note in trial.history)


@given(seeds, st.sampled_from([0, 180]))
def test_planted_swaps_are_undone_from_the_front_and_back(seed, view_deg):
    body = filmed(Camera(view_deg, 7))
    trial = followed(with_random_swaps(body, seed))
    assert not len(wrong_frames(trial, body))
    assert np.mean(doubted(trial)) < 0.15


@given(seeds, st.sampled_from([90, -90, 40, 0]), st.sampled_from(list(GAITS)), st.booleans())
def test_a_mirror_gives_exactly_the_mirrored_result(seed, view_deg, gait, faulty):
    body = filmed(Camera(view_deg, 6), seed=seed, **GAITS[gait])
    if faulty:
        body = merged(with_random_swaps(body, seed), np.arange(4) + seed % 80, seed % 2)
        body[np.random.default_rng(seed).random(body.shape[:2]) < 0.03] = np.nan
    body = np.round(body * 64) / 64  # so that the mirror itself rounds nothing
    trial, image = followed(body), followed(in_a_mirror(body))
    np.testing.assert_array_equal(array_of(image), in_a_mirror(array_of(trial)))
    assert image.history == trial.history
    assert {(s.name, s.start_s, s.end_s, s.side) for s in image.doubts} == {
        (s.name, s.start_s, s.end_s, s.side and opposite(s.side)) for s in trial.doubts
    }


def test_legs_that_merge_at_every_crossing_and_bounce_back_still_pass():
    body = filmed(Camera(90, 6))
    apart = ankles_apart_px(body)
    faulty = body
    for crossing in np.flatnonzero((apart[1:-1] < apart[:-2]) & (apart[1:-1] < apart[2:]))[:-1] + 1:
        faulty = merged(swapped(faulty, np.arange(crossing, len(body))), crossing + np.arange(-1, 2), 0)
    trial = followed(faulty)
    assert (apart[wrong_frames(trial, body)] < 100).all()
    assert not trial.doubts


@pytest.mark.parametrize("hidden", [0, 1])
def test_the_hidden_leg_is_forgotten_where_both_are_put_on_one(hidden):
    body = filmed()
    frames = ankles_apart_px(body)[40:80].argmax() + 40 + np.arange(-1, 2)
    result = array_of(followed(merged(body, frames, hidden)))[frames]
    at = columns(LEG[1:])
    assert np.isnan(result[:, at[hidden], :2]).all()
    np.testing.assert_allclose(result[:, at[1 - hidden]], body[frames][:, at[1 - hidden]], atol=1e-3)


def test_a_step_to_gait_keeps_its_leading_foot_through_swaps():
    body = filmed(**STEP_TO)
    widest = np.flatnonzero(ankles_apart_px(body) > 0.7 * ankles_apart_px(body).max())
    trial = followed(swapped(body, widest[widest % 7 < 3]))
    assert not len(wrong_frames(trial, body))
    assert (trial.points["left_ankle"] - trial.points["right_ankle"])[:, 0].min() > -15
    assert np.mean(doubted(trial)) < 0.15


@pytest.mark.parametrize("view_deg", [90, -90])
def test_left_is_still_left_when_the_whole_way_back_is_mislabelled(view_deg):
    body = filmed(Camera(view_deg, 6), out_and_back=True, strides=7, limp=Limp(knee_deg=40))
    faulty = swapped(body, np.arange(len(body) // 2, len(body)))
    faulty[len(body) // 2 - 20 : len(body) // 2 + 20] = np.nan  # the turn is out of sight
    trial = followed(faulty)
    assert not len(wrong_frames(trial, body))
    assert not doubted(trial)[-90:].any()


@pytest.mark.parametrize("view_deg", [0, 180])
def test_left_is_still_left_when_the_network_takes_front_for_back(view_deg):
    body = filmed(Camera(view_deg, 7))
    parts = [name.removeprefix("left_") for name in NAMES if name.startswith("left_")]
    trial = followed(swapped(body, np.arange(len(body) // 4, len(body)), parts))
    assert not len(wrong_frames(trial, body))


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("view_deg", [50, 130])
@pytest.mark.parametrize("tilt_deg", [-6, 6])
def test_a_tilted_camera_does_not_swap_the_legs_of_a_step_to_gait(side, view_deg, tilt_deg):
    body = filmed(Camera(view_deg, 6), **STEP_TO | {"limp": Limp(side, step_pct=100)})
    tilted = (body[..., :2] @ [1, 1j] - (960 + 540j)) * np.exp(1j * np.radians(tilt_deg)) + (960 + 540j)
    body[..., 0], body[..., 1] = tilted.real, tilted.imag
    body[:, columns(["wrist"])] = np.nan
    trial = followed(body)
    assert not len(wrong_frames(trial, body))
    assert not trial.doubts


def test_heels_and_toes_go_back_to_their_own_ankle():
    body = filmed()
    frames = ankles_apart_px(body)[40:80].argmax() + 40 + np.arange(-2, 3)
    result = array_of(followed(swapped(body, frames, FOOT[1:])))
    np.testing.assert_allclose(result[frames], body[frames], atol=1e-3)


def test_labels_that_are_random_with_nothing_else_to_go_by_are_doubted():
    body = filmed(Camera(90, 6, height_m=0.0), **STEP_TO)
    body[:, columns(["wrist", "heel", "toe", "small_toe"])] = np.nan
    trial = followed(swapped(body, np.flatnonzero(np.random.default_rng(0).random(len(body)) < 0.5)))
    assert {span.name for span in trial.doubts} == {CONFUSED}
    assert np.mean(doubted(trial)) > 0.5


def test_a_leg_unseen_for_long_is_doubted_but_not_for_a_moment():
    body = filmed()
    body[np.ix_([*range(30, 33), *range(90, 105)], columns(FOOT)[0])] = np.nan
    (span,) = followed(body).doubts
    assert (span.name, span.side) == (BADLY_SEEN, "left")
    assert (span.start_s, span.end_s) == pytest.approx((90 / 30, 104 / 30))


@pytest.mark.parametrize(
    ("name", "frames", "shift_px"),
    [("left_toe", [50], (0, -60)), ("right_knee", [70], (55, 0)), ("left_hip", range(60, 70), (0, 70))],
)
def test_spikes_and_impossible_limbs_are_forgotten(name, frames, shift_px):
    body = filmed()
    body[list(frames), NAMES.index(name), :2] += shift_px
    trial = followed(body)
    assert np.flatnonzero(np.isnan(trial.points[name][:, 0])).tolist() == list(frames)
    assert not trial.confidence[name][list(frames)].any()
    assert any("impossible length" in note.text for note in trial.history)


@pytest.mark.parametrize(("first", "last"), [(-3, 4), (-4, 5), (-7, 8), (0, 12), (-4, 22), (-4, 70)])
def test_legs_seen_as_one_for_most_of_a_step_are_doubted(first, last):
    body = filmed()
    widest = ankles_apart_px(body)[40:80].argmax() + 40
    trial = followed(merged(body, widest + np.arange(first, last), 0))
    assert MERGED in {span.name for span in trial.doubts}
    assert not len(wrong_frames(trial, body))
    assert np.sum(doubted(trial)) <= last - first + 3
