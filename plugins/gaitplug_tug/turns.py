"""The two turns, each as a ramp fitted to the body's heading.

Fitting a model of the whole turn follows Salarian et al. (2010, IEEE Trans Neural Syst Rehabil Eng 18:303).
Here the model is a straight ramp between free levels, on a heading seen rather than sensed. It allows for
the drift that a panning camera adds, and a weak prior on the duration decides what the pictures leave open.
A halt part of the way round is taken out before the fit.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from gaitplug import signals
from gaitplug.trial import Array, Mask
from gaitplug_tug.chair import crossing_s
from gaitplug_tug.cues import Cues, Distance, between_feet

USUAL_SHARE = 0.22  # of the time spent upright
SHORTEST_S = 0.5
MIN_TURN_RAD = np.radians(100)
NOISE_RAD, MAX_DRIFT_RAD = 0.2, 0.5
PRIOR_RAD = 0.1  # the misfit over one second that is worth as much as an e-fold change of duration
BEGUN = 0.05  # of a turn
MAX_OVERRUN_S = 0.45  # how long the end of a turn on the spot waits for the first step back
STRIDING = 0.5  # shanks by which the feet swing about each other in a plain walk
SIDE_ON_RAD, STUCK_RAD_S = np.radians(35), np.radians(15)
UNDER_WAY = 0.5  # shanks a second
BACKWARDS, FORWARDS = 0.4, 0.85  # cosines of the angle between heading and path
TURNING_ZONE = 0.6  # shanks, from the furthest point or from the chair


class Turns(NamedTuple):
    times_s: list[float]  # the turn's start and end, and the start of the turn to sit
    seen: int  # how many of the two the heading showed


def find(cues: Cues, away: Distance, up_s: float, down_s: float) -> Turns:
    upright, distance = cues.during(up_s, down_s), away.shanks
    headway = _rate(cues, distance, 3.0 if away.rough else 1.0)
    turned = _turned_rad(cues, upright, headway)
    # The ramps are fitted on a clock that stops while the person is stuck part of the way round.
    going = ~_stuck(cues, turned, headway)
    going[: upright.start + 1] = going[upright.stop - 1 :] = True
    clock_s, times_s = cues.times_s[: going.sum()], cues.times_s[going]
    last_s = float(np.interp(down_s, times_s, clock_s))
    turn, to_sit = (
        np.interp(ramp_s, clock_s, times_s).tolist()
        for ramp_s in _ramps_s(clock_s, turned[going], headway[going], up_s, last_s)
    )
    if turn and not away.rough:
        turn[1] = _under_way_s(cues, distance, *turn)
    zones_s = _zones_s(cues, distance, upright)
    return Turns([*(turn or zones_s[:2]), to_sit[0] if to_sit else zones_s[2]], bool(turn) + bool(to_sit))


def _ramps_s(
    times_s: Array, turned: Array, headway: Array, up_s: float, down_s: float
) -> tuple[list[float], list[float]]:
    upright = signals.between(times_s, up_s, down_s)
    away_s, home_s = _reversals_s(times_s[upright], turned[upright], signals.bridged(headway)[upright])
    usual_s, between_s = USUAL_SHARE * (down_s - up_s), (away_s + home_s) / 2
    return (
        _ramp_s(times_s, turned, ((up_s + away_s) / 2 - usual_s / 4, between_s), away_s, usual_s),
        # People finish this turn on the way down.
        _ramp_s(times_s, turned - np.pi, (between_s, down_s + 0.5), home_s, usual_s),
    )


def _rate(cues: Cues, values: Array, over_s: float) -> Array:
    slow = signals.moving_mean(values, over_s * cues.trial.rate_hz)
    return signals.velocity(np.where(np.isfinite(values), slow, np.nan), cues.times_s)


def _turned_rad(cues: Cues, upright: slice, headway: Array) -> Array:
    """0 while the person faces away from the chair. Standing says little of where that is."""
    feet, frames = between_feet(cues), cues.trial.rate_hz
    swing = signals.moving_mean(signals.length(feet - signals.moving_mean(feet, frames)), frames) / STRIDING
    walking = (np.nan_to_num(np.fmax(np.abs(headway), swing)).clip(0.05, 1) ** 2)[upright]
    heading, mixed_up = cues.heading(upright, walking)
    seen = np.nan_to_num(heading[upright])
    axis, done = np.sqrt(walking @ seen**2), np.cumsum(walking * np.abs(seen))
    first_third = (walking * seen)[done <= done[-1] / 3]
    outwards = axis if np.sum(first_third * np.conj(axis)).real >= 0 else -axis
    # Networks take a back for a front, but whoever makes good headway faces that way.
    going = np.conj(outwards) / max(abs(outwards), 1e-9) * np.sign(headway) * (np.abs(headway) > UNDER_WAY)
    backwards = ((heading * going).real < -BACKWARDS) & ((mixed_up * going).real > FORWARDS)
    return np.angle(np.where(backwards, mixed_up, heading) * np.conj(outwards))


def _stuck(cues: Cues, turned: Array, headway: Array) -> Mask:
    """Side on to the path, and for a while neither turning nor getting anywhere."""
    slow = np.abs(_rate(cues, np.abs(turned), 0.8)) < STUCK_RAD_S
    return slow & (np.abs(np.sin(turned)) > np.sin(SIDE_ON_RAD)) & (np.abs(headway) < UNDER_WAY)


def _reversals_s(times_s: Array, turned: Array, headway: Array) -> tuple[float, float]:
    """The ends of the stretch in which the person most clearly heads for the chair."""
    total = np.cumsum(np.nan_to_num(-np.cos(turned)) - 0.5 * np.nan_to_num(np.tanh(headway)))
    home = int(np.argmax(total - np.minimum.accumulate(total)))
    return float(times_s[np.argmin(total[: home + 1])]), float(times_s[home])


def _ramp_s(
    times_s: Array, turned: Array, within_s: tuple[float, float], middle_s: float, usual_s: float
) -> list[float]:
    """The start and end of a half turn from 0, either way round; empty if there is none."""
    frames = signals.between(times_s, *within_s)
    seen = np.isfinite(turned[frames])
    if seen.sum() < 5:
        return []
    since = (times_s[frames][seen] - middle_s) / usual_s
    prior = PRIOR_RAD / np.sqrt(times_s[1] - times_s[0])
    lowest = [-np.inf, min(np.log(SHORTEST_S / usual_s), -0.8), -np.inf, -np.inf, -MAX_DRIFT_RAD]
    bounds = lowest, [np.inf, 2, np.inf, np.inf, MAX_DRIFT_RAD]
    fits = [
        least_squares(
            _misfit, [0, size, 0, np.pi, 0], bounds=bounds, loss="soft_l1", f_scale=NOISE_RAD,
            args=(since, _unwound(way * turned[frames][seen]), prior),
        )
        for way, size in product((1, -1), (-0.7, 0, 0.7))
    ]  # fmt: skip
    centre, size, before, after, _ = min(fits, key=lambda fit: fit.cost).x
    if min(after - before, np.ptp(np.arccos(np.cos(turned[frames][seen])))) < MIN_TURN_RAD:
        return []
    return [float(middle_s + usual_s * (centre + share * np.exp(size))) for share in (BEGUN - 0.5, 0.5)]


def _misfit(model: Array, since: Array, angles: Array, prior: float) -> Array:
    """Times are in usual turns, and `size` is the logarithm of this turn's."""
    centre, size, before, after, drift = model
    done = ((since - centre) / np.exp(size) + 0.5).clip(0, 1)
    beyond = (np.abs(since - centre) - np.exp(size) / 2).clip(0)
    priors = prior * np.array([size, centre, before, after - np.pi, 3 * drift])
    return np.concatenate([before + (after - before) * done + drift * beyond - angles, priors])


