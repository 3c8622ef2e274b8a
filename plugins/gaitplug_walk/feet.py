"""Which parts of the feet can be measured between. A heel against an ankle would fake a limp."""

from gaitplug import body, signals
from gaitplug.landmarks import SIDES
from gaitplug.trial import Trial

PARTS = ("heel", "ankle", "forefoot")
MIN_SEEN_SHARE = 0.6  # of the frames that show the foot


def rear_part(trial: Trial) -> str | None:
    return next((part for part in PARTS if both_show(trial, part)), None)


def is_stand_in(trial: Trial, part: str | None) -> bool:
    """Whether either foot has a marker further back, which is too often missing to be used."""
    marked = (one for one in PARTS if any(signals.seen(body.part(trial, s, one)).any() for s in SIDES))
    return part != next(marked, None)


def both_show(trial: Trial, part: str) -> bool:
    return all(
        signals.seen(body.part(trial, side, part)).sum()
        >= MIN_SEEN_SHARE * signals.seen(body.foot(trial, side)).sum()
        for side in SIDES
    )
