"""The thigh and the shank, each from the best that the markers offer.

In order: a wand (`wands`); lateral and medial landmarks (Cappozzo et al. 1995); a lateral landmark with the
axis of the segment above; the recording's own joint centre. The last two do not show the bone's rotation.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gaitplug import signals
from gaitplug.notes import NoteType, zero_of
from gaitplug.trial import Array
from gaitplug_segments import clusters, pelvis, wands
from gaitplug_segments.geometry import Y, Z, axes, distance_m
from gaitplug_segments.leg import MARKER_RADIUS_M, Leg, Points, has
from gaitplug_segments.wands import Mount

MAX_WAND_DEG, MAX_SHANK_WAND_DEG = 60, 40  # from the side; a marker further round is on the front or the back
# Skin movement misleads cross-talk, so this share of what it shows is ignored, up to this many degrees.
CROSS_TALK_DOUBT, MAX_CROSS_TALK_DOUBT_DEG = 0.4, 8
MAX_MISMATCH_M = 0.025  # of a joint's width
MIN_MEDIAL_SHARE = 0.9  # of the frames that show the lateral marker
USUAL_TORSION_DEG = -15  # of the malleoli against the epicondyles
DEVICE = ("kax", "kd1", "kd2")
UNCALIBRATED_WAND = NoteType(
    "uncalibrated_wand",
    "withheld",
    "The curves of hip, knee and ankle rotation and of knee varus are withheld: the thigh wands could only "
    "be aligned by how the knees bend, which leaves rotations about 10 degrees off. Add the static trial.",
)


@dataclass(frozen=True)
class Kind:
    name: str
    top: str
    joint: str
    width_m: tuple[float, float]  # a constant and a share of the leg's length, as in public lab files

    @property
    def lateral(self) -> str:
        return f"{self.joint}_lateral"

    @property
    def medial(self) -> str:
        return f"{self.joint}_medial"


THIGH, SHANK = Kind("thigh", "hip", "knee", (0.05, 0.06)), Kind("shank", "knee", "ankle", (0.04, 0.033))


@dataclass(frozen=True)
class Bone:
    axes: Array
    standing: Array | None  # its axes in the static
    method: Literal["wand", "landmarks", "borrowed"]
    through_malleoli: bool = False  # so it includes the tibia's torsion


def locate(leg: Leg, kind: Kind, above: Array, above_standing: Array | None) -> Bone | None:
    """Add the joint centre at the bone's lower end, given the axes of the segment above."""
    _check_medial(leg, kind)
    if has(leg.walk, kind.lateral, kind.name) and (bone := _by_wand(leg, kind, above, above_standing)):
        return bone
    clusters.rebuild(leg, kind.name)
    if has(leg.walk, kind.lateral, kind.medial):
        return Bone(_by_landmarks(leg.walk, kind), _if_standing(leg, kind), "landmarks", kind is SHANK)
    if kind.lateral in leg.walk:
        mount = Mount(_lateral_m(leg, kind), np.radians(-USUAL_TORSION_DEG) if kind is SHANK else 0.0)
        for points, guide in ((leg.static, above_standing), (leg.walk, above)):
            if guide is not None and has(points, kind.top, kind.lateral):
                wand = points[kind.top] + guide[..., Y]
                points[kind.joint], found = wands.chord(points[kind.top], points[kind.lateral], wand, mount)
        return Bone(found, None, "borrowed")
    if kind.joint in leg.walk:
        return Bone(axes(Z, leg.walk[kind.top] - leg.walk[kind.joint], Y, above[..., Y]), None, "borrowed")
    return None


def _check_medial(leg: Leg, kind: Kind) -> None:
    """Medial markers are hidden and brushed by the other leg. Leave out stray frames, or else the marker."""
    if not has(leg.walk, kind.lateral, kind.medial):
        return
    width_m = signals.length(leg.walk[kind.lateral] - leg.walk[kind.medial])
    stray = np.abs(width_m - signals.median(width_m)) > MAX_MISMATCH_M
    if (np.isfinite(width_m) & ~stray).sum() < MIN_MEDIAL_SHARE * signals.seen(leg.walk[kind.lateral]).sum():
        del leg.walk[kind.medial]
        leg.note(
            "left_out", f"The {leg.side} medial {kind.joint} marker is often missing or astray in the walk."
        )
    elif stray.any():
        leg.walk[kind.medial] = np.where(stray[:, None], np.nan, leg.walk[kind.medial])
        leg.note(
            "left_out", f"Frames in which the {leg.side} medial {kind.joint} marker strays are not used."
        )


def _by_landmarks(points: Points, kind: Kind) -> Array:
    points[kind.joint] = (points[kind.lateral] + points[kind.medial]) / 2
    return axes(Z, points[kind.top] - points[kind.joint], Y, points[kind.lateral] - points[kind.medial])


def _if_standing(leg: Leg, kind: Kind) -> Array | None:
    return _by_landmarks(leg.static, kind) if has(leg.static, kind.top, kind.lateral, kind.medial) else None


def _lateral_m(leg: Leg, kind: Kind) -> float:
    if width_m := leg.measures.get(f"{kind.joint}_width_m"):
        return width_m / 2 + MARKER_RADIUS_M
    for points in (leg.static, leg.walk):
        if has(points, kind.lateral, kind.medial):
            return distance_m(points[kind.lateral], points[kind.medial]) / 2
    leg.note("inferred", f"The {kind.joint}'s width was not given and was estimated from the leg's length.")
    return (kind.width_m[0] + kind.width_m[1] * pelvis.leg_length_m(leg)) / 2 + MARKER_RADIUS_M