def _unwound(angles: Array) -> Array:
    """Around 0 to pi. Far on the wrong side, the network has taken the person's back for their front."""
    return np.where(
        np.sin(angles) < -0.85, np.arccos(np.cos(angles)), (angles + np.pi / 2) % (2 * np.pi) - np.pi / 2
    )


def _under_way_s(cues: Cues, distance: Array, start_s: float, end_s: float) -> float:
    """The trunk leads the feet, so a turn on the spot lasts until the first step back is half taken."""
    far = signals.moving_mean(distance, 0.3 * cues.trial.rate_hz)
    during, after = cues.during(start_s, end_s), cues.during(end_s, end_s + MAX_OVERRUN_S)
    if after.stop <= after.start or not np.isfinite(distance[during.start : after.stop]).all():
        return end_s
    return crossing_s(cues.times_s[after], far[after], far[during].max() - TURNING_ZONE)


def _zones_s(cues: Cues, distance: Array, upright: slice) -> list[float]:
    """Without a heading, people are taken to turn where they stop making headway."""
    times_s = cues.times_s[upright]
    far = signals.moving_mean(signals.bridged(distance), 0.5 * cues.trial.rate_hz)[upright]
    far = np.nan_to_num(far)
    turning = np.flatnonzero(far >= far.max() - TURNING_ZONE)
    back = far[turning[-1] :]
    arrived = turning[-1] + np.argmax(back <= back[-1] + TURNING_ZONE)
    return [float(times_s[i]) for i in (turning[0], turning[-1], arrived)]
