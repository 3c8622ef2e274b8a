"""Strikes from the front and behind, in short recordings and with short steps."""

import numpy as np
import pytest

from gaitplug.pipeline.preprocessing import crop, preprocess
from gaitplug.testing import Camera, project, synthetic_walk
from gaitplug_events import frontal


def filmed(view_deg, **walk):
    return preprocess(project(synthetic_walk(rate_hz=30, **walk), Camera(view_deg, 6, 1.2), noise_px=2))


def errors_s(trial, view_deg):
    found = frontal.strikes(trial, towards=view_deg == 0)
    return [np.abs(trial.event_times_s(e.side, "foot_strike") - e.time_s).min() for e in found]


def test_one_step_of_each_foot_is_enough():
    walk = filmed(180, strides=3)
    errors = errors_s(crop(walk, *walk.event_times_s("left", "foot_strike")[1] + np.array([-0.45, 0.9])), 180)
    assert len(errors) == 2 and max(errors) < 0.1


@pytest.mark.parametrize("view_deg", [0, 180])
def test_short_steps_are_found_by_their_rhythm(view_deg):
    errors = errors_s(filmed(view_deg, strides=8, speed_mps=0.3, cadence_spm=100), view_deg)
    assert len(errors) >= 14 and max(errors) < 0.15


@pytest.mark.parametrize("view_deg", [0, 180])
def test_standing_gives_none(view_deg):
    assert not errors_s(crop(filmed(view_deg, strides=2, standing_s=(30, 0)), None, 29), view_deg)
