"""Single-camera models keep the origin in the pelvis, which looks like a treadmill but for the body's sway.

The standing foot cannot give the distance back: its markers roll, and a path that was added up from them left
a length over 3 % off in three of ten public walks.
"""

import numpy as np

from gaitplug import body, signals
from gaitplug.landmarks import SIDES
from gaitplug.notes import INDICES, LENGTHS, NoteType, zero_of
from gaitplug.pipeline.geometry import slope
from gaitplug.trial import Array, Trial

FOLLOWS_PELVIS = NoteType(
    "origin_follows_pelvis",
    "withheld",
    "Speed, lengths and verdicts are not given, as the file's origin follows the pelvis and so hides the "
    "distance walked. Export the points in the room's coordinates.",
)
NO_MID_STANCE = NoteType(
    "no_mid_stance",
    "withheld",
    "The ankles and the knees' rotation have no zero, as an origin that follows the pelvis hides when the "
    "foot is flat. Give a static trial.",
)
MAX_SWAY_M = 0.009  # as an SD; on the public treadmills the pelvis sways by 0.019 or more
MIN_SEEN_SHARE = 0.2
MAX_DRIFT = np.radians(3.0)  # the foot's markers sink as it rolls, which adds up to a slope
MAX_SPEED_RATIO = 1.5  # beyond it, a marker has jumped
SMOOTHING_S = 0.04
BODY_HZ = 4.0  # a pelvis moves no faster, so what does is the foot's own impact
_FROM_MID_STANCE = ("knee_rotation", "ankle_dorsiflexion", "ankle_inversion")
_PAIRS = ("hip", "trochanter", "asis", "psis", "iliac_crest")


def checked(trial: Trial) -> Trial:
    sways_m = (point[signals.seen(point)].std(axis=0) for point in _possible_origins(trial))
    sway_m = min(sways_m, key=lambda xyz: np.hypot(*xyz[:2]), default=None)
    if sway_m is None or np.hypot(*sway_m[:2]) > MAX_SWAY_M:
        return trial
    trial = trial.with_details(follows_pelvis=True).with_notes(FOLLOWS_PELVIS(*LENGTHS, INDICES))
    follows_height = bool(sway_m[2] < MAX_SWAY_M)
    if follows_height and not trial.static and not trial.angles:
        zeros = (zero_of(f"{side}_{angle}") for side in SIDES for angle in _FROM_MID_STANCE)
        trial = trial.with_notes(NO_MID_STANCE(*zeros))
    return _over_the_ground(trial, follows_height)


def _over_the_ground(trial: Trial, follows_height: bool) -> Trial:
    """Gives the body its movement back, well enough to find the events and the floor."""
    ground_mps = _standing_foot_mps(trial) * [1, 1, follows_height]
    if signals.HIGHEST_CUTOFF_SHARE * trial.rate_hz > BODY_HZ:
        ground_mps = signals.lowpass(ground_mps, trial.rate_hz, BODY_HZ)
    passed_m = (np.cumsum(ground_mps, axis=0) - ground_mps / 2) / trial.rate_hz
    found = slope.of_floor(_less(trial, passed_m)) if follows_height else None
    if found and abs(found.rise[0]) < MAX_DRIFT:
        passed_m[:, 2] -= found.rise[0] * passed_m @ found.axes[0]
    return _less(trial, passed_m)


def _less(trial: Trial, passed_m: Array) -> Trial:
    return trial.replace(points={name: point - passed_m for name, point in trial.points.items()})


def _standing_foot_mps(trial: Trial) -> Array:
    """No part of a foot moves backwards over the ground, so the part that falls behind fastest is on it."""
    ends = [end for s in SIDES for end in (body.rearfoot(trial, s), body.part(trial, s, "forefoot"))]
    velocities = signals.velocity(np.stack(ends, axis=1), trial.times_s)
    steady = signals.moving_mean(velocities, SMOOTHING_S * trial.rate_hz)
    ahead_mps = np.nan_to_num(signals.dot(steady, body.forward(trial)[:, None]), nan=np.inf)
    ground_mps = velocities[np.arange(len(ahead_mps)), ahead_mps.argmin(axis=1)]
    believable = signals.length(ground_mps) < MAX_SPEED_RATIO * signals.quantile(
        signals.length(ground_mps), 0.8
    )
    return np.nan_to_num(signals.bridged(signals.where_seen(ground_mps, believable)))


def _possible_origins(trial: Trial) -> list[Array]:
    points = trial.points
    pairs = ([points.get(f"{side}_{part}") for side in SIDES] for part in _PAIRS)
    found = [(left + right) / 2 for left, right in pairs if left is not None and right is not None]
    found += [points[name] for name in ("mid_hip", "sacrum") if name in points]
    found += [body.pelvis(trial), body.pelvis_centre(trial)]
    return [point for point in found if signals.seen(point).mean() > MIN_SEEN_SHARE]
