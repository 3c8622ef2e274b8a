"""Puts back labels that were exchanged: left with right, for a whole trial or a stretch, and heel with toe.

The pelvis shows which side is which. From there down, each pair of markers goes to the legs on which it keeps
its distance from the pair above.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from gaitplug import body, signals
from gaitplug.landmarks import SIDES
from gaitplug.markers import labels
from gaitplug.markers.anatomy import EXCHANGED
from gaitplug.markers.rigid import Link
from gaitplug.notes import Note, NoteType
from gaitplug.trial import Array, Mask, Trial

EXCHANGED_FOR_A_TIME = NoteType(
    EXCHANGED.code,
    "repaired",
    "{first} and {second} were in each other's place for {duration_s:.2f} s and have been exchanged.",
)
# From the pelvis down. The first of a level that is well seen leads the rest of it, and the next level.
_LEVELS = (
    ("asis", "psis", "iliac_crest", "hip", "trochanter"),
    ("thigh cluster",),
    ("knee_lateral", "knee", "knee_medial", "thigh", "fibular_head", "tibial_tuberosity"),
    ("shank cluster",),
    ("ankle_lateral", "ankle", "ankle_medial", "shank"),
    ("heel", "mt2", "mt1", "mt5", "toe", "small_toe", "foot cluster"),
)
MIN_SEEN = 0.5  # of the frames of the level's best pair
MIN_GAIN_M = 0.04  # by which both legs together must fit better when exchanged
MAX_MISFIT_SHARE = 0.5  # of the misfit as labelled
MAX_TURN_COSINE = 0.7  # the line between two markers turns further in one frame only if they change places


def in_order(trial: Trial) -> Trial:
    """The trial with each label on its own marker, and a note for each pair that was put right."""
    if trial.space != "lab" or not trial.points:
        return trial
    return _with_toes_ahead(_with_sides_in_order(trial))


def _with_sides_in_order(trial: Trial) -> Trial:
    points, notes, leader = dict(trial.points), [], None
    for level in _pairs(trial):
        for rank, pair in enumerate(level):
            wrong = _crossed(points, pair, leader) if leader else _facing_backwards(points, pair)
            if wrong is not None and wrong.any():
                left, right = (points[name] for name in pair)
                points[pair[0]] = np.where(wrong[:, None], right, left)
                points[pair[1]] = np.where(wrong[:, None], left, right)
                notes.append(_note(trial, pair, wrong))
            leader = leader if rank else pair
    return trial.replace(points=points).with_notes(*notes) if notes else trial


def _pairs(trial: Trial) -> Iterator[list[Link]]:
    def named(part: str) -> list[Link]:
        bone, _, is_cluster = part.partition(" ")
        if not is_cluster:
            return [(f"left_{part}", f"right_{part}")]
        left, right = (
            {labels.spelling(label)[1]: label for label in trial.details.clusters.get(f"{side}_{bone}", ())}
            for side in SIDES
        )
        return [(left[stem], right[stem]) for stem in left if stem in right]

    for level in _LEVELS:
        seen = {
            (left, right): np.count_nonzero(np.isfinite(trial.points[left][:, 0] + trial.points[right][:, 0]))
            for part in level
            for left, right in named(part)
            if left in trial.points and right in trial.points
        }
        enough = MIN_SEEN * max(seen.values(), default=0)
        yield sorted((pair for pair in seen if seen[pair]), key=lambda pair: seen[pair] < enough)


def _pelvis_forward(points: Mapping[str, Array]) -> Array | None:
    """From the back of the pelvis to its front, which no exchange of left and right alters."""
    back = next((b for b in (("left_psis", "right_psis"), ("sacrum",)) if points.keys() >= set(b)), None)
    if back is None or not points.keys() >= {"left_asis", "right_asis"}:
        return None
    return (points["left_asis"] + points["right_asis"]) / 2 - signals.mean_of([points[name] for name in back])


def _facing_backwards(points: Mapping[str, Array], pair: Link) -> Mask | None:
    if (forward := _pelvis_forward(points)) is None:
        return None
    across = points[pair[0]] - points[pair[1]]
    upness = signals.cross_2d(forward, across) / (signals.length(forward) * signals.length(across) + 1e-9)
    if not (upness < -MAX_TURN_COSINE).any():
        return None
    # A stray marker can turn the pelvis round too, but does not keep its width.
    misfit_m = np.abs(signals.length(across) - signals.median(signals.length(across)))
    return _by_stretch(across, np.heaviside(-upness, 0), misfit_m + (upness > -0.5))


def _crossed(points: Mapping[str, Array], pair: Link, leader: Link) -> Mask | None:
    (left, right), (left_above, right_above) = ([points[name] for name in two] for two in (pair, leader))
    across = left - right
    nearer_crossed = signals.dot(across, left_above - right_above) < 0
    if not nearer_crossed.any():
        return None
    # The shorter of the two distances comes first, as wands are often set lower on one leg.
    labelled_m, crossed_m = (
        np.sort([signals.length(first - left_above), signals.length(second - right_above)], axis=0).T
        for first, second in ((left, right), (right, left))
    )
    usual_m = signals.medians(np.where(nearer_crossed[:, None], crossed_m, labelled_m))
    return _by_stretch(across, *(np.abs(m - usual_m).sum(axis=1) for m in (labelled_m, crossed_m)))


def _by_stretch(across: Array, labelled_m: Array, exchanged_m: Array) -> Mask | None:
    """The frames to exchange, given each one's misfit either way. Labels change only at a jump or a gap."""
    if not (known := np.isfinite(labelled_m + exchanged_m)).any():
        return None
    direction = signals.unit(across)
    goes_on = signals.dot(direction[1:], direction[:-1]) > MAX_TURN_COSINE
    stretch = np.concatenate([[0], np.cumsum(~goes_on)])
    frames, before_m, after_m = (
        np.bincount(stretch[known], weights, stretch[-1] + 1)
        for weights in (None, labelled_m[known], exchanged_m[known])
    )
    better = (before_m - after_m > MIN_GAIN_M * frames) & (after_m < MAX_MISFIT_SHARE * before_m)
    decided = np.flatnonzero(frames[stretch])
    return np.asarray(np.interp(np.arange(len(across)), decided, better[stretch[decided]]) > 0.5)


