"""The stages that take one trial from points to cycles."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from gaitplug import correcting, cycles, given_cycles, glitches, measuring, screening
from gaitplug.analysis import GIVEN_CYCLES, Cycle, Footfall, TrialAnalysis
from gaitplug.conditioning import condition, crop
from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.host import Registry
from gaitplug.keypoints.upright import IF_TURNED, upright_trial
from gaitplug.landmarks import SIDES
from gaitplug.markers import suggesting
from gaitplug.markers.frame import check_upright
from gaitplug.options import ANGLES, ANONYMISE, CYCLES, END, EVENTS, LOWPASS, PROTOCOL, START
from gaitplug.providers import Stage
from gaitplug.remembering import remembering
from gaitplug.spatiotemporal import PARAMETERS, Footprints
from gaitplug.trial import Note, Span, Trial

S = TypeVar("S", bound=Stage)
_MAIN_ANGLES = [f"{side}_{angle}" for side in SIDES for angle in screening.JOINT_LIMITS_DEG]
_GIVE_A_WALK = "Give a recording with at least one full stride of straight walking, with both feet in view."


@remembering()
def run(trial: Trial, context: Context) -> TrialAnalysis:
    stages = Stages(context)
    trial = crop(correcting.swap_legs(_upright(trial, context)), context[START], context[END])
    trial = stages.angles(condition(glitches.clean(trial), context[LOWPASS]))
    if table := context[CYCLES]:
        return _with_given_cycles(trial, table, stages)
    trial = correcting.amend_events(stages.events(trial))
    trial = correcting.amend_phases(stages.phases(trial))
    trial, footfalls = stages.footfalls(correcting.add_heel_points(trial))

    timeline = cycles.Timeline(trial)
    sound, faulty = cycles.cut(timeline)
    strides, unsteady = cycles.steady(sound, trial.phases)
    footprints = Footprints(timeline, footfalls)
    trial, used, dropped = correcting.judge_cycles(
        trial, measuring.measure(trial, strides, footprints.parameters)
    )
    used, strays = screening.without_strays(used)
    left_out = sorted([*faulty, *unsteady, *dropped, *strays], key=lambda span: span.start_s)
    if not used and stages.needs_strides:
        raise no_walking(trial, _why_no_strides(left_out))
    trial, used = stages.curves(_noting_limits(trial, used, timeline), used)

    unwanted = {(span.side, span.start_s) for span in (*dropped, *strays)}
    steps = footprints.steps([stride for stride in sound if (stride.side, stride.start_s) not in unwanted])
    return TrialAnalysis(
        trial, (*used,), (*left_out,), (*steps,), (*footfalls,), stages.providers, stages.not_measured
    )


def _upright(trial: Trial, context: Context) -> Trial:
    if trial.space == "image":
        return upright_trial(trial, context)
    if not context[CYCLES]:  # an exercise may be done lying down
        check_upright(trial)
    return trial


def _noting_limits(trial: Trial, used: Sequence[Cycle], timeline: cycles.Timeline) -> Trial:
    if timeline.is_normalised:
        trial = trial.noting("warning", "The file holds one cycle stretched to 100 %, so it gives no times.")
    if any(
        cycles.unsteady_s(cycle.start_s, cycle.end_s, trial.phases) > cycles.UNSTEADY_FROM_S for cycle in used
    ):
        trial = trial.noting(
            "warning", "The walk is so short that strides which start or stop it had to be used."
        )
    return screening.noting_missing_curves(screening.noting_unlikely_pace(trial, used), used)


def _with_given_cycles(trial: Trial, table: Path, stages: "Stages") -> TrialAnalysis:
    """Any repeated movement: there are no foot events, and nothing is checked for being walking."""
    if not trial.angles:
        cause = f"has no angles to cut into cycles ({stages.not_measured.get('angles', 'none was seen')})"
        remedy = "Give a side view, markers or a file with angles."
        raise InputError(trial.file or trial.name, cause, stages.label_advice(trial) or remedy)
    spans, labels = zip(*given_cycles.read(table, trial), strict=True)
    blank = dict.fromkeys(PARAMETERS)
    measured = measuring.measure(
        trial, spans, lambda _, start_s, end_s: blank | {"stride_time_s": end_s - start_s}
    )
    labelled = [
        dataclasses.replace(cycle, label=label) for cycle, label in zip(measured, labels, strict=True)
    ]
    trial, used, dropped = correcting.judge_cycles(trial, labelled)
    providers = stages.providers | {"protocol": GIVEN_CYCLES}
    return TrialAnalysis(
        trial.replace(events=()), (*used,), (*dropped,), (), (), providers, stages.not_measured
    )


class Stages:
    """Runs the provider that fits each stage, and remembers which it was or why none did."""

    def __init__(self, context: Context) -> None:
        self.context, self.host = context, context.host
        self.providers: dict[str, str] = {}
        self.not_measured: dict[str, str] = {}
        self.needs_strides = True

    def angles(self, trial: Trial) -> Trial:
        model = self._choose("angles", self.host.angle_models, self.context[ANGLES], trial)
        trial = model.measure(trial, self.context) if model else trial.replace(angles={})
        lost = [
            name.rpartition("_")[0].replace("_", " ") for name in _MAIN_ANGLES if name not in trial.angles
        ]
        if lost and (advice := self.label_advice(trial)):
            what = (
                f"There are no angles of the {', '.join(lost)}." if trial.angles else "There are no angles."
            )
            # First, as the report's summary has room for only a few warnings.
            trial = trial.replace(history=(Note("warning", f"{what} {advice}"), *trial.history))
        return trial

    def events(self, trial: Trial) -> Trial:
        if detector := self._choose("events", self.host.event_detectors, self.context[EVENTS], trial):
            return detector.detect(trial, self.context)
        raise no_walking(trial, self.not_measured["events"], self.label_advice(trial) or _GIVE_A_WALK)

    def phases(self, trial: Trial) -> Trial:
        protocol = self._choose("protocol", self.host.protocols, self.context[PROTOCOL], trial)
        self.needs_strides = protocol is None or protocol.needs_strides
        return protocol.mark(trial, self.context) if protocol else trial

    def footfalls(self, trial: Trial) -> tuple[Trial, list[Footfall]]:
        locator = self._choose("lengths", self.host.footfall_locators, None, trial)
        trial = _noting_unused(trial, self.host.footfall_locators, self.context)
        return locator.locate(trial, self.context) if locator else (trial, [])

    def curves(self, trial: Trial, used: list[Cycle]) -> tuple[Trial, list[Cycle]]:
        for source in self.host.curve_sources:
            if source.lacks(trial, self.context) is None:
                trial, curves = source.curves(trial, used, self.context)
                used = measuring.with_curves(used, curves)
        return trial, used

    def label_advice(self, trial: Trial) -> str | None:
        return suggesting.advice(trial, anonymise=bool(self.context[ANONYMISE]))

    def _choose(self, stage: str, registry: Registry[S], name: str | None, trial: Trial) -> S | None:
        provider, reasons = registry.choose(name, lambda provider: provider.lacks(trial, self.context))
        if provider:
            self.providers[stage] = provider.name
        elif name:
            cause = f"the {registry.kind} {name} {reasons[name]}"
            remedy = self.label_advice(trial) if stage == "angles" else None
            raise InputError(
                trial.file or trial.name, cause, remedy or "Leave the option out to use one that fits."
            )
        else:
            self.not_measured[stage] = _explained(trial, reasons, registry)
        return provider


def _noting_unused(trial: Trial, registry: Registry[S], context: Context) -> Trial:
    """Warns of each option given that only providers for the other kind of points declare."""
    given = [(p, option) for p in registry for option in p.options if context[option]]
    fitting = {option for provider, option in given if trial.space in provider.spaces}
    flags = dict.fromkeys(option.flag for _, option in given if option not in fitting)
    why = f"as this recording is in {'3D' if trial.space == 'lab' else '2D'}"
    return trial.noting("warning", *(f"{flag} was not used, {why}." for flag in flags))


def _explained(trial: Trial, reasons: Mapping[str, str], registry: Registry[S]) -> str:
    """What the trial lacks, for those providers that are meant for its kind of points."""
    relevant = [why for name, why in reasons.items() if trial.space in registry[name].spaces]
    return "; or it ".join(dict.fromkeys(relevant or reasons.values()))


def no_walking(trial: Trial, why: str, remedy: str = _GIVE_A_WALK) -> InputError:
    remedy += f" {IF_TURNED}" if trial.details.get("video") else ""
    return InputError(trial.file or trial.name, f"found no walking in {trial.name} ({why})", remedy)


def _why_no_strides(left_out: Sequence[Span]) -> str:
    counts = Counter(span.name for span in left_out).most_common()
    reasons = "; ".join(f"{reason}: {count}" for reason, count in counts)
    return (
        f"every stride was left out; {reasons}"
        if counts
        else "not even one full stride, from a foot's strike to its next"
    )
