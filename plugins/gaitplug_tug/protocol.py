"""The protocol: marks the six phases, and keeps the gait cycles to the two straight walks."""

from gaitplug import body, signals
from gaitplug.context import Context
from gaitplug.keypoints import Bodies, Choice, Rows
from gaitplug.landmarks import SIDES
from gaitplug.providers import TaskProtocol
from gaitplug.trial import Span, Trial
from gaitplug_tug import subject
from gaitplug_tug.options import FRONT, FRONT_FLOOR, FRONT_OFFSET

PHASES = ("stand_up", "walk_out", "turn", "walk_back", "turn_to_sit", "sit_down")
WALKS = ("walk_out", "walk_back")
FIRST_STEP_S = 0.5  # it can land while the trunk still straightens; anything earlier is a seated shuffle
BRAKING_S = 0.25  # a step that lands this soon before a turn is already part of it
STANDARD_M = (2.6, 4.2)  # the hips' reach from the seat, around a line 3 m from the chair


class Tug(TaskProtocol):
    name = "tug"
    summary = "the Timed Up and Go: rise, walk 3 m, turn, walk back and sit"
    needs_strides = False
    options = (FRONT, FRONT_FLOOR, FRONT_OFFSET)

    def lacks(self, trial: Trial, context: Context) -> str | None:
        for part in ("hip", "knee", "ankle"):
            if not any(signals.seen(body.part(trial, side, part)).sum() > 1 for side in SIDES):
                return "needs the hips, knees and ankles as keypoints or markers"
        return None

    def choose_person(self, bodies: Bodies, tracks: list[Rows]) -> Choice | None:
        return subject.first_to_rise(bodies, tracks)

    def mark(self, trial: Trial, context: Context) -> Trial:
        from gaitplug_tug import steps, timing

        found = timing.time(trial)
        phases = tuple(map(Span, PHASES, found.boundaries_s, found.boundaries_s[1:]))
        first_s, last_s = phases[0].end_s - FIRST_STEP_S, phases[-1].start_s
        doubts = [
            Span("not straight walking", p.start_s - BRAKING_S, p.end_s)
            for p in phases
            if p.name not in WALKS
        ]
        standard = found.distance_m is None or STANDARD_M[0] <= found.distance_m <= STANDARD_M[1]
        facts = {
            "estimated_s": list(found.estimated_s),
            "distance_m": found.distance_m,
            "clear_view": found.clear_view,
            "standard": standard and not found.too_far,
        }
        trial = steps.completed(trial.replace(doubts=(*trial.doubts, *doubts)), phases[0].end_s, last_s)
        events = tuple(event for event in trial.events if first_s < event.time_s < last_s)
        trial = trial.replace(phases=phases, events=events).with_details(tug=facts)
        trial = trial.noting("warning", *found.warnings)
        if not standard:
            text = f"The person went {found.distance_m:.1f} m from the seat, so this is not the 3 m test."
            trial = trial.noting("warning", text)
        return trial
