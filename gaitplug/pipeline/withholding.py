"""Takes out every number that a `withheld` note touches."""

import dataclasses
import functools
from collections.abc import Callable, Mapping

from gaitplug.analysis import Cycle, Step, TrialAnalysis
from gaitplug.notes import Note, zero_of
from gaitplug.pipeline.outcomes import OUTCOMES, needs_zero
from gaitplug.trial import Signal, Trial

Withheld = Callable[..., Note | None]


def without_withheld_angles(trial: Trial) -> Trial:
    """So that no later stage builds on them. An angle that only lacks its zero stays, to give its range."""
    angles, kinetics = (
        {name: signal for name, signal in named.items() if not trial.withheld(name)}
        for named in (trial.angles, trial.kinetics)
    )
    return trial.replace(angles=angles, kinetics=kinetics)


def withhold(done: TrialAnalysis) -> TrialAnalysis:
    trial = done.trial
    if not any(note.kind == "withheld" for note in trial.history):
        return done
    withheld = functools.cache(trial.withheld)  # every cycle asks about the same names
    return dataclasses.replace(
        done,
        trial=trial.replace(
            angles=_curves(withheld, trial.angles), kinetics=_curves(withheld, trial.kinetics)
        ),
        cycles=tuple(_cycle(withheld, cycle) for cycle in done.cycles),
        steps=tuple(_step(withheld, step) for step in done.steps),
        footfalls=() if withheld("stride_length_m") else done.footfalls,
    )


def _curves(withheld: Withheld, curves: Mapping[str, Signal]) -> dict[str, Signal]:
    return {name: curve for name, curve in curves.items() if not withheld(name, zero_of(name))}


def _cycle(withheld: Withheld, cycle: Cycle) -> Cycle:
    def is_withheld(name: str) -> bool:
        own = f"{cycle.side}_{name}"
        return bool(withheld(name, own) or (name in OUTCOMES and needs_zero(name) and withheld(zero_of(own))))

    parameters = {name: None if is_withheld(name) else value for name, value in cycle.parameters.items()}
    return dataclasses.replace(cycle, parameters=parameters, curves=_curves(withheld, cycle.curves))


def _step(withheld: Withheld, step: Step) -> Step:
    fields = {"duration_s": "step_time_s", "length_m": "step_length_m", "width_m": "step_width_m"}
    gone = [field for field, name in fields.items() if withheld(name, f"{step.side}_{name}")]
    return dataclasses.replace(step, **dict.fromkeys(gone))  # type: ignore[arg-type]
