"""How far the sole is tipped when the foot is flattest, from the slope of the line between its markers.

A patient's foot may never be flat, so a foot counts as flat only if that slope is one that flat feet show
with these markers, and agrees with the other foot's. One person's markers sit much alike on both feet, and
differ far more between labs. How still the foot rests tells nothing: patients' raised heels rest as well.
"""

from dataclasses import dataclass
from typing import NamedTuple

LEVEL_DEG = 4.5  # markers that were placed level slope less than this on a flat foot
MAX_TOES_UP_DEG = 8.0  # beyond this, a heel marker that sits too low is as likely as a calcaneus foot
MAX_HIDDEN_DEG = 1.0  # of an equinus, by going towards the floor as labs that assume a flat foot do
CLEARLY_NEARER_DEG = 2.0


class Slopes(NamedTuple):
    """A range of slopes, down towards the forefoot."""

    low_deg: float
    high_deg: float

    @property
    def usual_deg(self) -> float:
        return (self.low_deg + self.high_deg) / 2

    def hold(self, slope_deg: float) -> bool:
        return self.low_deg <= slope_deg <= self.high_deg


@dataclass(frozen=True)
class Placement:
    """What is known of the line on flat feet."""

    any_lab: Slopes
    between_feet_deg: float  # the most that one person's differ
    protocol: Slopes | None = None  # narrower, where the marker set prescribes the places
    is_level: bool = False  # the protocol is to place the markers level with the sole


class Sole(NamedTuple):
    """It is tipped by `share` of what the line slopes beyond `flat_deg`."""

    share: float
    flat_deg: float = 0.0


FLAT, HALF_WAY, ALONG_LINE = Sole(0.0), Sole(0.5), Sole(1.0)


def walk_is_flatter(placement: Placement, standing_deg: float, walking_deg: float) -> bool:
    """Whether a heel that is raised in the static comes down in the walk."""
    usual_deg = (placement.protocol or placement.any_lab).usual_deg
    is_nearer = abs(walking_deg - usual_deg) < abs(standing_deg - usual_deg)
    return is_nearer and standing_deg - walking_deg > placement.between_feet_deg


def judge(placement: Placement, own_deg: float, other_deg: float | None, is_standing: bool) -> Sole | None:
    """None if nothing tells a tipped foot from a marker that was placed high or low."""
    if placement.is_level:
        if own_deg < -MAX_TOES_UP_DEG:
            return None
        if is_standing and abs(own_deg) <= LEVEL_DEG:
            return HALF_WAY
        return Sole(1.0, max(-MAX_HIDDEN_DEG, min(own_deg / 2, MAX_HIDDEN_DEG)))
    # People are asked to stand flat, so in a static another lab's habit is likelier than a slight equinus.
    flat = placement.any_lab if is_standing else placement.protocol or placement.any_lab
    feet_deg = (own_deg, own_deg if other_deg is None else other_deg)
    if max(feet_deg) - min(feet_deg) <= placement.between_feet_deg:
        if flat.hold(sum(feet_deg) / 2):
            return FLAT
    elif (flat_deg := _flat_one(placement, flat, *sorted(feet_deg))) is not None:
        if flat_deg == own_deg:
            return FLAT
        # Without a protocol, the other foot's markers are over 2 degrees off in one person in three.
        return Sole(1.0, flat_deg) if placement.protocol else None
    if placement.protocol and not placement.any_lab.hold(own_deg):
        return Sole(1.0, placement.protocol.usual_deg)
    return None


def _flat_one(placement: Placement, flat: Slopes, lower_deg: float, upper_deg: float) -> float | None:
    """Of two feet that disagree. Heels are raised far more often than toes."""
    if not (flat.hold(lower_deg) and flat.hold(upper_deg)):
        return next(filter(flat.hold, (lower_deg, upper_deg)), None)
    usual_deg = (placement.protocol or flat).usual_deg
    is_clear = abs(upper_deg - usual_deg) - abs(lower_deg - usual_deg) > CLEARLY_NEARER_DEG
    return lower_deg if is_clear else None
