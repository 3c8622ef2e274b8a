"""Evidence, apart from continuity, that the leg labelled left is the person's left.

Each witness gives a value from -1 to 1 a frame, which means something only when summed over strides. Swapping
a frame's legs reverses it, and mirroring the recording does not. Any one of them can be misled by an unusual
gait, so it takes about two to overrule the network; one alone leaves the question open.
"""

import numpy as np

from gaitplug.keypoints.bodies import mean_of_seen
from gaitplug.keypoints.figure import Figure
from gaitplug.keypoints.series import interpolated, ramp, running, running_mean
from gaitplug.trial import Array

# Log odds a second.
LABELS = 1.5
FLOOR = 3.0
ARMS = 4.0
APPROACH = 7.5


def support_per_s(figure: Figure) -> Array:
    side_on = FLOOR * _nearer_foot_is_lower(figure) + ARMS * _arms_swing_against_legs(figure)
    return LABELS + side_on + APPROACH * _feet_keep_their_lanes(figure)


def _nearer_foot_is_lower(figure: Figure) -> Array:
    """Someone who faces right shows their right side, and from above the floor the nearer foot is lower."""
    heel, toe = figure["heel"], figure["toe"]
    pointing, lowest = mean_of_seen(toe - heel).real, np.maximum(heel.imag, toe.imag)
    if np.isnan(pointing).all():
        pointing, lowest = (figure.midline("nose") - figure.middle("ear")).real, figure["ankle"].imag
    facing = np.clip(running(pointing / figure.stature_px, figure.times_s, 1.0) / 0.04, -1, 1)
    across, lower = figure.apart("ankle").real, -np.diff(lowest)[:, 0] / figure.stature_px
    # An oblique path or a tilted camera lowers the leading foot, and in a limp one foot leads more.
    slope = running_mean(across * lower, figure.times_s, 3.0) / (
        running_mean(across**2, figure.times_s, 3.0) + 1e-4
    )
    return np.nan_to_num(facing**3 * np.clip((slope * across - lower) / 0.012, -1, 1))


def _arms_swing_against_legs(figure: Figure) -> Array:
    """Arms that are still, or hold a frame, say nothing."""
    ahead = (figure["wrist"] - figure.middle("shoulder")[:, None]).real / figure.stature_px[:, None]
    swing = ahead - np.stack([running(arm, figure.times_s, 2.5) for arm in ahead.T], axis=1)
    arms = np.clip(mean_of_seen(swing * [1, -1]) / 0.04, -1, 1)
    return np.nan_to_num(-arms * np.clip(figure.apart("ankle").real / 0.15, -1, 1))


def _feet_keep_their_lanes(figure: Figure) -> Array:
    """From the front or back the feet do not cross. Whoever comes nearer has their left on our right."""
    times_s, across = figure.times_s, figure.apart("ankle").real
    end_on = figure.end_on() * ramp(running(np.abs(across), times_s, 1.0, 0.9), 0.17, 0.11)
    later, earlier = (interpolated(figure.stature_px, times_s, times_s + lag_s) for lag_s in (0.5, -0.5))
    growth_per_s = np.log(later / earlier)
    approach = np.sign(growth_per_s) * ramp(np.abs(growth_per_s), 0.05, 0.12)
    return np.nan_to_num(end_on * approach * np.clip(across / 0.03, -1, 1))
