"""The steps from a file's labelled points to a lab trial."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.landmarks import LANDMARKS, mirrored
from gaitplug.markers import anatomy, flat, labels, movement, rigid
from gaitplug.markers.frame import LabFrame, infer_frame
from gaitplug.markers.keypoints import Keypoints
from gaitplug.markers.marker_cloud import MarkerCloud
from gaitplug.markers.marker_map import IGNORE, MarkerMap, marker_map_of
from gaitplug.markers.people import Labelled, choose_person, person_name, split_people
from gaitplug.notes import Note
from gaitplug.options import PERSON
from gaitplug.signals import sizes, where_seen
from gaitplug.trial import Array, Details, Json, Trial

_FARTHEST = 1e8  # 100 km in mm; beyond it lie only placeholders and damage
_NOT_A_MARKER = re.compile(r"\*\d*|unlabell?ed.*|cent(re|er)ofmass.*|", re.IGNORECASE)


def lab_trial(
    name: str,
    times_s: Array,
    points: Mapping[str, Array] | Iterable[tuple[str, Array]],
    *,
    unit: str,
    file: Path,
    context: Context,
) -> tuple[Trial, LabFrame | None]:
    """A trial from (frames, 3) points under the file's labels, and the transform that was applied to them.

    `unit` is what the file states, if anything. Labels may repeat. Gaps are NaN or (0, 0, 0); none is filled.
    Points that never change their depth give an image trial, and no transform.
    A source that calls this declares `MARKER_MAP` among its options.
    """
    seen = _seen(_with_depth(list(points.items() if isinstance(points, Mapping) else points)))
    if not seen:
        raise InputError(file, "holds no labelled marker that is ever seen", "Label it and export it again.")
    marker_map = marker_map_of(context)
    people = split_people(seen, lambda label: marker_map.landmark(label) is not None)
    person = context[PERSON]
    prefix = choose_person(people, person if len(people) > 1 else None, file)
    markers, repeat_notes = _real_markers(people[prefix], marker_map, prefix)
    if not markers:
        raise InputError(file, "has no marker left to read", "Check the labels and the marker map.")
    given, map_notes = _mapped(markers, marker_map, prefix)
    whose: Json = {
        "label_prefix": prefix,
        "people": [person_name(other) for other in people],
        "person": list(people).index(prefix),
    }
    measured = {label: point for label, point in markers.items() if not labels.is_predicted(label)} or markers
    if (plane := flat.plane_of(measured)) is not None:
        chosen = labels.assign(measured, given)
        keypoints = Keypoints(
            times_s, {landmark: markers[label] for landmark, label in chosen.items()}, chosen
        )
        alone = context.without(PERSON) if len(people) > 1 else context
        trial = flat.flat_trial(name, keypoints, plane, unit=unit, file=file, context=alone)
        history = (*_people_notes(whose), *repeat_notes, *map_notes, *trial.history)
        trial = trial.with_details(marker_set=labels.marker_set(measured, chosen), clusters={}, **whose)
        return trial.replace(history=history), None
    chosen, label_notes = _landmarks(markers, given)
    named = _named(markers, chosen)
    clusters = labels.clusters(label for label in named if label not in LANDMARKS)
    frame, frame_notes = infer_frame(MarkerCloud(named, clusters), unit, file)
    points_m = {key: frame.positions_m(point) for key, point in named.items()}
    body, duration_s = MarkerCloud(points_m, clusters), float(times_s[-1] - times_s[0])
    static = movement.is_static(body, duration_s)
    if len(people) == 1 and person and not static:  # a patient stands alone for the static
        raise InputError(file, f"has no person {person}", "It holds one person: leave out --person.")
    details = {
        "marker_set": labels.marker_set(markers, chosen),
        "file_unit": frame.unit,
        "up_axis": frame.file_axis(np.array([0.0, 0.0, 1.0])),
        "travel": "none" if static else movement.travel(body, frame, duration_s),
        "rotation": frame.rotation.tolist(),
        "scale": frame.scale,
        "clusters": clusters,
        **whose,
    }
    history = (*_fact_notes(details, len(chosen)), *frame_notes, *repeat_notes, *map_notes, *label_notes)
    trial = Trial(
        name, times_s, points_m, labels=chosen, is_static=static, history=history, details=Details(details)
    )
    return trial, frame


def _with_depth(points: Labelled) -> Labelled:
    """Some 2D programs leave the third column blank."""
    if any(np.isfinite(point[:, 2]).any() for _, point in points):
        return points
    return [(label, np.column_stack([point[:, :2], np.zeros(len(point))])) for label, point in points]


def _seen(points: Iterable[tuple[str, Array]]) -> Labelled:
    """The labelled points that are ever seen, with every kind of gap as NaN."""
    result = []
    for label, point in points:
        if _NOT_A_MARKER.fullmatch(label.rpartition(":")[2].strip()):
            continue
        size = sizes(point)
        if (there := (size > 0) & (size < _FARTHEST)).any():
            result.append((label.strip(), where_seen(point, there)))
    return result


def _real_markers(
    labelled: Labelled, marker_map: MarkerMap, prefix: str
) -> tuple[dict[str, Array], list[Note]]:
    """One point for each label, without the four points by which Vicon draws each bone."""
    names = {label for label, _ in labelled}
    bones = {label[:-1] for label in names if all(label[:-1] + end in names for end in "OALP")}
    markers: dict[str, Array] = {}
    repeated: dict[str, None] = {}
    for label, point in labelled:
        mapped = marker_map.landmark(label, prefix)
        if mapped == IGNORE or (not mapped and label[:-1] in bones and label[-1] in "OALP"):
            continue
        if label in markers:
            repeated[label] = None
        # Programs append computed points under a marker's label, so the first wins unless it is a fragment.
        if label not in markers or np.isfinite(point).sum() > 2 * np.isfinite(markers[label]).sum():
            markers[label] = point
    text = f"Some labels occur more than once, and one point of each was read: {', '.join(repeated)}."
    return markers, [Note("left_out", text)] if repeated else []


def _mapped(
    markers: dict[str, Array], marker_map: MarkerMap, prefix: str
) -> tuple[dict[str, str], list[Note]]:
    given = {landmark: label for label in markers if (landmark := marker_map.landmark(label, prefix))}
    absent = ", ".join(sorted(set(marker_map.markers.values()) - {IGNORE, *given}))
    text = f"The marker map's labels for {absent} are not in this file."
    return given, [Note("left_out", text)] if absent else []


def _landmarks(markers: dict[str, Array], given: dict[str, str]) -> tuple[dict[str, str], list[Note]]:
    notes: list[Note] = []
    chosen = labels.assign(markers, given)
    body = MarkerCloud(_named(markers, chosen), {})
    for in_order in (anatomy.with_feet_in_order, anatomy.with_legs_in_order):
        chosen, exchanged = in_order(body, chosen)
        if exchanged:
            body, notes = MarkerCloud(_named(markers, chosen), {}), notes + exchanged
    rejected: dict[str, str] = {}
    lost: set[str] = set()
    while wrong := anatomy.misplaced(body, chosen):
        rejected |= {chosen[landmark]: landmark for landmark in wrong}
        # A label that is misread is misread on both sides, so one that is wrong alone has come off.
        alone = [name for name in wrong if mirrored(name) in chosen and mirrored(name) not in wrong]
        lost |= {*alone}
        notes += [rigid.LOOSE(*on, label=chosen[name]) for name in alone if (on := rigid.resting_on(name))]
        candidates = {label: point for label, point in markers.items() if label not in rejected}
        chosen = labels.assign(candidates, {k: label for k, label in chosen.items() if k not in wrong})
        chosen = {landmark: label for landmark, label in chosen.items() if landmark not in lost}
        body = MarkerCloud(_named(markers, chosen), {})
    if rejected:
        listed = ", ".join(f"{label} ({landmark.replace('_', ' ')})" for label, landmark in rejected.items())
        notes.append(Note("left_out", f"These markers are not where their labels suggest: {listed}."))
    chosen, exchanged = anatomy.with_pairs_in_order(body, chosen)
    return chosen, notes + exchanged


def _named(markers: dict[str, Array], chosen: dict[str, str]) -> dict[str, Array]:
    """Landmarks by their name, and the rest by their label, which must not pass for a landmark's name."""
    used = set(chosen.values())
    others = {
        f"{k} (unused)" if k in LANDMARKS else k: point for k, point in markers.items() if k not in used
    }
    return {landmark: markers[label] for landmark, label in chosen.items()} | others


def _fact_notes(details: Json, landmarks: int) -> list[Note]:
    marker_set = f"The marker set is {details['marker_set']}, with {landmarks} known landmarks."
    travel = {
        "none": "The person stands still, so this is a static trial.",
        "in place": "The person moves in place, as on a treadmill.",
    }.get(details["travel"], f"The direction of travel in the file's axes is {details['travel']}.")
    return [Note("inferred", marker_set), *_people_notes(details), Note("inferred", travel)]


def _people_notes(details: Json) -> list[Note]:
    count, person = len(details["people"]), details["person"]
    text = f"The file holds {count} people; person {person} was read (see --person)."
    return [Note("inferred", text)] if count > 1 else []
