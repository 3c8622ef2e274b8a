"""Each named muscle's envelope over its own side's cycles.

Envelopes stay in the recorded voltage. Scaling each trial to its own peak would hide the differences
between trials and conditions, and would blow a silent muscle up to 100 %.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gaitplug import signals
from gaitplug.analysis import Cycle
from gaitplug.landmarks import side_of
from gaitplug.pipeline import POINTS
from gaitplug.trial import Analog, Array, Signal, Trial
from gaitplug_kinetics import muscles
from gaitplug_kinetics.envelopes import EMPTY, HIGH_PASS_HZ, LOW_PASS_HZ, Envelope, envelopes

MICROVOLTS, ARBITRARY = "\N{MICRO SIGN}V", "a.u."
# Volts are C3D's default. A micro sign reaches us in many encodings, as any one or two odd characters.
_UNITS = {
    r"|v|volts?": (1e6, MICROVOLTS),
    r"mv|millivolts?": (1e3, MICROVOLTS),
    r"(u|[^a-z]{1,2})v|microvolts?": (1.0, MICROVOLTS),
    r"[ad]\.?u\.?|bits?|counts?|adc": (1.0, ARBITRARY),
}
METHOD = f"envelope (high-pass {HIGH_PASS_HZ:g} Hz, rectified, low-pass {LOW_PASS_HZ:g} Hz)"
METHOD_IF_RECTIFIED = f"envelope (stored rectified, low-pass {LOW_PASS_HZ:g} Hz)"
MAX_SAMPLES_AT_ONCE = 2_000_000
Faults = defaultdict[str, list[str]]  # reason -> labels


def curves(trial: Trial, cycles: Sequence[Cycle]) -> tuple[Trial, dict[Cycle, dict[str, Signal]]]:
    analog = trial.analog or Analog(np.empty(0), {}, {})
    flat = trial.details.flat_channels
    names = muscles.curve_names([*analog.channels, *flat])
    faults: Faults = defaultdict(list, {EMPTY: [label for label in flat if label in names]})
    covered = [cycle for cycle in cycles if _covers(analog.times_s, cycle)]
    found: dict[Cycle, dict[str, Signal]] = {cycle: {} for cycle in covered}
    unnamed = []
    for label, envelope in _envelopes(analog, _candidates(analog, names, faults) if covered else []):
        if label in names:
            own = {cycle: found[cycle] for cycle in covered if cycle.side == side_of(names[label])}
            for fault in _add(own, names[label], envelope, analog.times_s, analog.units.get(label, "")):
                faults[fault].append(label)
        elif not envelope.fault and (not envelope.was_rectified or "emg" in label.lower()):
            unnamed.append(label)
    return trial.noting("left_out", *_notes(faults, unnamed)), found


def _covers(times_s: Array, cycle: Cycle) -> bool:
    slack_s = 0.01 * (cycle.end_s - cycle.start_s)
    return len(times_s) > 9 and times_s[0] - slack_s <= cycle.start_s and cycle.end_s <= times_s[-1] + slack_s


@functools.lru_cache
def _scale(unit: str) -> tuple[float, str] | None:
    return next((to for units, to in _UNITS.items() if re.fullmatch(units, unit.strip().lower())), None)


def _candidates(analog: Analog, names: Mapping[str, str], faults: Faults) -> list[str]:
    """One channel for each muscle, then the unnamed ones that may be EMG."""
    voltages = [label for label in analog.channels if _scale(analog.units.get(label, ""))]
    by_name: dict[str, str] = {}
    for label in (label for label in names if label in analog.channels):
        if label not in voltages:
            faults["not a voltage"].append(label)
        elif by_name.setdefault(names[label], label) != label:
            faults["another channel has this muscle"].append(label)
    named = [by_name[name] for name in sorted(by_name, key=muscles.proximal_first)]
    return named + [label for label in voltages if label not in names and not muscles.is_other_sensor(label)]


def _envelopes(analog: Analog, labels: Sequence[str]) -> Iterator[tuple[str, Envelope]]:
    at_once = max(1, MAX_SAMPLES_AT_ONCE // max(len(analog.times_s), 1))
    for first in range(0, len(labels), at_once):
        rate_hz = round((len(analog.times_s) - 1) / float(analog.times_s[-1] - analog.times_s[0]), 3)
        batch = labels[first : first + at_once]
        yield from zip(batch, envelopes(np.array([analog.channels[b] for b in batch]), rate_hz), strict=True)


def _add(
    found: Mapping[Cycle, dict[str, Signal]], name: str, envelope: Envelope, times_s: Array, file_unit: str
) -> list[str]:
    """Give each cycle this muscle's curve where it is sound, and return the faults met."""
    factor, unit = _scale(file_unit) or (1.0, ARBITRARY)
    method = METHOD_IF_RECTIFIED if envelope.was_rectified else METHOD
    convention = f"{method}, {unit} with any gain"
    faults = []
    for cycle, own in found.items():
        samples = signals.between(times_s, cycle.start_s, cycle.end_s)
        if fault := envelope.fault_within(samples):
            faults.append(fault)
        else:
            onto_s = np.linspace(cycle.start_s, cycle.end_s, POINTS)
            values = np.interp(onto_s, times_s[samples], envelope.values[samples])
            own[name] = Signal(factor * values, convention, unit)
    return [fault + ", in some cycles" * (len(faults) < len(found)) for fault in dict.fromkeys(faults)]


def _notes(faults: Faults, unnamed: Sequence[str]) -> Iterator[str]:
    yield from (f"EMG from {', '.join(labels)}: {fault}." for fault, labels in faults.items() if labels)
    if unnamed:
        yield (
            f"The labels {', '.join(unnamed)} do not tell a muscle and its side. If they are EMG, name them "
            "in a --marker-map file (columns label, landmark) with lines such as "
            f"{unnamed[0]},left_soleus_emg."
        )
