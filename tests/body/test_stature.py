import numpy as np
import pytest

import gaitplug
from gaitplug import body
from gaitplug.testing import synthetic_walk
from gaitplug.trial import Subject


@pytest.mark.parametrize("height_m", [1.1, 1.9])
def test_the_legs_give_the_stature_whatever_is_stated(height_m):
    walk = synthetic_walk(height_m=height_m, speed_mps=1.0).replace(subject=Subject(height_m=1.5))
    assert body.stature_m(walk) == pytest.approx(height_m, rel=0.05)


def test_there_is_no_stature_without_points():
    assert np.isnan(body.stature_m(synthetic_walk().replace(points={})))


def test_real_adults_come_within_six_percent(data):
    for path in (data / "c3d/schreiber2019").glob("*_C4_*.c3d"):
        walk = gaitplug.load(path)
        assert body.stature_m(walk) == pytest.approx(walk.subject.height_m, rel=0.06)
