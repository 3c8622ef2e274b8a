import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaitplug import InputError
from gaitplug.floor import Floor

PLACES_M = np.array([(0, 0), (3, 0), (3, 1), (0, 1), (1.5, 0.3), (1, 0.8)], dtype=float)


def seen(points_m, height_m=0.0, pitch_deg=10.0):
    """From 1.1 m above (1.5, -4), looking along y."""
    x, y, z = points_m[:, 0] - 1.5, points_m[:, 1] + 4, height_m - 1.1
    cos, sin = np.cos(np.radians(pitch_deg)), np.sin(np.radians(pitch_deg))
    return np.column_stack([x, -y * sin - z * cos]) / (y * cos - z * sin)[:, None] * 1400 + (960, 540)


def saved(folder, pixels=None, places_m=PLACES_M, **more):
    pixels = seen(PLACES_M) if pixels is None else pixels
    points = [{"pixel": list(p), "floor_m": list(m)} for p, m in zip(pixels, places_m, strict=True)]
    (folder / "floor.json").write_text(json.dumps({"points": points, **more}))
    return folder / "floor.json"


@given(st.floats(0, 360), st.booleans(), st.floats(0, 30))
def test_any_axes_give_the_same_right_handed_floor(turn_deg, mirrored, pitch_deg):
    cos, sin = np.cos(np.radians(turn_deg)), np.sin(np.radians(turn_deg))
    typed_m = (PLACES_M @ [[cos, sin], [-sin, cos]] + (7, -3)) * (1, -1 if mirrored else 1)
    floor = Floor.fit(seen(PLACES_M, 0, pitch_deg), typed_m)
    pixels = seen(np.array([(1, 0.2), (1.6, 0.2), (1, 0.3)]), 0, pitch_deg)
    origin, ahead, left = floor.to_floor(pixels)
    assert np.linalg.det([ahead - origin, left - origin]) == pytest.approx(0.06)
    assert floor.mirrored == mirrored
    np.testing.assert_allclose(floor.as_typed(floor.to_floor(floor.marks_px)), typed_m, atol=1e-6)
    np.testing.assert_allclose(floor.to_pixels(floor.to_floor(pixels)), pixels, atol=1e-6)


def test_a_raised_point_is_put_back_over_its_place():
    floor, raised_px = Floor.fit(seen(PLACES_M), PLACES_M), seen(PLACES_M, 0.04)
    assert np.abs(floor.to_floor(raised_px) - PLACES_M).max() > 0.15
    assert np.abs(floor.to_floor(raised_px, 0.04) - PLACES_M).max() < 0.006
    assert np.isnan(floor.to_floor(np.array([960.0, 100.0]))).all()


def test_the_residual_needs_a_fifth_mark():
    wrong_m = PLACES_M + np.outer([0, 0, 0, 0, 1, 0], (0.06, 0))
    assert 1 < Floor.fit(seen(PLACES_M), wrong_m).residual_cm < 6
    assert Floor.fit(seen(PLACES_M), PLACES_M).residual_cm < 1e-6
    four = Floor.fit(seen(PLACES_M[:4]), PLACES_M[:4])
    assert four.residual_cm is None
    assert "no residual" in four.summary


def test_distance_outside_the_marks():
    places_m = np.array([(1, 0.5), (-2, 0.5), (6, 5), (np.nan, 0)])
    np.testing.assert_allclose(Floor.fit(seen(PLACES_M), PLACES_M).outside_m(places_m), [0, 2, 5, np.nan])


def test_a_file_is_written_as_it_was_typed(tmp_path):
    floor = Floor.read(saved(tmp_path, places_m=PLACES_M[:, ::-1], image_size_px=[1920, 1080]))
    floor.write(tmp_path / "again.json")
    again = json.loads((tmp_path / "again.json").read_text())
    assert again == json.loads((tmp_path / "floor.json").read_text()) | {"version": 1}


def test_a_byte_order_mark_and_typed_numbers_change_nothing(tmp_path):
    clean = Floor.read(saved(tmp_path, places_m=PLACES_M - 1))
    typed = [[f" {v}".replace(".", ",").replace("-", "\N{MINUS SIGN}") for v in m] for m in PLACES_M - 1]
    path = saved(tmp_path, places_m=typed)
    path.write_text(path.read_text(), encoding="utf-8-sig")
    np.testing.assert_allclose(Floor.read(path).homography, clean.homography)


ON_A_LINE_M = np.array([(0, 0), (1, 0), (2, 0), (3, 0), (1, 1)], dtype=float)


@pytest.mark.parametrize(
    ("pixels", "places_m", "cause"),
    [
        (seen(PLACES_M[:3]), PLACES_M[:3], "has 3 marks"),
        (seen(ON_A_LINE_M), ON_A_LINE_M, "on the floor, too many"),
        (seen(ON_A_LINE_M[1:]), PLACES_M[:4], "in the picture, too many"),
        (seen(PLACES_M[[0, 1, 2, 2]]), PLACES_M[[0, 1, 2, 2]], "one place"),
        (seen(PLACES_M[[0, 1, 3, 2]]), PLACES_M[:4], "in this order"),
        (seen(PLACES_M[[0, 1, 2, 3, 5, 4]]), PLACES_M, "miss their places"),
        (seen(PLACES_M), 100 * PLACES_M, "centimetres"),
        (seen(PLACES_M) / (1920, 1080), PLACES_M, "fractions"),
        (seen(PLACES_M * (1, 3)) * (1, -1) + (0, 1080), PLACES_M * (1, 3), "upside down"),
        (seen(PLACES_M), [[0, "1 m"]] * 6, 'mark 1 needs "floor_m"'),
        (seen(PLACES_M), [[0, 5, 1, 5]] * 6, "decimal points"),
        (seen(PLACES_M) * np.nan, PLACES_M, 'needs "pixel"'),
    ],
)
def test_bad_marks_are_refused(tmp_path, pixels, places_m, cause):
    with pytest.raises(InputError, match=cause):
        Floor.read(saved(tmp_path, pixels, places_m))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ('{"points": [', "not JSON"),
        ("[]", "no list"),
        ('{"points": [], "version": 2}', "version 2"),
    ],
)
def test_other_files_are_refused(tmp_path, text, cause):
    (tmp_path / "floor.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        Floor.read(tmp_path / "floor.json")


def test_marks_of_another_frame_size_are_refused(tmp_path):
    Floor.read(saved(tmp_path)).check_frame((1920, 1080))
    with pytest.raises(InputError, match="outside the 960 x 540 frame"):
        Floor.read(saved(tmp_path)).check_frame((960, 540))
    with pytest.raises(InputError, match="1920 x 1080 pixels, not 3840"):
        Floor.read(saved(tmp_path, image_size_px=[1920, 1080])).check_frame((3840, 2160))
