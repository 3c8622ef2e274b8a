"""Evidence that the leg which the pose network labelled left is the person's left.

Each of three cues gives a value from -1 to 1 a frame, which is reliable only when summed over strides.
Swapping the legs reverses it, and mirroring the recording does not. An unusual gait can mislead any one
cue, so the weights need about two to overrule the network's labels.
"""

import numpy as np

from gaitplug.keypoints.trajectories import Trajectories
from gaitplug.signals import interpolated, mean_of_seen, moving_mean, moving_quantile, ramp
from gaitplug.trial import Array

# Log odds a second.
LABELS = 1.5
FLOOR = 3.0
ARMS = 4.0
APPROACH = 7.5


def log_odds_per_s(walker: Trajectories) -> Array:
    side_on = FLOOR * _nearer_foot_is_lower(walker) + ARMS * _arms_swing_against_legs(walker)
    return LABELS + side_on + APPROACH * _feet_do_not_cross(walker)


def _nearer_foot_is_lower(walker: Trajectories) -> Array:
    """Someone who faces right shows their right side, and from above the floor the nearer foot is lower."""
    heel, toe = walker["heel"], walker["toe"]
    pointing, lowest = mean_of_seen(*(toe - heel).T).real, np.maximum(heel.imag, toe.imag)
    if np.isnan(pointing).all():
        pointing, lowest = (walker.midline("nose") - walker.middle("ear")).real, walker["ankle"].imag
    facing = np.clip(moving_quantile(pointing / walker.stature_px, walker.times_s, 1.0) / 0.04, -1, 1)
    across, lower = walker.apart("ankle").real, -np.diff(lowest)[:, 0] / walker.stature_px
    # An oblique path or a tilted camera lowers the leading foot, and in a limp one foot leads more.
    product, square = (moving_mean(across * values, 3.0, walker.times_s) for values in (lower, across))
    slope = product / (square + 1e-4)
    return np.nan_to_num(facing**3 * np.clip((slope * across - lower) / 0.012, -1, 1))


def _arms_swing_against_legs(walker: Trajectories) -> Array:
    """Each arm swings forward with the opposite leg. Still arms, as on a walking frame, give 0."""
    ahead = (walker["wrist"] - walker.middle("shoulder")[:, None]).real / walker.stature_px[:, None]
    swing = ahead - np.stack([moving_quantile(arm, walker.times_s, 2.5) for arm in ahead.T], axis=1)
    arms = np.clip(mean_of_seen(*(swing * [1, -1]).T) / 0.04, -1, 1)
    return np.nan_to_num(-arms * np.clip(walker.apart("ankle").real / 0.15, -1, 1))


def _feet_do_not_cross(walker: Trajectories) -> Array:
    """Someone who approaches the camera has their left foot on the right of the picture."""
    times_s, across = walker.times_s, walker.apart("ankle").real
    end_on = walker.end_on() * ramp(moving_quantile(np.abs(across), times_s, 1.0, 0.9), 0.17, 0.11)
    later, earlier = (interpolated(walker.stature_px, times_s, times_s + lag_s) for lag_s in (0.5, -0.5))
    growth_per_s = np.log(later / earlier)
    approach = np.sign(growth_per_s) * ramp(np.abs(growth_per_s), 0.05, 0.12)
    return np.nan_to_num(end_on * approach * np.clip(across / 0.03, -1, 1))