def _by_wand(leg: Leg, kind: Kind, above: Array, above_standing: Array | None) -> Bone | None:
    names = (kind.top, kind.lateral, kind.name)
    top, marker, wand = (leg.walk[name] for name in names)
    if kind is THIGH and has(leg.static, *DEVICE) and above_standing is not None:
        leg.static[kind.lateral] = wands.device_apex([leg.static[n] for n in DEVICE], above_standing[..., Y])
    if calibrated := _calibrated(leg, kind, above_standing):
        mount, through_malleoli = calibrated
    elif _points_sideways(leg, kind, above):
        lateral_m, through_malleoli = _lateral_m(leg, kind), False
        mount = Mount(
            lateral_m, _by_cross_talk_rad(leg, lateral_m) if kind is THIGH and not leg.static else 0
        )
    else:
        leg.note(
            "left_out",
            f"The {kind.name} marker is not at the side and nothing calibrates it, so it is not used.",
        )
        return None
    standing = None
    if has(leg.static, *names):
        leg.static[kind.joint], standing = wands.chord(
            leg.static[kind.top], leg.static[kind.lateral], leg.static[kind.name], mount
        )
    leg.walk[kind.joint], found = wands.chord(top, marker, wand, mount)
    return Bone(found, standing, "wand", through_malleoli and kind is SHANK)


def _points_sideways(leg: Leg, kind: Kind, above: Array) -> bool:
    top, marker, wand = (leg.walk[name] for name in (kind.top, kind.lateral, kind.name))
    bone = axes(Z, top - marker, Y, wand - marker)
    if kind is SHANK and has(leg.walk, "heel", "mt2"):  # the foot twists with the tibia, as the knee does not
        along_foot = signals.dot(bone[..., Y], signals.unit(leg.walk["mt2"] - leg.walk["heel"]))
        return bool(abs(signals.median(along_foot)) < np.sin(np.radians(MAX_SHANK_WAND_DEG)))
    return bool(signals.median(signals.dot(bone[..., Y], above[..., Y])) > np.cos(np.radians(MAX_WAND_DEG)))


def _calibrated(leg: Leg, kind: Kind, above_standing: Array | None) -> tuple[Mount, bool] | None:
    """How the wand sits, and whether medial markers showed it."""
    lateral_m, names = _lateral_m(leg, kind), (kind.top, kind.lateral, kind.name)
    stored_deg = leg.measures.get(f"{kind.name}_rotation_deg")

    def by_medial(points: Points, source: str) -> Mount:
        leg.note(
            "inferred", f"The {kind.name} wand was calibrated by the medial {kind.joint} marker of {source}."
        )
        centre = points[kind.lateral] + lateral_m * signals.unit(points[kind.medial] - points[kind.lateral])
        return wands.mount_of(points[kind.top], points[kind.lateral], points[kind.name], centre)

    if has(leg.static, *names, kind.medial):
        return by_medial(leg.static, "the static"), True
    if has(leg.static, *names, *DEVICE) and above_standing is not None:
        leg.note("inferred", f"The {kind.name} wand was calibrated by the static's knee alignment device.")
        top, marker, wand = (leg.static[name] for name in names)
        on_axis = leg.static["kax"] if kind is THIGH else top + above_standing[..., Y]
        torsion_rad = np.radians(leg.measures.get("tibial_torsion_deg", 0)) if kind is SHANK else 0
        centre, _ = wands.chord(top, marker, on_axis, Mount(lateral_m, -torsion_rad))
        return wands.mount_of(top, marker, wand, centre), False
    if stored_deg is not None:
        tilt_rad = np.radians(leg.measures.get("ankle_abduction_deg", 0)) if kind is SHANK else 0
        if stored_deg:
            leg.note("inferred", f"The {kind.name} wand's rotation is the one stored in the file.")
        return Mount(
            lateral_m * np.cos(tilt_rad), -np.radians(stored_deg), lateral_m * np.sin(tilt_rad)
        ), False
    return (by_medial(leg.walk, "the walk"), True) if kind.medial in leg.walk else None


def _by_cross_talk_rad(leg: Leg, lateral_m: float) -> float:
    """The thigh wand's likeliest rotation, between none and the one that removes the knee's cross-talk."""
    zeros = (zero_of(f"{leg.side}_{joint}_rotation") for joint in ("hip", "knee", "ankle"))
    leg.notes.append(UNCALIBRATED_WAND(f"{leg.side}_knee_varus", *zeros))
    if "ankle_lateral" not in leg.walk:
        return 0.0
    knee, thigh = wands.chord(leg.walk["hip"], leg.walk["knee_lateral"], leg.walk["thigh"], Mount(lateral_m))
    ankle = leg.walk["ankle_lateral"] - _lateral_m(leg, SHANK) * thigh[..., Y]
    error_rad = wands.cross_talk_rad(thigh, ankle - knee)
    doubt_rad = min(CROSS_TALK_DOUBT * abs(error_rad), np.radians(MAX_CROSS_TALK_DOUBT_DEG))
    return float(np.nan_to_num(error_rad - np.copysign(doubt_rad, error_rad)))
