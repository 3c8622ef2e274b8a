"""How a camera sees the walker: from the side or not, and which leg is nearer."""

import numpy as np

from gaitplug import body, signals
from gaitplug.body.cache import cached
from gaitplug.landmarks import SIDES, Side
from gaitplug.trial import Array, Mask, Trial

__all__ = ["FRONTAL_FROM_DEG", "SIDE_VIEW_WITHIN_DEG", "from_side", "off_side_deg", "yaw_deg"]

# Apparent widths from the front, in leg lengths: the medians of nine adults' OpenPose walks.
FRONTAL_WIDTHS = {"shoulder": 0.46, "hip": 0.27}
# The `body.facing` of a clear profile, in leg lengths: half of what a side view has, with feet and without.
CLEAR_PROFILE = {True: 0.3, False: 0.1}
NEAREST_CAMERA = 2.5  # leg lengths
SIDE_VIEW_WITHIN_DEG = 35.0  # up to this `off_side_deg`, it counts as from the side
FRONTAL_FROM_DEG = 62.0  # from this `off_side_deg`, a view counts as from the front or behind


@cached
def yaw_deg(trial: Trial) -> Array:
    """Where the body faces, per frame: 0 to the right of the picture, 90 at the camera, 180 to the left."""
    leg = body.leg_length(trial)
    has_feet = all(signals.seen(body.part(trial, side, "forefoot")).any() for side in SIDES)
    profile = np.nan_to_num(body.facing(trial)[:, 0] / (CLEAR_PROFILE[has_feet] * leg)).clip(-1, 1)
    shares = [
        (body.part(trial, "left", name) - body.part(trial, "right", name))[:, 0] / (width * leg)
        for name, width in FRONTAL_WIDTHS.items()
    ]
    # A window of one stride cancels the twisting of the trunk.
    breadth = signals.bridged(signals.moving_mean(signals.mean_of_seen(*shares), trial.rate_hz * 1.1))
    breadth = (np.nan_to_num(breadth) - profile * _perspective(trial, breadth * profile, profile, leg)).clip(
        -1, 1
    )
    # With neither breadth nor profile, the network has lost left and right in a frontal view.
    sine = np.copysign(np.maximum(np.abs(breadth), np.sqrt(1 - profile**2)), breadth)
    return np.degrees(np.arctan2(sine, np.copysign(np.sqrt(1 - sine**2), profile)))


def _perspective(trial: Trial, breadth: Array, profile: Array, leg: Array) -> Array:
    """The part of the body's breadth that shows only because it is near the picture's edge.

    A path parallel to the picture keeps its angles however far off centre it runs, so that part is no fault.
    """
    x = signals.bridged(body.pelvis(trial)[:, 0])
    usable = (np.abs(profile) == 1) & np.isfinite(breadth + x)
    if usable.sum() < 3 or np.ptp(x[usable]) == 0:
        return np.zeros(len(x))
    size_px = trial.details.image_size_px
    offset = x - (size_px[0] if size_px else x.min() + x.max()) / 2
    slope = np.polyfit(offset[usable], breadth[usable], 1)[0]
    return np.asarray(np.clip(slope, -1 / (NEAREST_CAMERA * signals.median(leg)), 0) * offset)


def off_side_deg(trial: Trial) -> Array:
    """How far the view is from side-on in each frame: 0 from the side, 90 from the front or behind."""
    return 90 - np.abs(90 - np.abs(yaw_deg(trial)))


def from_side(trial: Trial) -> Mask:
    """The frames in which the camera sees the person from the side."""
    return np.asarray(off_side_deg(trial) <= SIDE_VIEW_WITHIN_DEG)


def near_side(forward_x: float) -> Side:
    """Someone who walks to the right of the picture shows the camera their right side."""
    return "right" if forward_x > 0 else "left"
