"""Landmarks that exist only in the static, carried through the walk by markers on the same segment.

This is the calibrated anatomical systems technique (Cappozzo et al. 1995).
"""

import numpy as np

from gaitplug import signals
from gaitplug.markers import labels, rigid
from gaitplug.trial import Array
from gaitplug_segments.leg import Leg, has

# For each segment: landmarks worth rebuilding, and those that help to track it (the first as a last resort).
SEGMENTS = {
    "pelvis": (
        ("asis", "other_asis", "sacrum"),
        ("sacrum", "asis", "other_asis", "psis", "other_psis", "iliac_crest", "other_iliac_crest"),
    ),
    "thigh": (("knee_lateral", "knee_medial"), ("hip", "trochanter", "thigh", "knee_lateral")),
    "shank": (
        ("ankle_lateral", "ankle_medial"),
        ("knee_lateral", "fibular_head", "tibial_tuberosity", "shank", "ankle_lateral"),
    ),
    "foot": (("heel", "mt1", "mt2", "mt5"), ("heel", "mt1", "mt2", "mt5")),
}
_ENDS = {"thigh": ("hip", "knee_lateral"), "shank": ("knee_lateral", "ankle_lateral")}
MAX_STRAIN_M = 0.01  # RMS change, from the static, of the distance between two markers of a cluster
MAX_REACH_M = 0.13  # from the bone
MAX_CANDIDATES = 24


def rebuild(leg: Leg, segment: str) -> None:
    wanted, helpers = SEGMENTS[segment]
    missing = [name for name in wanted if name in leg.static and name not in leg.walk]
    if not missing:
        return
    shared = [name for name in leg.walk if name in leg.static]
    found = labels.clusters(name[1:] for name in shared if name.startswith(":"))
    named = [
        f":{label}" for label in found.get(segment if segment == "pelvis" else f"{leg.side}_{segment}", [])
    ]
    cluster = named or _rigid(leg, segment, shared)
    choices = (cluster + [name for name in names if name in shared] for names in ((), helpers[1:], helpers))
    if tracking := next((names for names in choices if rigid.is_broad(_standing(leg, names))), None):
        moving = np.stack([leg.walk[name] for name in tracking], axis=1)
        carried = rigid.carried(_standing(leg, tracking), moving, _standing(leg, missing))
        leg.walk.update(zip(missing, carried.swapaxes(0, 1), strict=True))
        leg.note(
            "inferred", "Landmarks that only the static has were placed from markers on the same segment."
        )


def _standing(leg: Leg, names: list[str]) -> Array:
    return np.array([leg.static[name][0] for name in names])


def _rigid(leg: Leg, segment: str, shared: list[str]) -> list[str]:
    """The unnamed markers that lie along the bone in the static and keep their distances in the walk."""
    if segment not in _ENDS or not has(leg.static, *_ENDS[segment]):
        return []
    top, bottom = _standing(leg, list(_ENDS[segment]))
    reach_m = {}
    for name in (name for name in shared if name.startswith(":")):
        share = (leg.static[name][0] - top) @ (bottom - top) / ((bottom - top) @ (bottom - top))
        if 0.15 < share < 0.95:
            reach_m[name] = float(np.linalg.norm(leg.static[name][0] - top - share * (bottom - top)))
    names = sorted((name for name in reach_m if reach_m[name] < MAX_REACH_M), key=reach_m.__getitem__)
    names = names[:MAX_CANDIDATES]

    def keeps_distance(a: str, b: str, within_m: float) -> bool:
        change_m = signals.length(leg.walk[a] - leg.walk[b]) - signals.length(leg.static[a] - leg.static[b])
        seen_m = change_m[np.isfinite(change_m)]
        return bool(seen_m.size and np.sqrt(np.mean(seen_m**2)) < within_m)

    joint = _ENDS[segment][0]  # a hand that hangs beside the thigh does not stay with the hip
    names = [name for name in names if joint not in leg.walk or keeps_distance(name, joint, 3 * MAX_STRAIN_M)]
    cluster: list[str] = []
    for seed in names:
        group = [seed]
        for name in names:
            if name != seed and all(keeps_distance(name, member, MAX_STRAIN_M) for member in group):
                group.append(name)
        cluster = max(cluster, group, key=len)
    return cluster if len(cluster) >= 3 else []
