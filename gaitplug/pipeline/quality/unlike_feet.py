"""Withholds the steps where the two feet were timed by different markers, which fakes a limp."""

from gaitplug import body, signals
from gaitplug.landmarks import SIDES, opposite
from gaitplug.notes import NoteType
from gaitplug.trial import Trial

OF_STEPS = (
    "step_length_m",
    "step_time_s",
    "stance_pct",
    "swing_pct",
    "single_support_pct",
    "double_support_pct",
)
MIN_SEEN_SHARE = 0.5  # of the frames that show it on the other foot
UNLIKE_FEET = NoteType(
    "unlike_feet",
    "withheld",
    "Step lengths and times, stance, swing and support are withheld: the {side} {part} has no usable marker "
    "like the other foot's, so the feet cannot be timed alike. Label that marker or the events.",
)


def noting_unlike_feet(trial: Trial) -> Trial:
    if trial.space != "lab" or not any(event.origin == "markers" for event in trial.events):
        return trial
    for part in ("heel", "forefoot"):
        seen = {side: signals.seen(body.part(trial, side, part)).sum() for side in SIDES}
        for side in SIDES:
            if seen[side] < MIN_SEEN_SHARE * seen[opposite(side)]:
                return trial.with_notes(UNLIKE_FEET(*OF_STEPS, side=side, part=part))
    return trial
