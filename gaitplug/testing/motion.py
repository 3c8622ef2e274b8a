"""How the synthetic walker moves between its footsteps.

A stance foot rolls over its heel, its ball and its toe tips (Perry's rockers) and never slides. The pelvis
rides as high as the stance knee allows, and splines bridge each swing. The constants are fitted so that the
joint curves follow the means of Schwartz et al. (2008, 83 children) at slow, free and fast speeds, with an
adult's pelvic tilt.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from gaitplug.landmarks import SIDES, Side
from gaitplug.testing import skeleton
from gaitplug.testing.footsteps import Footsteps, Limp, ease
from gaitplug.testing.skeleton import (
    ANKLE_HEIGHT,
    BALL,
    HEEL_PIVOT,
    LEFTWARD,
    SHANK,
    THIGH,
    TOES,
    Limbs,
    Torso,
)
from gaitplug.trial import Array, Mask

USUAL_STRIDE = 0.8  # of height; every movement grows with the stride
TILT_DEG, TOE_OUT_DEG, STANDING_KNEE_DEG = 9.5, 7.0, 4.0
STANCE_KNEE_DEG = {0.0: 4.2, 0.05: 14.0, 0.16: 19.0, 0.26: 12.0, 0.38: 6.5}  # by fraction of the stride
STRIKE_PITCH_DEG, OFF_PITCH_DEG = 17.0, 59.0
HEEL_ROCKER, HEEL_RISE = 0.091, 0.45  # how long each lasts, as a fraction of the stride
HIPS_AHEAD, LEAN = 0.045, 0.039  # of height: beyond the middle of the heel prints, and more so at speed


@dataclass(frozen=True)
class Stance:
    """One foot's pose, which is known only while it is `down`."""

    times_s: Array
    down: Mask
    swing: Array  # the fraction of the swing that has passed
    ankle_m: Array
    yaw_rad: Array
    pitch_rad: Array
    toe_bend_rad: Array
    off_s: Array  # the rest have one value per swing
    strike_s: Array
    vigour: Array

    def bridged(self, values: Array, knots: dict[float, Array] | None = None) -> Array:
        """Stance values carried smoothly across each swing, through any knots at fractions of it."""
        knots = knots or {}
        times_s = np.concatenate(
            [self.times_s[self.down], *(self.off_s + at * (self.strike_s - self.off_s) for at in knots)]
        )
        order = np.argsort(times_s)
        known = np.concatenate([values[self.down], *knots.values()])
        return np.asarray(CubicSpline(times_s[order], known[order])(self.times_s))


def move(
    steps: Footsteps, times_s: Array, height_m: float, width_m: float, limp: Limp
) -> tuple[Torso, dict[Side, Limbs]]:
    """The body at these times, which must be dense and span the footsteps."""
    phase = np.pi * PchipInterpolator(steps.strike_s, np.arange(len(steps.strike_s)))(times_s)
    between_m = (steps.along_m[1:] + steps.along_m[:-1]) / 2
    along = PchipInterpolator(*_pelvis_knots(steps, between_m))
    along_m = along(times_s)
    passed_m = along(times_s + steps.stride_s / 2) - along(times_s - steps.stride_s / 2)
    vigour = (
        ease(along(times_s, 1) * steps.stride_s / (0.1 * height_m))
        * passed_m.clip(0, height_m)
        / (USUAL_STRIDE * height_m)
    )
    place_m, heading = steps.path(
        along_m + height_m * (HIPS_AHEAD + vigour * (LEAN - 0.013 * vigour + 0.003 * np.sin(2 * phase + 0.7)))
    )
    sway_m = 0.2 * width_m * np.sqrt(vigour) * np.sin(phase - 0.3)
    place_m += skeleton.turned("Z", heading)[..., 1] * sway_m[:, None]
    torso = Torso(place_m, heading, _pelvis_rad(phase, vigour, limp))
    stances = {side: _stance(steps, times_s, side, height_m, width_m) for side in SIDES}
    torso.mid_hip_m[:, 2] = _hip_height_m(steps, torso, stances, vigour, height_m)
    limbs = {}
    for side, stance in stances.items():
        arm = np.radians(-14) * LEFTWARD[side] * vigour * np.cos(phase)
        stiff_deg = limp.knee_deg if side == limp.side else 0.0
        limbs[side] = _swung(stance, skeleton.hip_m(torso, side, height_m), arm, side, stiff_deg, height_m)
    return torso, limbs


