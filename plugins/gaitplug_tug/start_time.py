"""Finds when the clock starts, by searching back from seat-off to the first movement towards rising.

The search runs backwards, so it needs no stillness of someone who talks and fidgets while they wait. A video
does not show when "go" was said, so whatever lies before a pause is reported as a doubt, counted or not.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from gaitplug import signals
from gaitplug.trial import Array, Mask
from gaitplug_tug.chair import Excursion, crossing_s
from gaitplug_tug.cues import Cues

LONGEST_RISE_S = 60.0
RECENT_S, MIN_REST_S = 1.0, 0.25
MIN_LEAN, ROCK, LEANT = 0.05, 0.25, 0.3  # the shoulders' shift over the hips, in shanks of about 42 cm
DEEP, OFF_SEAT = 0.75, 0.25  # shares of the rise's own lean and lift
BETWEEN_ROCKS_S = 1.5
# Slow people pause for longer: this share of the time on their feet, and twice that after leaving the seat.
PAUSE_SHARE, PAUSE_LIMITS_S, DOUBTFUL_PAUSES = 0.25, (2.0, 8.0), 4
END_ON, LEAST_SHOWN = 0.37, 0.45  # shares of a lean; scaling up a smaller one would make rocking of noise


class Start(NamedTuple):
    time_s: float
    doubt: str | None = None


def find(cues: Cues, excursion: Excursion, risen: Array, lift_s: float) -> Start:
    """`risen` runs from 0 on the seat to 1 upright."""
    first_s = max(cues.times_s[excursion.waiting_from], lift_s - LONGEST_RISE_S)
    frames, rising = cues.during(first_s, lift_s), cues.during(lift_s, cues.times_s[excursion.upright.start])
    lean, shown = cues.leaning(excursion.before)
    if np.isfinite(lean[frames]).sum() < 3:
        return Start(lift_s, "The shoulders are not seen, so the clock starts late, as the hips rise.")
    gain = 1 / float(np.clip(shown, LEAST_SHOWN, 1))
    whole = gain * signals.bridged(lean)
    deepest = float(whole[frames.stop - 1 : rising.stop].max())
    seated = SeatedPeriod(
        cues.times_s[frames], whole[frames], risen[frames] > OFF_SEAT, deepest, gain * MIN_LEAN
    )
    on_feet_s = np.ptp(cues.times_s[excursion.upright])
    pause_s = float(np.clip(PAUSE_SHARE * on_feet_s, *PAUSE_LIMITS_S))
    start = seated.start(pause_s, just_sat=excursion.waiting_from > 0)
    if start.doubt:
        return start
    earlier_s = seated.start(DOUBTFUL_PAUSES * pause_s, just_sat=True).time_s
    if earlier_s < start.time_s:
        doubt = f"The person moved as if to rise at {earlier_s:.1f} s, and then waited. That is not counted"
        return Start(start.time_s, f'{doubt}; if it came after "go", add {start.time_s - earlier_s:.1f} s.')
    if np.isnan(lean[cues.during(start.time_s - MIN_REST_S, start.time_s + MIN_REST_S)]).mean() > 0.5:
        return Start(start.time_s, "The trunk is out of view as it first moves, so the start is estimated.")
    if shown < END_ON:
        return Start(
            start.time_s, "The first lean hardly shows from this angle, so the clock may start late."
        )
    return start


@dataclass(frozen=True, eq=False)
class SeatedPeriod:
    """The trunk's lean in the frames up to the last seat-off."""

    times_s: Array
    lean: Array
    off_seat: Mask
    deepest: float
    min_lean: float  # as small a lean as shows

    def start(self, pause_s: float, just_sat: bool) -> Start:
        """Rocking, leaning forwards and failed tries count, unless a longer pause follows them."""
        length = 2 * round(RECENT_S / (self.times_s[1] - self.times_s[0]) / 2) + 1
        gained = self.lean - ndimage.percentile_filter(
            self.lean, 30, length, mode="nearest", origin=length // 2
        )

        def onset_s(frame: int) -> float:
            return crossing_s(self.times_s[frame::-1], gained[frame::-1], self.min_lean)

        start_s = last_s = onset_s(len(gained) - 1)
        rested_s, paused = self.times_s[0] + MIN_REST_S, False
        unseen = "The person is not seen at rest before rising, so the time may be short."
        if start_s < rested_s:
            return Start(start_s, unseen)
        while (effort := self._effort_before(start_s, pause_s)) is not None:
            if (earlier_s := onset_s(effort[0])) < rested_s:  # they were sitting down, or the film began late
                if not just_sat:
                    return Start(start_s, unseen)
                break
            start_s, paused = earlier_s, paused or effort[1]
        if paused or last_s - start_s > pause_s / 2:
            doubt = (
                f"The clock starts at {start_s:.1f} s, as the person first leans forwards or tries to rise"
            )
            return Start(start_s, f'{doubt}. If "go" came later, take off up to {last_s - start_s:.1f} s.')
        return Start(start_s)

    def _effort_before(self, start_s: float, pause_s: float) -> tuple[int, bool] | None:
        """A frame of an earlier movement towards rising, and whether it is more than rocking."""
        times_s = self.times_s[self.times_s < start_s]
        level = np.interp(start_s, self.times_s, self.lean) - self.min_lean
        lean, ago_s = self.lean[: len(times_s)] - level, start_s - times_s
        for first, stop in signals.runs(self.off_seat[: len(times_s)])[::-1]:
            # Stretching the legs out lowers the knees too, but without a lean.
            around = signals.between(times_s, times_s[first] - RECENT_S, times_s[stop - 1])
            if ago_s[stop - 1] < 2 * pause_s and lean[around].max() + level > self.deepest - LEANT:
                return first, True
        for first, stop in signals.runs(lean > ROCK)[-1:]:
            deep = lean[first:stop].max() > DEEP * (self.deepest - level)
            brief = times_s[stop - 1] - times_s[first] < pause_s + RECENT_S  # or they sat back to get ready
            if brief and ago_s[stop - 1] < max(BETWEEN_ROCKS_S, pause_s if deep else pause_s / 2):
                return first, bool(ago_s[stop - 1] > BETWEEN_ROCKS_S)
        further_back = np.flatnonzero((lean < -LEANT) & (ago_s < pause_s + RECENT_S))
        return (int(further_back[-1]), True) if len(further_back) else None
