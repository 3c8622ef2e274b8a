"""What the pipeline has measured by the time that indices run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from gaitplug.landmarks import Side
from gaitplug.trial import Array, Signal, Span, Subject, Trial
from gaitplug.trial.details import SourceKind

__all__ = [
    "Analysis",
    "Curve",
    "Cycle",
    "Footfall",
    "Label",
    "Limb",
    "Measure",
    "Step",
    "TrialAnalysis",
    "VisitError",
]

Limb = Literal["near", "far"]
Label = Literal["typical", "atypical"]
GIVEN_CYCLES = "given cycles"  # the protocol, when the user gives the boundaries


@dataclass(frozen=True, eq=False)
class Footfall:
    """Where a heel struck, on a floor that a treadmill's belt is unrolled onto."""

    side: Side
    time_s: float
    position_m: Array  # (2,), right-handed
    forward: Array  # (2,), the unit direction of travel
    sees_width: bool = True  # a side view gives no distance across the walkway


@dataclass(frozen=True)
class Step:
    """From the other foot's strike to this one."""

    side: Side
    time_s: float
    duration_s: float | None
    length_m: float | None
    width_m: float | None


@dataclass(frozen=True, eq=False)
class Cycle:
    """One stride, from a foot strike to the next of the same foot."""

    side: Side
    start_s: float
    end_s: float
    parameters: Mapping[str, float | None] = field(default_factory=dict)  # see PARAMETERS and OUTCOMES
    curves: Mapping[str, Signal] = field(
        default_factory=dict
    )  # this side's that were seen throughout; 101 points
    limb: Limb | None = None  # in a side view
    label: Label | None = None  # a person's judgement


@dataclass(frozen=True, eq=False)
class TrialAnalysis:
    trial: Trial  # preprocessed, with its angles, events and phases
    cycles: tuple[Cycle, ...] = ()
    left_out: tuple[Span, ...] = ()  # cycles that were not used, each named by the reason
    steps: tuple[Step, ...] = ()
    footfalls: tuple[Footfall, ...] = ()
    providers: Mapping[str, str] = field(default_factory=dict)  # stage -> provider
    not_measured: Mapping[str, str] = field(default_factory=dict)  # what -> why


@dataclass(frozen=True, eq=False)
class Curve:
    """One angle, or other curve, over all the cycles that are pooled for it."""

    cycles: Array  # (cycles, 101)
    convention: str
    unit: str = "deg"
    limb: Limb | None = None
    members: tuple[Cycle, ...] = ()  # the cycle that each row is from

    @property
    def mean(self) -> Array:
        return self.cycles.mean(axis=0)


@dataclass(frozen=True, eq=False)
class Analysis:
    """One person's trials under one condition."""

    trials: tuple[TrialAnalysis, ...]
    curves: Mapping[str, Curve]
    subject: Subject
    condition: str | None = None
    other_trials: tuple[TrialAnalysis, ...] = ()  # this person's under other conditions, which are not pooled

    @property
    def is_walking(self) -> bool:
        return all(trial.providers.get("protocol") != GIVEN_CYCLES for trial in self.trials)

    @property
    def is_other_task(self) -> bool:
        """Whether the strides are the few within a task, such as the Timed Up and Go, and fit no norms."""
        return any(t.providers.get("protocol", "walk") not in ("walk", GIVEN_CYCLES) for t in self.trials)

    def withheld(self, *names: str) -> str | None:
        """Why a trial withholds any of these curves or parameters, as an index's `lacks` may say it."""
        note = next(filter(None, (one.trial.withheld(*names) for one in self.trials)), None)
        return note.text.rstrip(".") if note else None

    def values(self, parameter: str, side: Side | None = None) -> Array:
        """A spatiotemporal parameter or an outcome, for each cycle that has it."""
        cycles = (cycle for trial in self.trials for cycle in trial.cycles if side in (None, cycle.side))
        return np.array([value for cycle in cycles if (value := cycle.parameters.get(parameter)) is not None])


@dataclass(frozen=True)
class VisitError:
    """The least difference between two visits that is more than chance, as a study found it (MDC95)."""

    value: float  # in the measure's unit
    study: str  # the citation, as the report prints it


@dataclass(frozen=True)
class Measure:
    """A number that can be followed over visits."""

    name: str
    unit: str
    value: float | None
    spread: float | None = None  # SD over this person's cycles
    # Without an error for the kind of source, or without a spread, no change is ever marked.
    visit_errors: Mapping[SourceKind, VisitError] = field(default_factory=dict, hash=False)
