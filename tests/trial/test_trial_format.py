import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaitplug import Event, Trial, signals
from gaitplug.pipeline.preprocessing import preprocess
from gaitplug.testing import synthetic_walk

TIMES_S = np.arange(5) / 10


@pytest.mark.parametrize(
    "fields",
    [
        {"times_s": TIMES_S[::-1]},
        {"times_s": np.array([0, np.nan])},
        {"points": {"left_heel": np.zeros((5, 2))}},
        {"points": {"left_heel": np.zeros((4, 3))}},
        {"unit": "px"},
        {"events": (Event(0.1, "Left", "foot_strike"),)},
    ],
)
def test_a_trial_checks_itself(fields):
    with pytest.raises(ValueError, match=r"must|needs"):
        Trial(**{"name": "walk", "times_s": TIMES_S, **fields})


def test_a_trial_survives_pickling():
    walk = synthetic_walk(strides=1)
    copy = pickle.loads(pickle.dumps(walk))
    assert copy.events == walk.events
    np.testing.assert_array_equal(copy.points["left_heel"], walk.points["left_heel"])


def test_short_gaps_are_closed_and_long_ones_stay():
    walk = synthetic_walk(strides=2)
    heel = walk.points["left_heel"].copy()
    heel[50:55] = heel[120:150] = np.nan
    ready = preprocess(walk.replace(points={**walk.points, "left_heel": heel}))
    np.testing.assert_allclose(ready.points["left_heel"][50:55], walk.points["left_heel"][50:55], atol=0.003)
    assert signals.runs(~signals.seen(ready.points["left_heel"])) == [(120, 150)]
    assert np.isnan(heel[50:55]).all()
    assert "interpolated in 1 " in ready.history[0].text


def test_dropped_frames_are_not_invented():
    walk = synthetic_walk(strides=2, rate_hz=30)
    kept = np.r_[0:20, 29 : len(walk.times_s)]
    ready = preprocess(Trial("walk", walk.times_s[kept], {"left_heel": walk.points["left_heel"][kept]}))
    np.testing.assert_allclose(ready.times_s, walk.times_s, atol=1e-9)
    assert signals.runs(~signals.seen(ready.points["left_heel"])) == [(20, 29)]


@given(st.integers(0, 2**32 - 1), st.floats(-5, 5), st.sampled_from([25.0, 60.0, 250.0]))
def test_steady_movement_passes_the_filter_unchanged_around_any_gaps(seed, speed, rate_hz):
    times_s = np.arange(400) / rate_hz
    line = speed * times_s
    line[np.random.default_rng(seed).integers(1, 4) * 100 + np.arange(-5, 5)] = np.nan
    np.testing.assert_allclose(signals.lowpass(line, rate_hz, 6.0), line, atol=1e-4)
    np.testing.assert_allclose(signals.velocity(line, times_s)[np.isfinite(line)], speed, atol=1e-9)
