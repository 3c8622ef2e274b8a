"""Links bodies from frame to frame into tracks, by position, size and velocity alone.

Tracklets are joined in rounds over ever longer gaps, as in hierarchical association (Huang, Wu and Nevatia
2008). Departures: mutual best matches replace the Hungarian method, so that a round is a few array operations
whatever the number of frames, and an ambiguous link waits for a round that knows each tracklet's velocity.
"""

import numpy as np

from gaitplug.keypoints.bodies import HIP, Bodies, Points, Rows
from gaitplug.signals import mean_of_seen
from gaitplug.trial import Array, Mask

GAPS_S = (0.1, 0.25, 0.55)
MAX_BODIES = 20  # a frame
VELOCITY_S = 0.4
# Distances are in statures, and speeds in statures a second.
SAME_BODY = 0.04
JITTER = 0.15
TOP_SPEED = 1.5
DRIFT = 0.35  # of the speed, from that at which a tracklet ended
JOINT_WEIGHTS = np.array([0.4, 1, 0.8, 0.5])


def link(bodies: Bodies) -> list[Rows]:
    """Each track's bodies, in order of time."""
    kept = _without_duplicates(bodies)
    after = np.full(len(bodies), -1)
    earlier, later = _neighbours(bodies, kept, 1)
    close = bodies.time_s[later] - bodies.time_s[earlier] <= GAPS_S[0]
    earlier, later = earlier[close], later[close]
    cost = _cost(bodies, earlier, later, 0, TOP_SPEED)
    chosen = mutual_best(earlier, later, cost, clearly=True)
    after[earlier[chosen]] = later[chosen]
    for gap_s in GAPS_S:
        while _bridge(bodies, kept, after, gap_s):
            pass
    order, starts = chains(kept, after)
    return np.split(order, starts[1:]) if len(order) else []


def distance(bodies: Bodies, a: Rows, b: Rows, shift: Points | complex = 0) -> Array:
    """How unlike two bodies are in place and size, in statures. Infinite if they show no joint in common."""
    stature_px = (bodies.stature_px[a] + bodies.stature_px[b]) / 2
    apart = np.abs(bodies.axis[b] - bodies.axis[a] - np.reshape(shift, (-1, 1)))
    weight = np.isfinite(apart) @ JOINT_WEIGHTS
    place = np.nan_to_num(apart) @ JOINT_WEIGHTS / np.maximum(weight, 1e-9) / stature_px
    size = np.abs(bodies.stature_px[a] - bodies.stature_px[b]) / stature_px
    return np.where(weight > 0, place + 0.3 * size, np.inf)


def _cost(bodies: Bodies, a: Rows, b: Rows, velocity: Points | complex, speed: Array | float) -> Array:
    """Under 1 where `b` can be `a` moved on, give or take `speed`."""
    gap_s = bodies.time_s[b] - bodies.time_s[a]
    return distance(bodies, a, b, np.asarray(velocity * gap_s)) / (JITTER + speed * gap_s)


def _without_duplicates(bodies: Bodies) -> Rows:
    """Each frame's most prominent bodies. Of two detections of one person, the more confident stays."""
    order = np.lexsort((-bodies.stature_px * bodies.confidence, bodies.frame))
    kept = np.sort(order[np.arange(len(order)) - np.searchsorted(bodies.frame, bodies.frame) < MAX_BODIES])
    a, b = _neighbours(bodies, kept, 0)
    twins = distance(bodies, a, b) < SAME_BODY
    return np.setdiff1d(kept, np.where(bodies.confidence[a] < bodies.confidence[b], a, b)[twins], True)


