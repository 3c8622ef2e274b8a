"""Leaves out cycles that are unlike the same leg's others, as after a tracking error or a stumble."""

from collections.abc import Iterator, Sequence

import numpy as np

from gaitplug.analysis import Cycle
from gaitplug.landmarks import SIDES
from gaitplug.trial import Array, Span

# A cycle is an outlier if it departs from its peers by this much, and by far more than they do.
MAX_DEPARTURE_DEG = 9.0
MAX_DEPARTURE_M = 0.2
MAX_DEPARTURE_OF_USUAL = 3.0
MIN_PEERS = 3
COMPARED = ("hip_flexion", "knee_flexion", "hip_angle", "knee_angle")
STEP_LIMITS_M = (-0.35, 1.35)


def without_outliers(measured: Sequence[Cycle]) -> tuple[list[Cycle], list[Span]]:
    """The cycles that resemble the others, and those that do not. One that a person labelled stays."""
    reasons = dict.fromkeys(_odd_curves(measured), "its curves are unlike this leg's others")
    reasons |= dict.fromkeys(_odd_lengths(measured), "its length is impossible or unlike the others")
    outliers = {cycle: reason for cycle, reason in reasons.items() if cycle.label is None}
    spans = [
        Span(f"{why} (a tracking error or a stumble)", c.start_s, c.end_s, c.side)
        for c, why in outliers.items()
    ]
    return [cycle for cycle in measured if cycle not in outliers], spans


def _odd_curves(measured: Sequence[Cycle]) -> Iterator[Cycle]:
    """Legs are never compared with each other, as a limp is no error."""
    for name in (f"{side}_{angle}" for side in SIDES for angle in COMPARED):
        for limb in ("near", "far", None):
            peers = [cycle for cycle in measured if name in cycle.curves and cycle.limb == limb]
            yield from _departing(peers, np.array([c.curves[name].values for c in peers]), MAX_DEPARTURE_DEG)


def _odd_lengths(measured: Sequence[Cycle]) -> Iterator[Cycle]:
    """However uneven the steps, both legs take strides of the same length."""
    groups = [("stride_length_m", SIDES), *(("step_length_m", (side,)) for side in SIDES)]
    for name, sides in groups:
        peers = [
            cycle for cycle in measured if cycle.side in sides and cycle.parameters.get(name) is not None
        ]
        lengths_m = np.array([[cycle.parameters[name]] for cycle in peers], dtype=float)
        yield from _departing(peers, lengths_m, MAX_DEPARTURE_M * (1.5 if len(sides) == 2 else 1))
    for cycle in measured:
        if not STEP_LIMITS_M[0] <= (cycle.parameters.get("step_length_m") or 0) <= STEP_LIMITS_M[1]:
            yield cycle


def _departing(peers: Sequence[Cycle], rows: Array, least: float) -> list[Cycle]:
    if len(peers) < MIN_PEERS:
        return []
    departures = np.sqrt(np.mean((rows - np.median(rows, axis=0)) ** 2, axis=1))
    limit = max(least, MAX_DEPARTURE_OF_USUAL * float(np.median(departures)))
    return [cycle for cycle, departure in zip(peers, departures, strict=True) if departure > limit]
