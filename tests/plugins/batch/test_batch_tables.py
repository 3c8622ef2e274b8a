import re
import unicodedata

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gaitplug import hookimpl
from gaitplug.analysis import Measure
from gaitplug.host import Host
from gaitplug.providers import Index
from gaitplug_batch import outcomes
from gaitplug_batch.folder_names import safe_names
from gaitplug_batch.groups import Groups, Mean
from gaitplug_batch.outcomes import Curve, Outcome, OutcomeKey
from gaitplug_batch.visit import Rows


@given(st.lists(st.text(min_size=1), unique=True))
@example(["P01", "p01", "..", "a/b", "a_b", "a\\b", "CON", "x" * 300, "x" * 301, "é", "e\u0301", "a."])
def test_folder_names_are_safe_and_distinct(names):
    safe = list(safe_names(names).values())
    assert len({unicodedata.normalize("NFD", name).casefold() for name in safe}) == len(names)
    assert all(re.fullmatch(r"[\w+-]+", name) and len(name.encode()) < 255 and name != "CON" for name in safe)


@given(st.lists(st.floats(-180, 180), min_size=2))
def test_the_running_mean_is_numpys(values):
    mean = Mean(1)
    for value in values:
        mean.add([value])
    assert [*mean.mean, *mean.sd] == pytest.approx([np.mean(values), np.std(values, ddof=1)], abs=1e-9)


def test_conventions_are_never_averaged_and_a_gap_is_no_person():
    groups = Groups([])
    for convention, value in (
        ("anatomical", 10.0),
        ("sagittal", 50.0),
        ("anatomical", 20.0),
        ("sagittal", None),
    ):
        kind = OutcomeKey("knee", "left", "deg", convention)
        curves = [Curve(kind, [value], [None], 1)] if value else []
        groups.add("", Rows("", {}, 1, [Outcome(kind, value)], curves, {}))
    for means in (groups.outcomes, groups.curves):
        (own,) = means.values()
        assert [(mean.people, mean.mean[0]) for mean in own.values()] == [(2, 15), (1, 50)]


class Score(Index):
    name, summary = "score", ""

    def lacks(self, analysis, context):
        return None

    def compute(self, analysis, context):
        return {}

    def measures(self, data):
        return [Measure("total", "SD", data["total"], 0.5)]

    @hookimpl
    def gaitplug_indices(self):
        return [self]


def test_outcomes_carry_their_curves_convention_and_indices_their_reference():
    host = Host()
    host.register(Score())
    sides = {"left": {"mean": 60, "sd": 2, "cycles": 3}, "right": {"mean": None, "sd": None, "cycles": 0}}
    pooled = {
        "spatiotemporal": {},
        "outcomes": {"knee_flexion_max_deg": sides},
        "curves": {
            "left_hip_flexion": {"unit": "deg", "convention": "other", "limb": None},
            "left_knee_flexion": {"unit": "deg", "convention": "sagittal", "limb": "near"},
        },
        "indices": {"score": {"total": 2.0, "reference": "adults"}},
    }
    assert outcomes.outcomes(pooled, host) == [
        Outcome(OutcomeKey("knee_flexion_max_deg", "left", "deg", "sagittal", "", "near"), 60, 2, 3),
        Outcome(OutcomeKey("score.total", "", "SD", "other+sagittal", "adults"), 2, 0.5),
    ]


def test_times_of_peaks_are_averaged_around_the_cycle():
    groups, kind = Groups([]), OutcomeKey("hip_flexion_max_pct", "left", "% of cycle")
    for value in (97.0, 1.0):
        groups.add("", Rows("", {}, 1, [Outcome(kind, value)], [], {}))
    (own,) = groups.outcomes.values()
    assert [*own[kind].mean, *own[kind].sd] == pytest.approx([99, 8**0.5])
