"""Puts back the joints that the pose network gave to the wrong leg.

`ankle_separation` says which ankle is ahead. The Viterbi algorithm (Forney 1973) then finds the frames in
which knees and ankles are swapped, together or apart, so that each joint accelerates least and each shank
keeps its length. Heels, toes, hips and the upper body are then matched to them.
"""

import numpy as np

from gaitplug.keypoints.ankle_separation import AnkleSeparation
from gaitplug.keypoints.bodies import Points, Rows
from gaitplug.keypoints.trajectories import FOOT, Trajectories
from gaitplug.signals import mean_of_seen, moving_quantile
from gaitplug.trial import Array, Mask

# A state says which are swapped. Costs are negative log odds, and distances are in statures.
KNEES, ANKLES = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
JITTER = 0.012
ACCELERATION = 6.0  # a second squared
LABEL_COST = 0.4
PARTIAL_COST = 0.8
UNSEEN_COST = 1.2
SHANK_SD = 0.1  # of its length


def unswap(walker: Trajectories, legs: AnkleSeparation) -> Mask:
    """Swap joints back in place. Returns the frames in which that moved a knee or an ankle noticeably."""
    knees, ankles = (_bends(walker[part], walker) for part in ("knee", "ankle"))
    bends = sum(cost[:, s[:, None, None], s[:, None], s] for cost, s in ((knees, KNEES), (ankles, ANKLES)))
    states = _viterbi(_frame_costs(walker, legs), np.asarray(bends))
    knees_swapped, ankles_swapped = KNEES[states] == 1, ANKLES[states] == 1
    walker.swap(knees_swapped, "hip", "knee")
    walker.swap(ankles_swapped, "ankle", *FOOT)
    for part in FOOT:
        walker.swap(_on_the_other_ankle(walker, part), part)
    hips = walker.apart("hip").real
    usual = moving_quantile(hips, walker.times_s, 1.0)
    walker.swap(hips * usual < -(0.05**2), "hip")
    # Only from the front or back can it be seen that the upper body is the wrong way round.
    walker.swap(walker.apart("shoulder").real * usual < -0.006, *walker.upper_parts())
    same_knee, same_ankle = (np.abs(walker.apart(part)) <= 0.03 for part in ("knee", "ankle"))
    return np.asarray((knees_swapped & ~same_knee) | (ankles_swapped & ~same_ankle))


def _frame_costs(walker: Trajectories, legs: AnkleSeparation) -> Array:
    """Shaped (frames, states)."""
    agreement = np.clip(np.nan_to_num(legs.seen) * legs.separation / 0.04, -8, 8)
    swapping = agreement + LABEL_COST * (1 - 2 * legs.swapped)
    knee, ankle = walker["knee"], walker["ankle"]
    straight, crossed = (np.abs(knee - at) / walker.stature_px[:, None] for at in (ankle, ankle[:, ::-1]))
    usual = moving_quantile(mean_of_seen(*straight.T), walker.times_s, 2.0)[:, None]
    misfit = [np.log1p(((shank / np.fmax(usual, 0.05) - 1) / SHANK_SD) ** 2) for shank in (straight, crossed)]
    partial = PARTIAL_COST + np.nan_to_num(2 * (mean_of_seen(*misfit[1].T) - mean_of_seen(*misfit[0].T)))
    same_order = np.nan_to_num(walker.apart("knee").real * walker.apart("ankle").real) / 0.035**2
    partial += walker.end_on() * np.clip(same_order, -3, 3)  # from the front, shanks do not cross
    # Errors last longer than a frame, so more frames a second are not more evidence.
    weight = np.minimum(np.diff(walker.times_s, prepend=-np.inf) * 30, 1)[:, None]
    return np.asarray(weight * (np.outer(swapping, ANKLES) + np.outer(partial, KNEES != ANKLES)))


def _bends(joint: Points, walker: Trajectories) -> Array:
    """For three frames in a row, each swapped or not, how far the middle is off the line of the others."""
    before_s, after_s = np.diff(walker.times_s)[:-1], np.diff(walker.times_s)[1:]
    share = (before_s / (before_s + after_s))[:, None, None, None]
    off = joint[1:-1, None, :, None] - (1 - share) * joint[:-2, :, None, None] - share * joint[2:, None, None]
    allowed_px = walker.stature_px[1:-1] * (JITTER + ACCELERATION * before_s * after_s / 2)
    cost = np.log1p((off.real**2 + off.imag**2) / allowed_px[:, None, None, None] ** 2)
    cost[np.isnan(cost)] = UNSEEN_COST
    return np.asarray(cost + cost[:, ::-1, ::-1, ::-1], np.float32)  # one leg's path, and the other's


def _viterbi(frame_costs: Array, triple_costs: Array) -> Rows:
    """The cheapest states, given a cost for each frame's state and for each three states in a row."""
    if not len(triple_costs):
        return np.asarray(frame_costs.argmin(axis=1))
    totals = triple_costs + frame_costs[2:, None, None]
    best = frame_costs[0, :, None] + frame_costs[1]
    for total in totals:
        total += best[..., None]
        best = np.minimum.reduce(total)
    states = [int(state) for state in np.unravel_index(best.argmin(), best.shape)][::-1]
    for came_from in totals.argmin(axis=1)[::-1].tolist():
        states.append(came_from[states[-1]][states[-2]])
    return np.array(states[::-1])


def _on_the_other_ankle(walker: Trajectories, part: str) -> Mask:
    point, ankle = walker[part], walker["ankle"]
    offset = mean_of_seen(*(point - ankle).T)
    x, y = (moving_quantile(axis, walker.times_s, 1.0)[:, None] for axis in (offset.real, offset.imag))
    own, other = (mean_of_seen(*np.abs(point - (x + 1j * y) - at).T) for at in (ankle, ankle[:, ::-1]))
    # A foot that points down in swing is far from its usual place too, but keeps its length.
    length = mean_of_seen(*np.abs(point - ankle).T)
    stretch = np.abs(length - moving_quantile(length, walker.times_s, 1.0))
    return np.asarray((own - other > 0.04 * walker.stature_px) & (stretch > 0.03 * walker.stature_px))
