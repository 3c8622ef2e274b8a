"""`pipeline.run` is the one way through the stages, for the analysis, exports and plugins alike."""

import pickle

import numpy as np
import pytest

import gaitplug
from gaitplug import InputError, pipeline
from gaitplug.context import Context
from gaitplug.notes import NoteType
from gaitplug.testing import synthetic_static, synthetic_walk

WALK = synthetic_walk(noise_m=0.001).replace(angles={}, events=())


@pytest.mark.parametrize(
    ("until", "has"),
    [("preprocessing", 0), ("angles", 1), ("events", 2), ("phases", 2), ("footfalls", 3), ("cycles", 4)],
)
def test_it_stops_after_the_stage_that_is_named(until, has):
    done = pipeline.run(WALK, Context.create(), until=until)
    found = [bool(part) for part in (done.trial.angles, done.trial.events, done.footfalls, done.cycles)]
    assert found == [True] * has + [False] * (4 - has)


def test_a_lenient_run_keeps_what_a_refused_trial_has():
    context = Context.create(events="file")
    with pytest.raises(InputError, match="needs event labels"):
        pipeline.run(WALK, context)
    assert pipeline.run(WALK, context, until="phases", lenient=True).trial.angles


def test_the_export_of_a_static_honours_the_filter(tmp_path):
    static = synthetic_static(noise_m=0.002).replace(angles={})

    def jitter_deg(lowpass):
        (path,) = gaitplug.export(static, "mot", tmp_path / f"{lowpass}.mot", lowpass=lowpass)
        return np.diff(gaitplug.load(path).angles["left_knee_flexion"].values).std()

    assert jitter_deg(2) < jitter_deg(0) / 10


def test_details_are_typed_attributes_and_still_json():
    trial = pickle.loads(
        pickle.dumps(WALK.replace(details={"person": 2, "mine": 1}).with_details(video=True))
    )
    assert (trial.details.person, trial.details.video, trial.details.clock_scale) == (2, True, 1.0)
    assert trial.details == {"person": 2, "mine": 1, "video": True}


def test_a_note_is_found_by_its_code_and_keeps_its_values():
    slipped = NoteType("slipped", "repaired", "It slipped by {mm:.0f} mm.")
    (note,) = (
        WALK.noting("repaired", "It slipped by 3 mm.")
        .with_notes(slipped("left_heel", mm=3.2))
        .notes_of(slipped)
    )
    assert (note.text, note.values, note.touches) == ("It slipped by 3 mm.", {"mm": 3.2}, ("left_heel",))
