"""Published between-visit errors, by kind of source. What is not listed has no known threshold.

Each is a minimal detectable change at 95 %; a standard error of measurement is multiplied by 1.96 * sqrt(2).
Where a study gives a range over several measures, its upper end is taken. No figure is carried over from one
kind of source to another. docs/compare.md says what each study measured.
"""

import math
from collections.abc import Iterable, Mapping

from gaitplug.analysis import VisitError
from gaitplug.trial.details import SourceKind

Errors = Mapping[SourceKind, VisitError]

WILKEN = "Wilken et al. 2012, PMID 22041096 (markers, 29 healthy adults)"
KESAR = "Kesar et al. 2011, PMID 21183350 (markers, 19 adults after a stroke, on a treadmill)"
RIAZATI = "Riazati et al. 2022, doi:10.3389/fnhum.2022.867474 (Theia3D, 21 adults)"
SCHOENWETHER = "Schoenwether et al. 2025, doi:10.1371/journal.pone.0316119 (KinaTrax, 9 healthy adults)"
DAMSTED = "Damsted et al. 2015, Int J Sports Phys Ther (2D video marked by hand, 18 runners)"

_MARKERS: Errors = {"markers": VisitError(5.0, WILKEN)}
_IN_3D: Errors = {**_MARKERS, "markerless": VisitError(round(1.96 * math.sqrt(2) * 3.25, 1), RIAZATI)}
_HIP_ON_VIDEO: Errors = {"video": VisitError(11.0, DAMSTED)}
_KNEE_ON_VIDEO: Errors = {"video": VisitError(14.0, DAMSTED)}
_SHARE_OF_CYCLE: Errors = {"markers": VisitError(4.2, KESAR)}

# Rotations of hip, knee and ankle are absent: both kinds of 3D system repeat them worst, and neither
# McGinley et al. 2009 nor Riazati et al. put an upper end to that. Knee varus follows the hip's rotation.
ANGLES: dict[str, Errors] = {
    "hip_flexion": {**_IN_3D, **_HIP_ON_VIDEO, "markers": VisitError(11.5, KESAR)},
    "knee_flexion": {**_IN_3D, **_KNEE_ON_VIDEO},
    "ankle_dorsiflexion": _IN_3D,
    "hip_adduction": _IN_3D,
    "pelvis_tilt": _MARKERS,
    "pelvis_obliquity": _MARKERS,
    "pelvis_rotation": _MARKERS,
    "hip_angle": _HIP_ON_VIDEO,
    "knee_angle": _KNEE_ON_VIDEO,
}
PARAMETERS: dict[str, Errors] = {
    "cadence_spm": {"markerless": VisitError(9.958, SCHOENWETHER)},
    "step_time_s": {"markerless": VisitError(0.05, SCHOENWETHER)},
    "step_length_m": {"markers": VisitError(0.067, KESAR)},
    **dict.fromkeys(("stance_pct", "swing_pct", "single_support_pct", "double_support_pct"), _SHARE_OF_CYCLE),
}


def largest(errors: Errors, kinds: Iterable[SourceKind]) -> VisitError | None:
    """The largest error among these kinds of source; None if that of any is unknown."""
    found = [errors.get(kind) for kind in sorted(kinds)]
    known = [error for error in found if error]
    return max(known, key=lambda error: error.value, default=None) if len(known) == len(found) else None
