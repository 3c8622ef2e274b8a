import numpy as np
import pytest

import gaitplug
from benchmarks import segments
from gaitplug.context import Context
from gaitplug.landmarks import SIDES
from gaitplug.notes import zero_of
from gaitplug.testing import synthetic_static, synthetic_walk
from gaitplug_segments import Segments

WALK, STATIC = synthetic_walk(strides=3, medial_markers=True), synthetic_static(medial_markers=True)
WANDS, CAST, OTHER, NO_HEEL = "wands", "CAST", "custom", "no heel"


def recorded(trial, markers, sides=(), toes_down_deg=0):
    absent = {"hip", "knee", "ankle", "toe", "small_toe"} | (
        set() if markers == WANDS else {"thigh", "shank"}
    )
    absent |= {"heel"} if markers == NO_HEEL else set()
    points = dict(trial.points)
    for side in SIDES if markers == CAST else ():  # its heel marker lies lower than its forefoot's
        heel, toe, ankle = (points[f"{side}_{part}"] for part in ("heel", "mt2", "ankle"))
        up = np.cross(np.cross(toe - heel, ankle - heel), toe - heel)
        points[f"{side}_heel"] = heel - 0.014 * up / np.linalg.norm(up, axis=1, keepdims=True)
    points = segments.tipped(trial.replace(points=points), trial, sides, toes_down_deg).points
    kept = {name: point for name, point in points.items() if name.partition("_")[2] not in absent}
    return trial.replace(points=kept, angles={}).with_details(marker_set=markers)


def errors_deg(trial, sides=(), toes_down_deg=0, **options):
    """Of each ankle; None if its zero is withheld."""
    ours = Segments().measure(trial, Context.create(**options))
    return [
        None
        if ours.withheld(zero_of(name := f"{side}_ankle_dorsiflexion"))
        else np.mean(ours.angles[name].values - WALK.angles[name].values) + toes_down_deg * (side in sides)
        for side in SIDES
    ]


@pytest.mark.parametrize("markers", [WANDS, CAST, OTHER, NO_HEEL])
def test_flat_feet_keep_their_zero(markers):
    assert errors_deg(recorded(WALK, markers)) == pytest.approx([0, 0], abs=1)


@pytest.mark.parametrize("sides", [SIDES[:1], SIDES[1:], SIDES])
@pytest.mark.parametrize(
    ("markers", "deg"), [*((WANDS, deg) for deg in (-6, 5, 12, 30)), *((CAST, deg) for deg in (-12, 12, 30))]
)
def test_an_equinus_or_a_calcaneus_foot_shows(markers, deg, sides):
    assert errors_deg(recorded(WALK, markers, sides, deg), sides, deg) == pytest.approx([0, 0], abs=2)


@pytest.mark.parametrize(
    ("markers", "sides", "deg"),
    [
        (OTHER, SIDES[:1], 6),
        (OTHER, SIDES, 12),
        (CAST, SIDES, 5),
        (NO_HEEL, SIDES[1:], 15),
        (WANDS, SIDES, -15),
    ],
)
def test_a_zero_that_nothing_shows_is_withheld(markers, sides, deg):
    found = errors_deg(recorded(WALK, markers, sides, deg), sides, deg)
    assert found == [None if side in sides else pytest.approx(0, abs=1) for side in SIDES]


@pytest.mark.parametrize("markers", [WANDS, CAST, OTHER])
def test_heels_raised_in_the_static_or_in_the_walk_alone_leave_the_zero(markers):
    on_tiptoe = recorded(WALK, markers).replace(static=recorded(STATIC, markers, SIDES, 6))
    assert errors_deg(on_tiptoe) == pytest.approx([0, 0], abs=1)
    toe_walk = recorded(WALK, markers, SIDES, 6).replace(static=recorded(STATIC, markers))
    assert errors_deg(toe_walk, SIDES, 6) == pytest.approx([0, 0], abs=1)


def test_the_user_can_say_that_the_markers_are_level():
    toe_walk = recorded(WALK, OTHER, SIDES, 20)
    assert errors_deg(toe_walk, SIDES, 20, foot_flat="no") == pytest.approx([0, 0], abs=1)


def test_without_its_zero_an_ankle_keeps_its_range_and_is_not_called_normal():
    well, data = (gaitplug.analyze(recorded(WALK, OTHER, ["left"], deg)).data for deg in (0, 12))
    assert "left_ankle_dorsiflexion" not in data["curves"]
    before, after = (
        each["outcomes"]["ankle_dorsiflexion_range_deg"]["left"]["mean"] for each in (well, data)
    )
    assert after == pytest.approx(before, abs=2)
    assert well["indices"]["normative"]["outside_normal"] is False
    assert data["indices"]["normative"]["outside_normal"] is None
    assert "the left ankle could not be judged" in data["indices"]["normative"]["no_verdict"]
