"""A hidden Markov model of how far the left ankle is ahead of the right, despite swapped labels.

It is solved by the forward-backward algorithm (Rabiner 1989). Its state is the ankles' true horizontal
separation, the rate at which that changes, and whether the labels are swapped. The separation has momentum,
so a foot that swings up to the other at speed passes it, even through frames that put both legs in one place.
Steps need not alternate or be symmetric: a foot that slows and lands beside the other stays behind.
Departure: its time steps, the ticks, follow the person's pace, so one model serves any cadence.
"""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaitplug.keypoints.bodies import Rows
from gaitplug.keypoints.trajectories import Trajectories
from gaitplug.signals import mean_of_seen, moving_quantile, runs
from gaitplug.trial import Array, Mask

Chances = NDArray[np.float32]

# Separations are in reaches, the widest that the ankles usually get; rates are in reaches a tick.
SEPARATIONS = np.linspace(-1.375, 1.375, 23)
RATES = np.linspace(-0.4, 0.4, 9)
MIN_REACH = 0.06  # statures
APART = 0.3
STACKED, SWEEP, UPRIGHT = 0.03, 0.13, 0.33  # statures
BESIDE_S = 0.07
STACKED_S = (0.1, 2.0)
USUAL_RATE, TOP_RATE = 0.21, 0.3  # these make a stride about 24 ticks
TICKS_PER_S = (10, 32)
SPRING, RATE_SD, SEPARATION_SD = 0.04, 0.065, 0.06
SEEN_SD, ONE_ANKLE_SD = 0.13, 0.45
SWAP_CHANCE = 0.01  # a tick, where the labels show no jumps
JITTER, USUAL_SPEED = 0.012, 0.5  # statures, and statures a second
JUMP = 2.0  # log odds


@dataclass(frozen=True, eq=False)
class AnkleSeparation:
    """One value a frame. Separations are left minus right, in reaches."""

    reach: Array  # the widest that the ankles usually get, in statures
    stacked: Mask  # one leg was drawn twice
    seen: Array  # as labelled; NaN without two ankles
    separation: Array
    swapped: Array  # the probability that the labels are swapped
    doubt: Array  # the probability that the other foot is ahead, at most a half


def estimate(walker: Trajectories, support_per_s: Array) -> AnkleSeparation:
    """`support_per_s` is other evidence that the labels are right, as log odds a second."""
    times_s, across = walker.times_s, walker.apart("ankle").real
    usual = moving_quantile(np.abs(across), times_s, 4.0, 0.9)
    now = moving_quantile(np.abs(across), times_s, 1.0, 0.85)
    reach = np.fmax(np.fmax(usual, now / 1.15), MIN_REACH)  # one step can be far the longest, as in a turn
    stacked = _stacked(walker, reach)
    seen = np.where(stacked, np.nan, across / reach)
    clock = _clock(seen, times_s)
    tick = np.rint(clock).astype(np.int64)
    likelihood = _likelihood(tick, seen, SEEN_SD)
    likelihood *= _likelihood(tick, _from_one_ankle(walker) / reach, ONE_ANKLE_SD)
    support = np.bincount(tick, support_per_s * np.minimum(np.diff(times_s, prepend=times_s[0]), 0.2))
    labels = np.stack([likelihood, likelihood[:, ::-1] * np.exp(-support)[:, None]], axis=1)
    chances = _forward_backward(labels.astype(np.float32), _swap_chances(walker, tick))
    either = chances.sum(axis=1)
    ahead, behind = either @ (SEPARATIONS > APART), either @ (SEPARATIONS < -APART)
    separation = np.interp(clock, np.arange(len(either)), either @ SEPARATIONS)
    swapped = chances[:, 1].sum(axis=1, dtype=np.float64)
    return AnkleSeparation(reach, stacked, seen, separation, swapped[tick], np.minimum(ahead, behind)[tick])


def _stacked(walker: Trajectories, reach: Array) -> Mask:
    """The frames in which the network drew both legs on one.

    Standing with the feet together differs: it begins and ends gently, and the legs do not swing.
    """
    times_s, apart = walker.times_s, np.abs(walker.apart("ankle"))
    stacked: Mask = (apart < STACKED) & ~(np.abs(walker.apart("knee")) > STACKED)
    leg = (walker.middle("ankle") - walker.middle("hip")) * (1 / walker.stature_px)
    for start, end in runs(stacked):
        duration_s, path = times_s[end - 1] - times_s[start], leg[start:end][np.isfinite(leg[start:end])]
        around = slice(*np.searchsorted(times_s, times_s[[start, end - 1]] + [-BESIDE_S, BESIDE_S]))
        abrupt = duration_s < STACKED_S[1] and (apart[around] > max(reach[start] / 2, 3 * STACKED)).any()
        swings = len(path) > 0 and path.imag.min() > UPRIGHT and np.ptp(path.real) > SWEEP
        stacked[start:end] = duration_s >= STACKED_S[0] and (abrupt or swings)
    return stacked


def _clock(seen: Array, times_s: Array) -> Array:
    """Each frame's time in ticks, which pass faster the faster the separation changes."""
    then = np.minimum(np.searchsorted(times_s, times_s + 0.095), len(times_s) - 1)
    span_s = times_s[then] - times_s
    per_s = np.abs(np.abs(seen[then]) - np.abs(seen)) / np.where(span_s > 0.09, span_s, np.nan)
    usual, now = moving_quantile(per_s, times_s, 4.0, 0.7), moving_quantile(per_s, times_s, 0.6)
    ticks_per_s = np.clip(np.nan_to_num(np.fmax(usual / USUAL_RATE, now / TOP_RATE)), *TICKS_PER_S)
    return np.cumsum(ticks_per_s * np.minimum(np.diff(times_s, prepend=times_s[0]), 3.0))


