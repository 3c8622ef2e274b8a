"""Finds the standing trial that belongs to a walk."""

import os
from collections.abc import Sequence
from pathlib import Path

from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.inputs import loading, subjects
from gaitplug.notes import NoteType
from gaitplug.options import TRIAL
from gaitplug.trial import Trial

STATIC_TRIAL = NoteType("static_trial", "inferred", "The static trial is {name}.")


def read_static(path: Path, context: Context) -> Trial:
    """The one that the `static` option names."""
    context = context.without(TRIAL)
    trials = [loading.read(recording, context) for recording in loading.find(path, context)]
    if static := next((trial for trial in trials if trial.is_static), None):
        return static
    raise InputError(path, "is not a static trial, as the feet move", "Give --static the standing trial.")


def static_for(trial: Trial, statics: Sequence[Trial]) -> Trial | None:
    """Among the statics that could be this person's, the one whose path is most like the walk's."""

    def likeness(static: Trial) -> tuple[bool, int]:
        paths = [str((t.file or Path()).parent / t.name) for t in (trial, static)]
        return static.subject.id == trial.subject.id, len(os.path.commonprefix(paths))  # noqa: RUF071

    ids = {None, trial.subject.id}
    fitting = [
        s for s in statics if s.space == trial.space and (trial.subject.id is None or s.subject.id in ids)
    ]
    return trial.static or max(fitting, key=likeness, default=None)


def with_static(trial: Trial, static: Trial | None) -> Trial:
    if static is None:
        return trial
    subject = subjects.merged_subject([trial.subject, static.subject])
    return trial.replace(static=static, subject=subject).with_notes(STATIC_TRIAL(name=static.name))