def _neighbours(bodies: Bodies, kept: Rows, frames_later: int) -> tuple[Rows, Rows]:
    """The pairs within a stature of each other, found a block at a time to bound the memory."""
    frame, pairs = bodies.frame[kept], []
    for block in np.array_split(kept, len(kept) // 20_000 + 1):
        i, j = pairs_within(frame, *[bodies.frame[block] + frames_later] * 2)
        a, b = block[i], kept[j]
        near = (a < b) & (np.abs(bodies.footing[a] - bodies.footing[b]) < bodies.stature_px[a])
        pairs.append((a[near], b[near]))
    a, b = np.concatenate(pairs, axis=1)
    return a, b


def pairs_within(values: Rows | Array, lowest: Rows | Array, highest: Rows | Array) -> tuple[Rows, Rows]:
    """Every (i, j) with lowest[i] <= values[j] <= highest[i], for ascending values."""
    first = np.searchsorted(values, lowest, "left")
    counts = np.searchsorted(values, highest, "right") - first
    i = np.repeat(np.arange(len(first)), counts)
    return i, np.arange(len(i)) - np.repeat(np.cumsum(counts) - counts - first, counts)


def mutual_best(a: Rows, b: Rows, cost: Array, clearly: bool = False) -> Mask:
    """The links under 1 that are the cheapest for both their ends; `clearly`, at half the next one's cost."""
    cost = cost.round(9)  # networks work on a grid, so costs tie, and rounding errors must not decide
    chosen = cost < 1
    for ends in (a, b):
        order = np.lexsort((cost, ends))
        best = np.diff(ends[order], prepend=-1) > 0
        if clearly:
            best[:-1] &= best[1:] | (cost[order[1:]] > 2 * cost[order[:-1]] + 0.1)
        chosen[order[~best]] = False
    return chosen


def chains(kept: Rows, after: Rows) -> tuple[Rows, Rows]:
    """The bodies by tracklet and time, and where each tracklet starts among them."""
    head = np.arange(len(after))
    head[after[after >= 0]] = np.flatnonzero(after >= 0)
    while ((further := head[head]) != head).any():
        head = further
    order = kept[np.argsort(head[kept], kind="stable")]
    return order, np.flatnonzero(np.diff(head[order], prepend=-1))


def _bridge(bodies: Bodies, kept: Rows, after: Rows, gap_s: float) -> bool:
    """Join the ends of tracklets to starts at most `gap_s` later. False if none could be."""
    order, first = chains(kept, after)
    if len(first) < 2:
        return False
    last = np.append(first[1:], len(order)) - 1
    time_s = bodies.time_s[order]
    i, j = pairs_within(time_s[first], np.nextafter(time_s[last], np.inf), time_s[last] + gap_s)
    leaving, known_i = _velocity(bodies, order, last, first)
    arriving, known_j = _velocity(bodies, order, first, last)
    known = known_i[i] + known_j[j]
    velocity = (leaving[i] * known_i[i] + arriving[j] * known_j[j]) / np.maximum(known, 1)
    a, b = order[last[i]], order[first[j]]
    speed = DRIFT + (TOP_SPEED - DRIFT) * np.maximum(1 - known, 0)
    cost = _cost(bodies, a, b, velocity, speed)
    # A walker who is hidden stays a walker, and does not become the one who stood in front.
    change = np.abs(leaving[i] - arriving[j]) / bodies.stature_px[a] * known_i[i] * known_j[j]
    chosen = mutual_best(a, b, cost + 0.5 * np.minimum(change, 1))
    after[a[chosen]] = b[chosen]
    return bool(chosen.any())


def _velocity(bodies: Bodies, order: Rows, end: Rows, other_end: Rows) -> tuple[Points, Array]:
    """The trunk's velocity in pixels a second at one end of each tracklet, and how well it is known, 0-1."""
    time_s = bodies.time_s[order]
    per_s = (other_end - end) / np.maximum(np.abs(time_s[other_end] - time_s[end]), VELOCITY_S)
    a, b = order[end], order[end + np.rint(per_s * VELOCITY_S).astype(np.int64)]
    moved = mean_of_seen(*(bodies.axis[b] - bodies.axis[a])[:, : HIP + 1].T)
    span_s = bodies.time_s[b] - bodies.time_s[a]
    known = np.where(np.isfinite(moved), np.minimum(2 * np.abs(span_s) / VELOCITY_S, 1), 0)
    return np.nan_to_num(moved) / np.where(span_s, span_s, np.inf), known
