"""The Gait Profile Score with its Movement Analysis Profile, and the GPS-derived Gait Deviation Index.

GPS and the gait variable scores are those of Baker et al. (Gait & Posture 30, 2009): a leg's is the RMS of
nine variables, and the overall one counts the pelvis once, from the left. The GPS-derived GDI is their GDI*,
the logarithm of a leg's GPS scaled so that controls have 100 +/- 10; it is not the GDI of Schwartz and
Rozumalski (2008), which needs their gait features. Departures: curves have 101 points rather than 51, and are
the mean of a person's cycles.
"""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from gaitplug.analysis import Analysis
from gaitplug.landmarks import SIDES, Side
from gaitplug.notes import zero_of
from gaitplug.trial import Array, Json
from gaitplug_normative import systems
from gaitplug_normative.reference import Controls, Reference
from gaitplug_normative.scoring import Comparer
from gaitplug_normative.walks import WALKING, Key, Walk

VARIABLES = (
    *("pelvis_tilt", "hip_flexion", "knee_flexion", "ankle_dorsiflexion"),
    *("pelvis_obliquity", "hip_adduction", "pelvis_rotation", "hip_rotation", "foot_progression"),
)
Differences = Mapping[Side, Mapping[str, Array]]


def differences(walk: Walk, reference: Reference) -> Differences:
    """Each cycle's difference from the reference at its usual speed, for the legs that have all nine."""
    comparer = Comparer(walk, reference)
    found = {}
    for side in SIDES:
        keys = [key for angle in VARIABLES if (key := Key(side, angle)) in walk.curves]
        leg = {
            key.angle: walk.curves[key].cycles - reference.at(track.mean) - comparer.shift_deg(key, track)
            for key in keys
            if (track := comparer.track(key))
        }
        if len(leg) == len(VARIABLES) and reference.movement == WALKING:
            found[side] = leg
    return found


def lacks(walk: Walk, reference: Reference) -> str | None:
    if differences(walk, reference):
        return None
    have = {
        key.angle for key, each in walk.curves.items() if systems.family(each.convention) == systems.THREE_D
    }
    if missing := [angle.replace("_", " ") for angle in VARIABLES if angle not in have]:
        return f"needs nine 3D angles, and the recording gives no {', '.join(missing)}"
    return f"needs nine 3D angles of one leg, both in the recording and in the reference {reference.name}"


def withheld(analysis: Analysis) -> str | None:
    names = [
        name for side in SIDES for angle in VARIABLES if (name := f"{side}_{angle}") not in analysis.curves
    ]
    return analysis.withheld(*names, *map(zero_of, names))


def of_controls(walk: Walk, reference: Reference) -> list[float]:
    return [rms(profile(leg).values()) for leg in differences(walk, reference).values()]


def rms(values: Iterable[float]) -> float:
    return float(np.sqrt(np.mean(np.square(list(values)))))


def profile(leg: Mapping[str, Array]) -> dict[str, float]:
    return {angle: float(np.sqrt(np.mean(cycles.mean(axis=0) ** 2))) for angle, cycles in leg.items()}


def overall(profiles: Mapping[Side, Mapping[str, float]]) -> float | None:
    if len(profiles) < len(SIDES):
        return None
    right = (value for angle, value in profiles["right"].items() if not angle.startswith("pelvis"))
    return rms([*profiles["left"].values(), *right])


def derived_gdi(gps_deg: float, controls: Controls | None) -> float | None:
    if controls is None or gps_deg <= 0:
        return None
    return 100 - 10 * (math.log(gps_deg) - controls.mean) / controls.sd


def compute(walk: Walk, reference: Reference) -> Json:
    legs = differences(walk, reference)
    profiles = {side: profile(leg) for side, leg in legs.items()}
    offsets = {angle: np.mean([leg[angle].mean() for leg in legs.values()]) for angle in VARIABLES}
    centred = {side: profile({a: leg[a] - offsets[a] for a in VARIABLES}) for side, leg in legs.items()}
    data: Json = {
        "reference": reference.name,
        "calibration": reference.digest,
        "overall_deg": overall(profiles),
    }
    data |= {side: _leg(legs[side], reference.controls) if side in legs else None for side in SIDES}
    controls, comparer = reference.controls, Comparer(walk, reference)
    return data | {
        "without_offsets_deg": overall(centred),
        "controls": controls and {"people": controls.people, "gps_deg": math.exp(controls.mean)},
        "other_system": any(
            comparer.allowance(key, track) != systems.NONE
            for key in walk.curves
            if (track := comparer.track(key))
        ),
    }


def _leg(leg: Mapping[str, Array], controls: Controls | None) -> Json:
    gps_deg = rms(profile(leg).values())
    data = {"gps_deg": gps_deg, "gps_derived_gdi": derived_gdi(gps_deg, controls), "map_deg": profile(leg)}
    counts = {len(cycles) for cycles in leg.values()}
    if len(counts) > 1 or counts == {1}:  # with gaps, the angles' cycles do not line up
        return data | {"gps_sd_deg": None, "gdi_sd": None}
    each_deg = np.sqrt(np.mean(np.square(list(leg.values())), axis=(0, 2)))
    sd_deg = float(each_deg.std(ddof=1))
    gdi_sd = 10 * sd_deg / each_deg.mean() / controls.sd if controls and sd_deg else None
    return data | {"gps_sd_deg": sd_deg, "gdi_sd": gdi_sd}
