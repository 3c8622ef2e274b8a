"""Finds the standing trial that belongs to a walk."""

import os
from collections.abc import Sequence
from pathlib import Path

from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.inputs import loading, subjects
from gaitplug.markers import exchanges, placement, rigid
from gaitplug.notes import Note, NoteType
from gaitplug.options import TRIAL
from gaitplug.trial import Trial

STATIC_TRIAL = NoteType("static_trial", "inferred", "The static trial is {name}.")
STATIC_REFUSED = NoteType(
    "static_refused",
    "warning",
    "The static's markers do not sit as in this walk, so it was not used. Is it from this person's visit?",
)
MOVED = NoteType(
    "marker_moved", "left_out", "Markers had moved since the static and were taken out of it: {listed}."
)
SLIPPED = NoteType(
    "marker_slipped",
    "withheld",
    "Markers have moved since the static ({listed}), so the angles and moments that rest on them are "
    "withheld. Give a static that was recorded with the markers where they are in this walk.",
)


def read_static(path: Path, context: Context) -> Trial:
    """The one that the `static` option names."""
    context = context.without(TRIAL)
    trials = [loading.read(recording, context) for recording in loading.find(path, context)]
    if static := next((trial for trial in trials if trial.is_static), None):
        return static
    raise InputError(path, "is not a static trial, as the feet move", "Give --static the standing trial.")


def candidates(trial: Trial, statics: Sequence[Trial]) -> list[Trial]:
    """The statics that could be this person's. The one whose path is most like the walk's comes first."""

    def likeness(static: Trial) -> tuple[bool, int]:
        paths = [str((t.file or Path()).parent / t.name) for t in (trial, static)]
        return static.subject.id == trial.subject.id, len(os.path.commonprefix(paths))  # noqa: RUF071

    ids = {None, trial.subject.id}
    fitting = [
        s for s in statics if s.space == trial.space and (trial.subject.id is None or s.subject.id in ids)
    ]
    return [trial.static] if trial.static else sorted(fitting, key=likeness, reverse=True)


def with_static(trial: Trial, statics: Sequence[Trial]) -> Trial:
    """With the first of these whose markers sit as in the walk, or failing that, nearly all of them."""
    if not statics:
        return trial
    walk, best = exchanges.in_order(trial), None
    for static in map(exchanges.in_order, statics):
        match = placement.compare(walk, static) or placement.Match(True)
        if match.is_alike and (best is None or len(match.moved) < len(best[1].moved)):
            best = static, match
        if best and not best[1].moved:
            break
    if best is None:
        return trial.replace(static=None).with_notes(STATIC_REFUSED())
    static, match = best
    moved = {name for markers in match.moved for name in markers}
    notes = [STATIC_TRIAL(name=static.name), *(_moved(walk, static, markers) for markers in match.moved)]
    if moved:
        static = static.replace(points={name: at for name, at in static.points.items() if name not in moved})
    subject = subjects.merged_subject([trial.subject, static.subject])
    return trial.replace(static=static, subject=subject).with_notes(*notes)


def _moved(walk: Trial, static: Trial, markers: Sequence[str]) -> Note:
    """A marker also matters if its segment has to carry a landmark of the static, and few others stayed."""
    touches = [name for marker in markers for name in rigid.resting_on(marker)]
    on_walk, on_static = rigid.segments(walk), rigid.segments(static)
    for segment in (segment for segment, names in on_walk.items() if markers[0] in names):
        carried = [name for name in on_static[segment] if name not in walk.points]
        cluster, stayed = set(walk.details.clusters.get(segment, ())), set(on_walk[segment]) - set(markers)
        # The one marker beside a cluster may be right, and the whole cluster may have slipped.
        if len(cluster & stayed) < 3 or cluster == stayed:
            touches += [name for marker in carried for name in rigid.resting_on(marker)]
    listed = ", ".join(walk.labels.get(name, name) for name in markers)
    return SLIPPED(*dict.fromkeys(touches), listed=listed) if touches else MOVED(*markers, listed=listed)