def _pelvis_knots(steps: Footsteps, between_m: Array) -> tuple[Array, Array]:
    """The pelvis is between the heels at each strike, and rests while the person stands."""
    times_s = steps.strike_s[1:]
    waits = np.flatnonzero(np.diff(times_s) > 2 * steps.stride_s)
    starts = waits[between_m[waits + 1] > between_m[waits]]
    rests_s = times_s[starts + 1] - 0.75 * steps.stride_s
    return np.insert(times_s, starts + 1, rests_s), np.insert(between_m, starts + 1, between_m[starts])


def _pelvis_rad(phase: Array, vigour: Array, limp: Limp) -> Array:
    """The phase is 0 at the left foot's strike."""
    tilt = 0.4 * np.cos(2 * phase) - 0.7 * np.sin(2 * phase)
    left_up = 1.85 * np.cos(phase) + 2.1 * np.sin(phase) - 1.2 * np.cos(3 * phase) + 0.2 * np.sin(3 * phase)
    left_forward = 3.7 * np.cos(phase) + 2.1 * np.sin(phase) + 0.35 * np.cos(3 * phase)
    limping = LEFTWARD[limp.side]
    tilt += 0.75 * limp.hip_deg * (1 - limping * np.cos(phase + 0.1))
    # A stiff leg is hiked.
    left_up += limping * 0.3 * limp.knee_deg * ((1 - limping * np.sin(phase + 0.3)) / 2) ** 2
    return np.radians(np.stack([TILT_DEG + vigour * tilt, vigour * left_up, -vigour * left_forward], axis=1))


def _stance(steps: Footsteps, times_s: Array, side: Side, height_m: float, width_m: float) -> Stance:
    own = slice(SIDES.index(side), None, 2)
    strike_s, off_s = steps.strike_s[own], steps.off_s[own]
    place_m, heading = steps.path(steps.along_m[own])
    heel_m = place_m + skeleton.turned("Z", heading)[..., 1] * LEFTWARD[side] * width_m / 2
    vigour = np.minimum(np.linalg.norm(np.diff(heel_m, axis=0), axis=1) / (USUAL_STRIDE * height_m), 1.25)
    i = np.maximum(np.searchsorted(strike_s, times_s, side="right") - 1, 0)
    landing = np.clip(1 - (times_s - strike_s[i]) / (HEEL_ROCKER * steps.stride_s), 0, 1)
    rising = np.clip(1 - (off_s[i] - times_s) / (HEEL_RISE * steps.stride_s), 0, 1)
    strike_pitch = np.radians(STRIKE_PITCH_DEG) * np.append(0, vigour)[i]
    toes_up = strike_pitch * landing**2.7
    heel_up = (
        np.radians(OFF_PITCH_DEG) * np.append(vigour, 0)[i] ** 1.15 * (0.38 * rising**2 + 0.62 * rising**5.1)
    )
    toe_pitch = 0.48 * heel_up * rising**7.3
    # In the foot's own plane, as forward + i up from under the heel marker at its strike.
    ball = BALL + TOES - TOES * np.exp(-1j * toe_pitch)
    on_ball = ball + (1j * ANKLE_HEIGHT - BALL) * np.exp(-1j * heel_up)
    heel = complex(*skeleton.FOOT["heel"][::2]) - HEEL_PIVOT
    ankle = (on_ball - HEEL_PIVOT) * np.exp(1j * toes_up) - (heel * np.exp(1j * strike_pitch)).real
    yaw = heading[i] + LEFTWARD[side] * np.radians(TOE_OUT_DEG)
    offset = np.stack([ankle.real * np.cos(yaw), ankle.real * np.sin(yaw), ankle.imag], axis=1)
    swing = np.interp(
        times_s, np.stack([off_s[:-1], strike_s[1:]], axis=1).ravel(), np.tile([0, 1], len(vigour))
    )
    down = times_s <= off_s[i]
    pose = (heel_m[i] + offset * height_m, yaw, heel_up - toes_up, heel_up - toe_pitch)
    return Stance(times_s, down, np.where(down, 0, swing), *pose, off_s[:-1], strike_s[1:], vigour)


def _drop_m(ankle_to_hip_m: Array, knee_rad: Array | float, height_m: float) -> Array:
    """How far the ankle is below the hip, given how far it is to the side and the knee's flexion."""
    reach_m2 = (THIGH**2 + SHANK**2 + 2 * THIGH * SHANK * np.cos(knee_rad)) * height_m**2
    return np.asarray(np.sqrt(np.maximum(reach_m2 - (ankle_to_hip_m[:, :2] ** 2).sum(axis=1), 0)))