def _with_toes_ahead(trial: Trial) -> Trial:
    """Heel and toe keep their distance either way, so the pelvis has to show where the front is."""
    if not trial.points.keys() >= {"left_asis", "right_asis"}:
        return trial
    across = signals.unit(trial.points["left_asis"] - trial.points["right_asis"])
    along = {side: body.part(trial, side, "forefoot") - body.rearfoot(trial, side) for side in SIDES}
    cosines = {s: signals.median(signals.cross_2d(signals.unit(along[s]), across)) for s in SIDES}
    if _pelvis_forward(trial.points) is None and not max(cosines.values()) > 0.3:
        return trial
    for side in SIDES:
        heel, toe = f"{side}_heel", f"{side}_mt2"
        if cosines[side] < -0.5 and trial.points.keys() >= {heel, toe}:
            points = {**trial.points, heel: trial.points[toe], toe: trial.points[heel]}
            trial = trial.replace(points=points).with_notes(_note(trial, (heel, toe), np.array([True])))
    return trial


def _note(trial: Trial, pair: Link, wrong: Mask) -> Note:
    first, second = (trial.labels.get(name, name) for name in pair)
    if wrong.all():
        return EXCHANGED(*pair, first=first, second=second)
    duration_s = float(wrong.sum() / trial.rate_hz)
    return EXCHANGED_FOR_A_TIME(*pair, first=first, second=second, duration_s=duration_s)
