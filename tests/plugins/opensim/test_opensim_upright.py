import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import gaitplug
from gaitplug import InputError
from gaitplug.formats.trc import Trc, write_trc
from gaitplug.testing import synthetic_walk
from tests.formats.opensim_samples import coordinates, history, save_mot, save_trc, y_up

WALK = synthetic_walk(strides=3, rate_hz=60, heading_deg=25)
ANGLES, SHIFTS = ("pelvis_tilt", "pelvis_list", "pelvis_rotation"), ("pelvis_tx", "pelvis_ty", "pelvis_tz")
FACING_FLOOR = Rotation.from_euler("z", -90, degrees=True)


def turned(turn):
    columns = coordinates(WALK, 25)
    pelvis = turn * Rotation.from_euler("ZXY", np.column_stack([columns[k] for k in ANGLES]), degrees=True)
    columns |= zip(ANGLES, pelvis.as_euler("ZXY", degrees=True).T, strict=True)
    columns |= zip(SHIFTS, turn.apply(np.column_stack([columns[k] for k in SHIFTS])).T, strict=True)
    return columns


def load(folder, turn, markers):
    path = save_mot(folder / "walk.mot", WALK, turned(turn))
    if markers:
        points = [(label, turn.apply(y_up(WALK.points[name]))) for name, label in WALK.labels.items()]
        write_trc(folder / "walk.trc", Trc(WALK.times_s, points))
    return gaitplug.load(path)


@pytest.mark.parametrize("markers", [True, False])
@pytest.mark.parametrize(
    "turn", list(Rotation.create_group("O")), ids=lambda turn: str(turn.as_rotvec().round(1))
)
def test_any_axis_may_be_up(tmp_path, turn, markers):
    trial, control = load(tmp_path / "a", turn, markers), load(tmp_path / "b", Rotation.identity(), markers)
    assert ("turned upright" in history(trial)) == (turn.apply([0, 1, 0])[1] < 0.5)
    assert trial.angles.keys() == control.angles.keys() != set()
    for name, angle in control.angles.items():
        np.testing.assert_allclose(trial.angles[name].values, angle.values, atol=0.01, err_msg=name)


def test_a_model_that_lies_among_upright_markers_has_failed(tmp_path):
    save_mot(tmp_path / "walk.mot", WALK, turned(FACING_FLOOR))
    trial = gaitplug.load(save_trc(tmp_path / "walk.trc", WALK))
    assert not trial.angles and "degrees from upright" in history(trial)


def test_a_pelvis_that_lies_on_standing_legs_is_refused(tmp_path):
    columns = {k: v + 90 * ("hip_flexion" in k) for k, v in turned(FACING_FLOOR).items()}
    with pytest.raises(InputError, match="degrees from upright"):
        gaitplug.load(save_mot(tmp_path / "walk.mot", WALK, columns))