def _hip_height_m(
    steps: Footsteps, torso: Torso, stances: dict[Side, Stance], vigour: Array, height_m: float
) -> Array:
    times_s = stances["left"].times_s
    gaps_s = np.diff(steps.strike_s)
    lifts_s = steps.off_s[:-1] - (times_s[1] - times_s[0])  # a trailing leg must reach until it lifts
    knots_s = (
        steps.strike_s[:-1, None] + 2 * np.outer(gaps_s.clip(0, steps.stride_s), list(STANCE_KNEE_DEG))
    ).ravel()
    waiting_s = [
        np.arange(t + steps.stride_s, t + gap - 0.1, 0.1)
        for t, gap in zip(steps.strike_s, gaps_s, strict=False)
    ]
    frames = np.unique(
        np.searchsorted(times_s, np.concatenate([knots_s, lifts_s, *waiting_s])).clip(0, len(times_s) - 1)
    )
    wanted: list[Array] = []
    highest: list[Array] = []
    for side, stance in stances.items():
        own_s = steps.strike_s[SIDES.index(side) :: 2]
        since = (
            times_s - own_s[np.maximum(np.searchsorted(own_s, times_s, side="right") - 1, 0)]
        ) / steps.stride_s
        knee_deg = np.interp(since, list(STANCE_KNEE_DEG), list(STANCE_KNEE_DEG.values()))
        knee_deg = STANDING_KNEE_DEG + vigour * (knee_deg - STANDING_KNEE_DEG)
        to_hip_m = skeleton.hip_m(torso, side, height_m) - stance.ankle_m
        for heights, knee in ((wanted, np.radians(knee_deg)), (highest, 0.02)):
            heights.append(np.where(stance.down, _drop_m(to_hip_m, knee, height_m) - to_hip_m[:, 2], np.inf))
    smooth_m = CubicSpline(times_s[frames], np.minimum(*wanted)[frames])(times_s)
    spread = round(0.06 / (times_s[1] - times_s[0]))  # where a leg cannot reach, the hips dip gently
    dip_m = maximum_filter1d((smooth_m - np.minimum(*highest)).clip(0), 2 * spread + 1)
    return np.asarray(smooth_m - gaussian_filter1d(dip_m, spread / 2, radius=spread))


def _swung(
    stance: Stance, hip_m: Array, arm_rad: Array, side: Side, stiff_deg: float, height_m: float
) -> Limbs:
    size = 0.3 + 0.7 * np.minimum(stance.vigour, stance.vigour**0.3)
    reach2 = ((hip_m - stance.ankle_m) ** 2).sum(axis=1) / height_m**2
    knee = np.arccos(np.clip((reach2 - THIGH**2 - SHANK**2) / (2 * THIGH * SHANK), -1, 1))
    peak = np.radians(55.0 - stiff_deg) * size
    knee = stance.bridged(
        knee, {0.32: peak, 0.6: 0.65 * peak, 0.9: np.radians(4.4 + 14 * (1 - size).clip(0))}
    )
    ankle_m = stance.bridged(stance.ankle_m)
    ankle_m[:, 2] = np.where(
        stance.down, ankle_m[:, 2], hip_m[:, 2] - _drop_m(hip_m - ankle_m, knee, height_m)
    )
    arch = np.sin(np.pi * stance.swing)
    yaw = stance.bridged(stance.yaw_rad) + LEFTWARD[side] * np.radians(5) * arch**2
    to_hip_m = hip_m - ankle_m
    shank = np.arctan2(to_hip_m[:, 0] * np.cos(yaw) + to_hip_m[:, 1] * np.sin(yaw), to_hip_m[:, 2]) + knee / 2
    pushed = np.interp(stance.off_s, stance.times_s, shank - stance.pitch_rad) - np.radians(4) * stance.vigour
    pushed += np.radians(stiff_deg / 5)
    knots = {0.1: pushed, 0.5: np.radians(1 + stiff_deg / 4) * size, 0.8: np.radians(1.5) * size}
    pitch = shank - stance.bridged(shank - stance.pitch_rad, knots)
    bend = stance.bridged(stance.toe_bend_rad, {0.25: 0.15 * size, 0.6: 0.1 * size}).clip(0)
    sole = -1j * ANKLE_HEIGHT * np.exp(-1j * pitch)
    tip = sole + BALL * np.exp(-1j * pitch) + TOES * np.exp(-1j * (pitch - bend))
    depth_m = -height_m * np.minimum(tip.imag, (sole + HEEL_PIVOT * np.exp(-1j * pitch)).imag)
    soft_m = 0.004 * arch + 1e-9  # a smooth maximum lifts the foot clear of the floor
    ankle_m[:, 2] = soft_m * np.logaddexp(ankle_m[:, 2] / soft_m, (depth_m + 0.008 * arch) / soft_m)
    return Limbs(ankle_m, yaw, pitch, bend, arm_rad)
