"""OpenSim's pelvis angles, turned to the direction of travel.

OpenSim turns the pelvis about the lab's Z (tilt), then X (list), then Y (rotation). So tilt and list mean
what they say only for a walk along +X: along Z they change places, and along -X they change sign.
Headings here are about Y, in radians, from +X towards -Z.
"""

import numpy as np

from gaitplug import signals
from gaitplug.rotations import about, cardan_rad, from_cardan, wrapped
from gaitplug.trial import Array, Span

ORDER = "ZXY"
STRIDE_S = 1.2
MIN_PATH_M = 1.0
STRAIGHT_WITHIN_DEG = 20.0
MAX_OFFSET_DEG = 45.0  # between pelvis and travel; beyond it, the two were not measured in the same axes
TURN_DEG_PER_STRIDE = 30.0


def orientation(tilt_deg: Array, list_deg: Array, rotation_deg: Array) -> Array:
    """(frames, 3, 3): its columns are the pelvis's forward, up and right."""
    return from_cardan(np.radians([list_deg, rotation_deg, tilt_deg]).T, ORDER)


def angles_deg(pelvis: Array, heading: Array) -> tuple[Array, Array, Array]:
    """Tilt, list and rotation as OpenSim would give them had the walk been along +X."""
    list_deg, rotation_deg, tilt_deg = np.degrees(cardan_rad(about(1, -heading) @ pelvis, ORDER)).T
    return tilt_deg, list_deg, rotation_deg


def uprighting(pelvis: Array, up_axis: Array) -> Array:
    """The quarter turns that bring an axis up, and leave the pelvis facing most nearly along +X."""
    usual = np.nansum(pelvis, axis=0)
    level = (axis for axis in (*np.eye(3), *-np.eye(3)) if axis @ up_axis == 0)
    ahead = max(level, key=lambda axis: axis @ usual[:, 0])
    return np.array([ahead, up_axis, np.cross(ahead, up_axis)])


def heading_of(vectors: Array) -> Array:
    return np.asarray(np.arctan2(-vectors[..., 2], vectors[..., 0]))


def facing(pelvis: Array, rate_hz: float) -> Array:
    """Where the pelvis points over a stride, or over the whole trial if that is straight."""
    ahead = np.cross([0.0, 1.0, 0.0], pelvis[:, :, 2])
    by_stride = heading_of(signals.bridged(signals.moving_mean(ahead, STRIDE_S * rate_hz)))
    overall = np.full(len(pelvis), heading_of(np.nansum(ahead, axis=0)))
    return overall if (_apart_deg(by_stride, overall) < STRAIGHT_WITHIN_DEG).all() else by_stride


def along_path(position_m: Array, pelvis_heading: Array) -> Array | None:
    """The heading of a straight walk across the floor; None on a treadmill or through a turn."""
    path_m = position_m[signals.seen(position_m)]
    if len(path_m) < 2 or np.ptp(pelvis_heading) != 0 or signals.length(path_m[-1] - path_m[0]) < MIN_PATH_M:
        return None
    # The means of the two halves, unlike the two ends, are free of the sway.
    first_m, second_m = (half.mean(axis=0) for half in np.array_split(path_m, 2))
    return np.full(len(position_m), heading_of(second_m - first_m))


def agrees(heading: Array, pelvis_heading: Array) -> bool:
    return signals.median(_apart_deg(heading, pelvis_heading)) < MAX_OFFSET_DEG


def turns(pelvis_heading: Array, times_s: Array) -> list[Span]:
    if len(times_s) < 3:
        return []
    rate = signals.velocity(np.unwrap(np.nan_to_num(pelvis_heading)), times_s)
    turning = np.degrees(np.abs(rate)) * STRIDE_S > TURN_DEG_PER_STRIDE
    return [
        Span("turning", float(times_s[start]), float(times_s[stop - 1]))
        for start, stop in signals.runs(turning)
        if np.degrees(np.abs(rate[start:stop]).mean()) * (times_s[stop - 1] - times_s[start])
        > TURN_DEG_PER_STRIDE
    ]


def _apart_deg(a: Array, b: Array) -> Array:
    return np.asarray(np.degrees(np.abs(wrapped(a - b))))
