"""Takes out every number that a `withheld` note touches."""

import dataclasses
from collections.abc import Mapping

from gaitplug.analysis import Cycle, Step, TrialAnalysis
from gaitplug.notes import zero_of
from gaitplug.pipeline.outcomes import OUTCOMES, needs_zero
from gaitplug.trial import Signal, Trial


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
    return dataclasses.replace(
        done,
        trial=trial.replace(angles=_curves(trial, trial.angles), kinetics=_curves(trial, trial.kinetics)),
        cycles=tuple(_cycle(trial, cycle) for cycle in done.cycles),
        steps=tuple(_step(trial, step) for step in done.steps),
        footfalls=() if trial.withheld("stride_length_m") else done.footfalls,
    )


def _curves(trial: Trial, curves: Mapping[str, Signal]) -> dict[str, Signal]:
    return {name: curve for name, curve in curves.items() if not trial.withheld(name, zero_of(name))}


def _cycle(trial: Trial, cycle: Cycle) -> Cycle:
    def is_withheld(name: str) -> bool:
        own = f"{cycle.side}_{name}"
        return bool(
            trial.withheld(name, own)
            or (name in OUTCOMES and needs_zero(name) and trial.withheld(zero_of(own)))
        )

    parameters = {name: None if is_withheld(name) else value for name, value in cycle.parameters.items()}
    return dataclasses.replace(cycle, parameters=parameters, curves=_curves(trial, cycle.curves))


def _step(trial: Trial, step: Step) -> Step:
    fields = {"duration_s": "step_time_s", "length_m": "step_length_m", "width_m": "step_width_m"}
    gone = [field for field, name in fields.items() if trial.withheld(name, f"{step.side}_{name}")]
    return dataclasses.replace(step, **dict.fromkeys(gone))  # type: ignore[arg-type]
