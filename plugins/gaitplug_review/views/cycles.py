"""Every cycle of a trial, used or not, with those that deserve a look first."""

import dataclasses
import statistics

from gaitplug import pipeline
from gaitplug.analysis import Cycle
from gaitplug.pipeline import DROPPED, is_due_to
from gaitplug.trial import Json, Span
from gaitplug_review.trial_review import TrialReview

# These only order the list, and change no result.
UNUSUAL_DURATION = 0.15  # of this leg's median
UNUSUAL_STANCE_PCT = 6.0
MIN_CYCLES = 3


def judged(review: TrialReview) -> list[Json]:
    sound, faulty = pipeline.cut(pipeline.Timeline(review.shown))
    steady, unsteady = pipeline.steady(sound, review.shown.phases)
    if review.analysis:
        used, left_out = review.analysis.cycles, review.analysis.left_out
    else:  # a dropped cycle must still be listed, to be used again
        used = ()
        left_out = (*faulty, *unsteady, *(dataclasses.replace(s, name="not measured") for s in steady))
    usual = {side: _usual([c for c in used if c.side == side]) for side in {cycle.side for cycle in used}}
    has_offs = any(event.kind == "foot_off" for event in review.shown.events)
    rows = [_row(review, c, None, _doubt(c, *usual[c.side], has_offs)) for c in used]
    rows += [_row(review, s, s.name, None if _is_expected(review, s) else s.name) for s in left_out if s.side]
    # A label brings back a dropped or unusual cycle, but not one whose events or phase rule it out.
    usable = {(stride.side, stride.start_s) for stride in steady}
    rows = [row | {"usable": (row["side"], row["start_s"]) in usable} for row in rows]
    return sorted(rows, key=lambda row: (not row["doubt"], row["start_s"]))


def _row(review: TrialReview, cycle: Cycle | Span, left_out: str | None, doubt: str | None) -> Json:
    verdicts = [
        verdict["verdict"]
        for verdict in review.corrections.get("cycles", ())
        if verdict["side"] == cycle.side and cycle.start_s <= verdict["time_s"] < cycle.end_s
    ]
    return {
        "side": cycle.side,
        "start_s": cycle.start_s,
        "end_s": cycle.end_s,
        "left_out": left_out,
        "doubt": None if verdicts else doubt,
        "verdict": verdicts[-1] if verdicts else None,
    }


def _is_expected(review: TrialReview, span: Span) -> bool:
    """Turning, starting and stopping are left out by design."""
    of_phases = (
        d.name for d in review.shown.doubts if any(is_due_to(d, phase) for phase in review.shown.phases)
    )
    return span.name in (DROPPED, pipeline.UNSTEADY, *of_phases)


def _usual(cycles: list[Cycle]) -> tuple[float | None, float | None]:
    durations_s = [cycle.end_s - cycle.start_s for cycle in cycles]
    stances_pct = [stance for cycle in cycles if (stance := cycle.parameters.get("stance_pct"))]
    duration_s, stance_pct = (
        statistics.median(values) if len(values) >= MIN_CYCLES else None
        for values in (durations_s, stances_pct)
    )
    return duration_s, stance_pct


def _doubt(cycle: Cycle, usual_s: float | None, usual_pct: float | None, has_offs: bool) -> str | None:
    duration_s, stance_pct = cycle.end_s - cycle.start_s, cycle.parameters.get("stance_pct")
    if stance_pct is None and has_offs:  # a view from the front gives none at all
        return "its foot off was not found"
    if usual_s and abs(duration_s / usual_s - 1) > UNUSUAL_DURATION:
        return f"{'longer' if duration_s > usual_s else 'shorter'} than this leg's others"
    if stance_pct and usual_pct and abs(stance_pct - usual_pct) > UNUSUAL_STANCE_PCT:
        return f"the foot leaves {'later' if stance_pct > usual_pct else 'earlier'} than in the others"
    return None