def _from_one_ankle(walker: Trajectories) -> Array:
    """Where one ankle is unseen, it is roughly as far behind the hips as the other is ahead."""
    ahead = (walker["ankle"] - walker.middle("hip")[:, None]).real / walker.stature_px[:, None]
    return np.where(np.isnan(ahead).any(axis=1), mean_of_seen(*(ahead * [2, -2]).T), np.nan)


def _likelihood(tick: Rows, seen: Array, sd: float) -> Array:
    """The likelihood of each tick's frames for each true separation, if the labels are right."""
    known = np.isfinite(seen)
    fine = np.linspace(SEPARATIONS[0], SEPARATIONS[-1], 4 * len(SEPARATIONS) - 3)
    nearest = np.rint(np.interp(seen[known], fine, np.arange(len(fine)))).astype(np.int64)
    value, true = fine[:, None], SEPARATIONS
    # Networks put both legs on one, and slide a leg over to the other, so errors are mostly too small.
    shrunk = (np.abs(value) <= np.abs(true) + sd) / (2 * np.abs(true) + 2 * sd)
    table = 0.84 * _normal(value - true, sd) + 0.07 * _normal(value, sd) + 0.07 * shrunk + 0.007
    total = np.zeros((tick[-1] + 1, len(SEPARATIONS)))
    np.add.at(total, tick[known], table[nearest])
    count = np.bincount(tick[known], minlength=len(total))[:, None]
    return np.where(count, total / np.maximum(count, 1), 1)


def _swap_chances(walker: Trajectories, tick: Rows) -> Array:
    """For each tick, the probability that the labels swapped, or swapped back, since the last.

    Where the legs are apart, a swap shows as a jump. Where they overlap it cannot be seen, and its
    probability is taken from the number of jumps nearby.
    """
    gaps_s = np.diff(walker.times_s)
    steadiness = np.zeros(len(gaps_s))
    for part, weight in (("ankle", 1.0), ("knee", 0.5)):
        apart, allowed = walker.apart(part), JITTER + USUAL_SPEED * gaps_s
        swapped, kept = (np.log1p(np.abs(apart[1:] + s * apart[:-1]) ** 2 / allowed**2) for s in (1, -1))
        steadiness += weight * np.nan_to_num(swapped - kept)
    jumps = tick[1:][steadiness < -JUMP]
    ticks = np.arange(tick[-1] + 1)
    nearby = np.searchsorted(jumps, ticks + 24) - np.searchsorted(jumps, ticks - 24)
    least_steady = np.zeros(len(ticks))
    least_steady[tick[1:]] = np.inf
    np.minimum.at(least_steady, tick[1:], steadiness)
    chances = np.minimum(SWAP_CHANCE + nearby / 48, 0.2) * np.exp(-np.clip(1.5 * least_steady, -JUMP, 3))
    chances[tick[1:][gaps_s > 0.3]] = 0.5
    return np.asarray(np.minimum(chances, 0.5))


def _forward_backward(likelihood: Chances, swap_chances: Array) -> Chances:
    """Each state's chance given every tick, shaped like `likelihood`: (ticks, swapped, SEPARATIONS)."""
    onward, backward = _transitions()
    shape = (2, len(SEPARATIONS) * len(RATES))
    swaps = (np.eye(2) + swap_chances[:, None, None] * [[-1, 1], [1, -1]]).astype(np.float32)
    weights = np.repeat(likelihood, len(RATES), axis=2)
    chances = np.empty_like(weights)
    belief = np.ones(shape, np.float32)
    for t in range(len(weights)):  # two rows multiply twice as fast one by one as they do together
        belief = np.multiply(swaps[t].dot((belief[:, None] @ onward)[:, 0]), weights[t], out=chances[t])
        if t % 4 == 0:
            belief /= belief.sum()
    belief = np.ones(shape, np.float32)
    for t in range(len(weights) - 1, 0, -1):
        belief = swaps[t].dot(((belief * weights[t])[:, None] @ backward)[:, 0])
        if t % 4 == 0:
            belief /= belief.sum()
        chances[t - 1] *= belief
    by_separation: Chances = chances.reshape(*likelihood.shape, -1) @ np.ones(len(RATES), np.float32)
    by_separation /= by_separation.sum(axis=(1, 2), keepdims=True)
    return by_separation


@functools.cache
def _transitions() -> tuple[Chances, Chances]:
    separation, rate = (grid.ravel() for grid in np.meshgrid(SEPARATIONS, RATES, indexing="ij"))
    push = rate - (rate - SPRING * separation)[:, None]
    slip = separation - np.clip(separation[:, None] + (rate + rate[:, None]) / 2, *SEPARATIONS[[0, -1]])
    chances = (_normal(push, RATE_SD) + 0.02 * _normal(push, 2 * RATE_SD)) * _normal(slip, SEPARATION_SD)
    chances = (chances / chances.sum(axis=1, keepdims=True) + 1e-7).astype(np.float32)
    return chances, np.ascontiguousarray(chances.T)


def _normal(values: Array, sd: float) -> Array:
    return np.asarray(np.exp(-0.5 * (values / sd) ** 2) / (sd * np.sqrt(2 * np.pi)))
