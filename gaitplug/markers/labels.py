"""From one person's labels to canonical landmarks, by spelling."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain

import numpy as np

from gaitplug.landmarks import LANDMARKS, SIDES, Side
from gaitplug.markers import synonyms
from gaitplug.signals import median
from gaitplug.trial import Array

__all__ = ["clusters", "spelling"]

Spelling = tuple[Side | None, str]
_PLAIN_JOINTS = ("hip", "knee", "ankle")  # centres in a keypoint set, skin markers in a marker set
_PAIRED_STEMS = frozenset(_PLAIN_JOINTS).union(*synonyms.PAIRED.values())
_MIDLINE_STEMS = frozenset[str]().union(*synonyms.MIDLINE.values())
_DECORATION = re.compile(r"^(v|virtual)_|^p(?=left|right|sacrum)|_(study|augmenter|cgm_?[\d.]*)$")
_SIDE_FIRST = (
    re.compile(r"(?P<side>left|right|[lr])(?P<stem>.+)"),
    re.compile(r"(?P<side>[lr])[tx](?P<stem>.+)"),
)
_SIDE_LAST = re.compile(r"(?P<stem>.{3,}?)(?P<side>left|right|[lr])(?P<number>\d*)")
_KEYPOINT_STEMS = {"bigtoe", "footindex", "nose"}
# Joint centres lie about 0.4 to 0.6 thigh lengths apart, and markers on the trochanters 0.8.
_WIDEST_HIP_CENTRES = 0.7


@lru_cache(maxsize=4096)
def spelling(label: str) -> Spelling:
    """A label's side and stem: `R.Knee.Medial`, `RKneeMedial` and `knee_medial_r` are alike."""
    compact = re.sub(r"[\W_]", "", _DECORATION.sub("", label.strip().casefold()))
    compact = re.sub(r"^waist([lr])", r"\1waist", compact)
    if compact in _MIDLINE_STEMS:
        return None, compact
    readings: list[Spelling] = [
        ("left" if match["side"][0] == "l" else "right", match["stem"] + match.groupdict().get("number", ""))
        for pattern in (_SIDE_FIRST if compact in _PAIRED_STEMS else (*_SIDE_FIRST, _SIDE_LAST))
        if (match := pattern.fullmatch(compact))
    ]
    known = (reading for reading in readings if reading[1] in _PAIRED_STEMS or _segment(reading[1]))
    spelt_out = ((side, synonyms.INITIALS[stem]) for side, stem in readings if stem in synonyms.INITIALS)
    return next(chain(known, spelt_out), readings[0] if readings and compact[0] in "lr" else (None, compact))


def is_known(label: str) -> bool:
    side, stem = spelling(label)
    return label in LANDMARKS or stem in (_PAIRED_STEMS if side else _MIDLINE_STEMS)


def is_predicted(label: str) -> bool:
    """Whether a network made this marker up from keypoints, as OpenCap's and Pose2Sim's do."""
    return label.endswith("_study")


def assign(points: Mapping[str, Array], given: Mapping[str, str]) -> dict[str, str]:
    """The label for each landmark that is there. `given` (landmark to label) overrides the rules."""
    chosen = dict(given)
    free: defaultdict[Spelling, list[str]] = defaultdict(list)
    for label in (label for label in points if label not in given.values()):
        if label in LANDMARKS and spelling(label)[1] not in _PLAIN_JOINTS:
            chosen.setdefault(label, label)
        else:
            free[spelling(label)].append(label)
    spellings = set(free)

    def take(landmark: str, side: Side | None, stems: Iterable[str]) -> None:
        if landmark not in chosen and (
            labels := next((free[side, s] for s in stems if free.get((side, s))), None)
        ):
            chosen[landmark] = labels.pop(0)

    for landmark, stems in synonyms.MIDLINE.items():
        take(landmark, None, stems)
    for side in SIDES:
        for telltale, stem, part in synonyms.DIALECTS:
            if (side, telltale) in spellings:
                take(f"{side}_{part}", side, [stem])
        for part, stems in synonyms.PAIRED.items():
            take(f"{side}_{part}", side, stems)
    return _with_plain_joints(chosen, free, points)


def _with_plain_joints(
    chosen: dict[str, str], free: Mapping[Spelling, list[str]], points: Mapping[str, Array]
) -> dict[str, str]:
    """A label that says only `knee` is a joint centre among keypoints, and else the lateral marker."""
    chosen, keypoints = dict(chosen), _has_keypoints(points)
    hip = "trochanter" if _hips_are_wide(points) else "hip"
    for side in SIDES:
        for label in free.get((side, "hip"), []):
            chosen.setdefault(f"{side}_{hip}", label)
        for joint in ("knee", "ankle"):
            name = f"{side}_{joint}"
            # OpenCap has both: `RKnee` is the centre, and `r_knee` or `r_knee_study` the marker.
            plain = sorted(free.get((side, joint), []), key=str.isalnum)
            lateral = len(plain) > 1 or not keypoints or f"{name}_medial" in chosen
            vacant = [n for n in ([f"{name}_lateral", name] if lateral else [name]) if n not in chosen]
            chosen.update(zip(vacant, plain, strict=False))
    return chosen


def clusters(labels: Iterable[str]) -> dict[str, list[str]]:
    """The labels that name a segment and no landmark, under `pelvis` or a name like `left_shank`."""
    found = defaultdict(list)
    for label in labels:
        side, stem = spelling(label)
        if (segment := _segment(stem)) and (side or segment == "pelvis"):
            found[segment if segment == "pelvis" else f"{side}_{segment}"].append(label)
    return dict(found)


def marker_set(points: Mapping[str, Array], landmarks: Iterable[str]) -> str:
    stems = {spelling(label)[1] for label in points}
    for name, signature in synonyms.MARKER_SETS:
        if stems.issuperset(signature.split()):
            return name
    if _has_keypoints(points):
        return "keypoints"
    return "custom" if any(landmarks) else "unknown"


@lru_cache(maxsize=4096)
def _segment(stem: str) -> str | None:
    return next((name for name, pattern in synonyms.CLUSTERS.items() if re.fullmatch(pattern, stem)), None)


def _has_keypoints(points: Mapping[str, Array]) -> bool:
    stems = {spelling(label)[1] for label in points}
    if not stems.isdisjoint(synonyms.PAIRED["asis"]):
        return False
    return bool(stems & _KEYPOINT_STEMS) or ("hip" in stems and not _hips_are_wide(points))


def _hips_are_wide(points: Mapping[str, Array]) -> bool:
    by_spelling = {spelling(label): point for label, point in points.items()}
    left, right = by_spelling.get(("left", "hip")), by_spelling.get(("right", "hip"))
    knee = by_spelling.get(("left", "knee"), by_spelling.get(("left", "kne")))
    if left is None or right is None or knee is None or any(s in _KEYPOINT_STEMS for _, s in by_spelling):
        return False
    width, thigh = (median(np.linalg.norm(left - other, axis=1)) for other in (right, knee))
    return width > _WIDEST_HIP_CENTRES * thigh
