"""Whether a body stands still, and which way it travels. Bodies here are in metres with Z up."""

import numpy as np

from gaitplug.landmarks import SIDES
from gaitplug.markers.frame import LabFrame
from gaitplug.markers.marker_cloud import MarkerCloud, extent
from gaitplug.signals import medians
from gaitplug.trial import Array

# Horizontal and vertical limits. Markerless feet jitter by 4 cm; the shortest shuffle moves one by 10.
_STILL_FOOT_M = (0.05, 0.06)
_STILL_PELVIS_M = (0.12, 0.04)
_STILL_MPS = 0.15  # so that a fraction of a second of walking is not taken for standing
_NOISE_M = 0.004
_TREADMILL_M = 0.8


def is_static(body: MarkerCloud, duration_s: float) -> bool:
    def is_still(points: list[Array], limits_m: tuple[float, float]) -> bool:
        x, y, z = medians([extent(point) for point in points])
        return bool(([np.hypot(x, y), z] <= np.minimum(limits_m, _NOISE_M + _STILL_MPS * duration_s)).all())

    feet = [members for side in SIDES if (members := body.members("foot", side))]
    core = body.members("pelvis") or list(body.points.values())
    return all(is_still(foot, _STILL_FOOT_M) for foot in feet) and is_still(core, _STILL_PELVIS_M)


def travel(body: MarkerCloud, frame: LabFrame, duration_s: float) -> str:
    """Such as `+X`, `along X and back` or `in place`, in the file's own axes."""
    path = body.centre("pelvis") if "pelvis" in body.levels else medians(list(body.points.values()))
    path = path[np.isfinite(path).all(axis=1)] * [1, 1, 0]
    if len(path) < 2:
        return "in place"
    covered, net = extent(path), path[-1] - path[0]
    covered_m = float(np.linalg.norm(covered))
    if covered_m < min(_TREADMILL_M, _STILL_MPS * duration_s):
        return "in place"
    if np.linalg.norm(net) < 0.5 * covered_m:
        return f"along {frame.file_axis(covered)[1]} and back"
    return frame.file_axis(net)
