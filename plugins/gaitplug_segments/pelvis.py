"""The pelvis and the hip joint centre.

With both ASIS and the sacrum, the hip is that of Davis et al. (1991) in every marker set, so that zeros
agree with Plug-in Gait's. Without them it is the recording's own centre, or a quarter of the way from one
trochanter to the other (Weinhandl and O'Connor 2010), and the pelvis has no anatomical tilt.
"""

from dataclasses import dataclass

import numpy as np

from gaitplug import signals
from gaitplug.trial import Array
from gaitplug_segments.geometry import UP, X, Y, Z, axes, distance_m, local
from gaitplug_segments.leg import MARKER_RADIUS_M, Leg, Points, has

BONY = ("asis", "other_asis", "sacrum")
CRESTS = ("iliac_crest", "other_iliac_crest", "sacrum")
FROM_STANDING, FROM_VERTICAL = "from-standing", "from-vertical"
_THETA_RAD, _BETA_RAD = 0.5, 0.314
_LEG_PER_ASIS_WIDTH, _LEG_PER_THIGH = 3.7, 2.15


@dataclass(frozen=True)
class Pelvis:
    axes: Array
    standing: Array | None = None  # its axes in the static
    tilt_convention: str | None = None  # where the tilt is not anatomical
    sagittal_only: bool = False  # trochanter markers swing with the thighs


def _taped_m(leg: Leg) -> dict[str, float]:
    """Only Plug-in Gait's labs are known to measure from the ASIS. Others start at the hip, 10 % lower."""
    return {
        name: m for name, m in leg.measures.items() if name.endswith("leg_length_m") and "thigh" in leg.walk
    }


def leg_length_m(leg: Leg) -> float:
    """From the ASIS to the medial malleolus: as measured, else from the markers of a straight leg."""
    if measured_m := _taped_m(leg).get("leg_length_m"):
        return measured_m
    for points in (leg.static, leg.walk):
        top = next((name for name in ("asis", "hip", "trochanter") if name in points), "")
        if has(points, top, "knee_lateral", "ankle_lateral"):
            thigh_m = signals.length(points[top] - points["knee_lateral"])
            longest_m = signals.median(thigh_m[thigh_m >= signals.median(thigh_m)])  # the hip is extended
            shank_m = distance_m(points["knee_lateral"], points["ankle_lateral"])
            return (longest_m + shank_m) * (0.97 if top == "asis" else 1.08)
    if has(leg.walk, "asis", "other_asis"):
        return _LEG_PER_ASIS_WIDTH * distance_m(leg.walk["asis"], leg.walk["other_asis"])
    return _LEG_PER_THIGH * distance_m(
        leg.walk["hip"], leg.walk["knee"] if "knee" in leg.walk else leg.walk["knee_lateral"]
    )


def locate(leg: Leg) -> Pelvis | None:
    """Add the hip joint centre."""
    if has(leg.walk, *BONY):
        offset_m = _davis_m(leg)
        for points in (leg.walk, leg.static):
            if has(points, *BONY):
                points["hip"] = (points["asis"] + points["other_asis"]) / 2 + _axes(points, BONY) @ offset_m
        return Pelvis(_axes(leg.walk, BONY), _axes(leg.static, BONY) if has(leg.static, *BONY) else None)
    own_centres = has(leg.walk, "hip", "other_hip")
    for points in (leg.walk, leg.static):
        if not has(points, "hip", "other_hip") and has(points, "trochanter", "other_trochanter"):
            near, far = points["trochanter"], points["other_trochanter"]
            points.update(hip=0.75 * near + 0.25 * far, other_hip=0.25 * near + 0.75 * far)
            leg.note("inferred", "The hip joint centres were placed between the trochanters.")
    if has(leg.walk, *CRESTS) and has(leg.static, *CRESTS, "hip", "other_hip"):
        return _as_when_standing(leg)
    if not has(leg.walk, "hip", "other_hip"):
        return None
    leg.note(
        "left_out", "No markers show the pelvis's tilt, so hip flexion is the thigh against the vertical."
    )
    return Pelvis(
        axes(Y, leg.walk["hip"] - leg.walk["other_hip"], Z, UP), None, FROM_VERTICAL, not own_centres
    )


def _axes(points: Points, names: tuple[str, str, str]) -> Array:
    near, far, back = (points[name] for name in names)
    return axes(Y, near - far, X, (near + far) / 2 - back)


def _davis_m(leg: Leg) -> Array:
    own_m = leg_length_m(leg)
    both_m = list(_taped_m(leg).values()) or [own_m]
    if "leg_length_m" not in _taped_m(leg):
        leg.note("inferred", "Leg length, which places the hip joint centre, was estimated from the markers.")
    points = leg.static if has(leg.static, *BONY) else leg.walk
    width_m = leg.measures.get("inter_asis_distance_m") or distance_m(points["asis"], points["other_asis"])
    depth_m = (leg.measures.get("asis_trochanter_distance_m") or 0.1288 * own_m - 0.04856) + MARKER_RADIUS_M
    c = 0.115 * np.mean(both_m) - 0.0153
    sagittal = (depth_m + 1j * c * np.cos(_THETA_RAD)) * -np.exp(1j * _BETA_RAD)
    return np.array([sagittal.real, width_m / 2 - c * np.sin(_THETA_RAD), sagittal.imag])


def _as_when_standing(leg: Leg) -> Pelvis:
    """The pelvis by its crests, taken as upright in the static. It carries the hip, as skin does not."""
    standing, moving = _axes(leg.static, CRESTS), _axes(leg.walk, CRESTS)
    middle, middle_standing = (np.mean([p[name] for name in CRESTS], axis=0) for p in (leg.walk, leg.static))
    leg.walk["hip"] = middle + moving @ local(standing, leg.static["hip"] - middle_standing)[0]
    leg.note(
        "inferred", "With no ASIS markers, pelvic tilt is 0 as the person stood, and hip flexion follows it."
    )
    upright = axes(Y, leg.static["hip"] - leg.static["other_hip"], Z, UP)
    return Pelvis(moving @ standing[0].T @ upright[0], upright, FROM_STANDING)
