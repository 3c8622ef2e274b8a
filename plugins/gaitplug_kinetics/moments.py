"""The file's own joint moments and powers, over the cycles in which its model had the ground's force.

Frames are joined by straight lines, as a spline would ring around the jump at each foot strike.
"""

import dataclasses

import numpy as np

from gaitplug import signals
from gaitplug.analysis import Cycle
from gaitplug.landmarks import side_of
from gaitplug.pipeline import POINTS
from gaitplug.trial import Array, Signal, Trial
from gaitplug_kinetics.contacts import Contact, Stances

# Without a plate, the model gives the ankle only the foot's own weight and inertia: under 0.05 N m/kg.
MIN_ANKLE_MOMENT = 0.12
# Nexus blanks a step that misses the plates from its strike on, which is the last point of our cycle.
MAX_HELD_FRAMES = 2.5


def curves(trial: Trial, stances: Stances) -> tuple[Trial, dict[Cycle, dict[str, Signal]]]:
    if not trial.kinetics:
        return trial, {}
    modelled = [cycle for cycle, contact in stances.items() if _had_the_plate(trial, contact)]
    found, gapped, reach_s = {}, 0, MAX_HELD_FRAMES / trial.rate_hz
    for cycle in modelled:
        own = {name: signal for name, signal in trial.kinetics.items() if side_of(name) == cycle.side}
        found[cycle] = {
            name: dataclasses.replace(signal, values=values)
            for name, signal in own.items()
            if (values := _over_cycle(signal.values, trial.times_s, cycle, reach_s)) is not None
        }
        gapped += len(found[cycle]) < len(own)
    reasons = {"were not computed from the plate": len(stances) - len(modelled), "have gaps": gapped}
    notes = (
        f"The file's moments and powers {reason} in {count} of the cycles with a clean contact."
        for reason, count in reasons.items()
        if count
    )
    return trial.noting("left_out", *notes), found


def _over_cycle(values: Array, times_s: Array, cycle: Cycle, reach_s: float) -> Array | None:
    """None if it has a gap."""
    if np.isnan(values[signals.between(times_s, cycle.start_s + reach_s, cycle.end_s - reach_s)]).any():
        return None
    frames = signals.between(times_s, cycle.start_s - reach_s, cycle.end_s + reach_s)
    known = np.isfinite(values[frames])
    return np.interp(
        np.linspace(cycle.start_s, cycle.end_s, POINTS), times_s[frames][known], values[frames][known]
    )


def _had_the_plate(trial: Trial, contact: Contact) -> bool:
    """An operator can withhold a plate from the model, or give it to the other foot."""
    if (ankle := trial.kinetics.get(f"{contact.side}_ankle_moment")) is None:
        return False
    stance = ankle.values[signals.between(trial.times_s, contact.strike_s, contact.off_s)]
    return bool((np.abs(stance) > MIN_ANKLE_MOMENT).any())
