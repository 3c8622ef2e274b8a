"""Finds the test in a recording, and the seven moments that bound its six phases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from gaitplug import signals
from gaitplug.trial import Array, Trial
from gaitplug_tug import chair, start_time, turns
from gaitplug_tug.chair import Excursion
from gaitplug_tug.cues import Cues, Distance, hidden

MIN_UPRIGHT_S = 2.0
MIN_DISTANCE = 3.0  # shanks, or 1.3 m
MIN_STEPS, MOSTLY_HIDDEN = 6, 0.3
NEAR_S = 0.15
NO_WALK = "the person stands up and sits down without walking"
FURTHEST = 12.0  # shanks, which for an adult is 4 m or more
SETTLED_S = 0.1
SHORTEST_PHASE_S = 0.1
REMEDY = "Film from before the person rises until they have sat down again, with the chair in view."
AMONG_OTHERS = " Others are in view too: keep them from hiding the person, or choose another with --person."


@dataclass(frozen=True)
class Timing:
    boundaries_s: tuple[float, ...]
    estimated_s: tuple[float, ...]  # those of them that were not seen
    distance_m: float | None  # in a lab, from the seat to the furthest point
    clear_view: bool  # in 3D, or from the side
    too_far: bool  # for a 3 m test, as a side view shows it
    warnings: tuple[str, ...]


class NoTest(Exception):
    """The recording holds no test. The message says what the person did instead."""


def time(trial: Trial) -> Timing:
    """The first whole test, or `InputError`."""
    cues = Cues.of(trial)
    try:
        first, *others = _tests(cues)
    except NoTest as reason:
        remedy = REMEDY + AMONG_OTHERS * (len(trial.details.people) > 1)
        raise trial.refusal(f"holds no Timed Up and Go ({reason})", remedy) from None
    if not others:
        return first
    later = "; ".join(_how_to_pick(*pair) for pair in pairwise([first, *others]))
    warning = f"Only the first test in the recording is reported, and not the later ones ({later})."
    return replace(first, warnings=(*first.warnings, warning))


def _how_to_pick(before: Timing, test: Timing) -> str:
    start_s, *_, end_s = test.boundaries_s
    return f"{end_s - start_s:.1f} s, with --start {(before.boundaries_s[-1] + start_s) / 2:.1f}"


def _tests(cues: Cues) -> list[Timing]:
    postures = chair.postures(cues) if np.isfinite(cues.thigh).any() else []
    if not postures:
        raise NoTest("the person's hips and legs are not seen for long enough")
    if not any(seated for seated, _ in postures):
        raise NoTest("the person is never seen seated")
    if len(postures) == 1:
        raise NoTest("the person never stands up")
    reason = "the person is not seen rising from the chair"
    found = []
    for excursion in chair.excursions(cues, postures):
        try:
            found.append(_timed(cues, excursion))
        except NoTest as error:
            reason = str(error)
    if found:
        return found
    raise NoTest(reason if postures[-1][0] else "it ends before the person has sat down again")


def _timed(cues: Cues, excursion: Excursion) -> Timing:
    risen, lift_s, up_s = chair.rising(cues, excursion)
    if (sitting_s := chair.sitting_s(cues, excursion)) is None:
        raise NoTest("it ends before the person has sat down again")
    down_s, end_s = sitting_s
    if down_s - up_s < MIN_UPRIGHT_S:
        raise NoTest(NO_WALK)
    distance = cues.distance(excursion.before)
    turns_s, seen = turns.find(cues, distance, up_s, down_s)
    furthest = _checked_distance(cues, distance.shanks, up_s, down_s, seen == 2)
    in_order = up_s < (turns_s[0] + turns_s[1]) / 2 < min(turns_s[2], down_s)
    if not in_order or (not seen and _would_show_turns(cues, distance, excursion)):
        raise NoTest("the person is not seen to walk out, turn and walk back")
    start = start_time.find(cues, excursion, risen, lift_s)
    boundaries_s = _in_order([start.time_s, up_s, *turns_s, down_s, end_s])
    doubts = _doubts(cues, boundaries_s, start.doubt, seen == 2)
    estimated_s = tuple(sorted({time_s for times_s in doubts.values() for time_s in times_s}))
    distance_m = furthest * float(cues.shank[0]) if cues.trial.space == "lab" else None
    too_far = distance_m is None and not distance.rough and furthest > FURTHEST
    return Timing(boundaries_s, estimated_s, distance_m, not distance.rough, too_far, tuple(doubts))


def _would_show_turns(cues: Cues, distance: Distance, excursion: Excursion) -> bool:
    return not distance.rough and not hidden(cues.trial, "forefoot")[excursion.upright].any()


def _doubts(
    cues: Cues, boundaries_s: Sequence[float], of_start: str | None, by_heading: bool
) -> dict[str, Sequence[float]]:
    """Each warning, with the boundaries that it makes estimates."""
    doubts: dict[str, Sequence[float]] = {}
    away, footless = hidden(cues.trial, "hip"), hidden(cues.trial, "ankle")
    unseen_s = [t for t in boundaries_s if away[cues.during(t - NEAR_S, t + NEAR_S)].any()]
    footless_s: list[float] = []
    for turn_s, fitted_s in ((boundaries_s[2:4], boundaries_s[2:4]), (boundaries_s[4:6], boundaries_s[4:5])):
        turn = cues.during(*turn_s)
        if away[turn].any():  # a ramp rests on the whole turn
            unseen_s += fitted_s
        elif footless[turn].sum() > len(footless[turn]) / 2:
            footless_s += fitted_s
    if footless_s:
        doubts["The feet are out of view in a turn, so its start and end are estimated."] = footless_s
    if unseen_s:
        total = {boundaries_s[0], boundaries_s[-1]} & set(unseen_s)
        what = "The total time and some phases" if total else "Some phases, but not the total,"
        doubts[f"{what} are estimated, as the person was out of view when they began or ended."] = unseen_s
    if not by_heading:
        doubts["The turns are estimated from the path, as the body was not seen to turn."] = boundaries_s[2:5]
    if of_start:
        doubts[of_start] = boundaries_s[:1]
    if cues.times_s[-1] - boundaries_s[-1] < SETTLED_S:
        text = "The recording ends as the hips reach the seat, so the time may be a little short."
        doubts[text] = boundaries_s[-1:]
    return doubts


def _checked_distance(cues: Cues, distance: Array, up_s: float, down_s: float, turns: bool) -> float:
    """How far the person went, in shanks. Under a camera that follows them, turns and steps must show it."""
    trial, upright = cues.trial, cues.during(up_s, down_s)
    far = signals.moving_mean(distance, 0.5 * trial.rate_hz)[upright]
    far = far[np.isfinite(far)]
    furthest = float(far.max(initial=0))
    steps = sum(up_s < strike.time_s < down_s for strike in trial.strikes)
    stepping = steps >= MIN_STEPS or hidden(trial, "ankle")[upright].mean() > MOSTLY_HIDDEN
    if furthest < MIN_DISTANCE and not (trial.space == "image" and turns and stepping):
        raise NoTest(NO_WALK)
    if trial.space == "lab" and far[-1] > max(0.8 * furthest, MIN_DISTANCE):
        raise NoTest("the person does not come back to the chair")
    return furthest


def _in_order(times_s: list[float]) -> tuple[float, ...]:
    """Movements blend, and a turn gives way to the rise and the descent that it overlaps."""
    for i in (2, 3, 4):
        times_s[i] = max(times_s[i], times_s[i - 1] + SHORTEST_PHASE_S)
    for i in (4, 3, 2):
        times_s[i] = min(times_s[i], times_s[i + 1] - SHORTEST_PHASE_S)
    if any(later <= earlier for earlier, later in pairwise(times_s)):
        raise NoTest("the person's movements do not follow the order of the test")
    return tuple(round(float(time_s), 3) for time_s in times_s)
