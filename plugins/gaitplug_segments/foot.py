"""The foot's long axis, level with the sole, fixed in the markers that follow the foot.

With wands those are Plug-in Gait's, the ankle and the toe, and the fixing is its two static offsets. Other
sets use the heel and the forefoot. Departures: without a static, the moments of the walk at which the foot is
flattest serve as one. And no file says whether its lab took a standing sole from the markers or from the
floor, so unless the user does, it is taken half way, which halves the largest disagreement.
"""

from dataclasses import dataclass

import numpy as np

from gaitplug import body, signals
from gaitplug.markers import labels
from gaitplug.notes import NoteType, zero_of
from gaitplug.trial import Array, Mask, Trial
from gaitplug_segments import clusters, sole
from gaitplug_segments.bones import Bone
from gaitplug_segments.geometry import UP, X, Y, Z, axes, local, typical
from gaitplug_segments.leg import Leg, Points, has
from gaitplug_segments.sole import Placement, Slopes, Sole

FLAT_SHARE_OF_SINGLE_SUPPORT = 0.5
LOWEST_SHARE = 0.15  # of a walk; a foot is flat for about twice that
# The slopes here and in FOREFEET span those of the public recordings' flat feet.
CAST_MT2 = Slopes(-7.2, -1.5)  # Schreiber and Moissenet (2019)
BETWEEN_HEELS_DEG, BETWEEN_ANKLES_DEG = 3.5, 9.0
MARKERLESS_ERROR_DEG = 6.0

ZERO_UNKNOWN = NoteType(
    "ankle_zero_unknown",
    "withheld",
    "The {side} ankle's curve is withheld, and only its range is given: the markers do not show that foot "
    "flat on the floor, so its zero is not known. Add a static trial with flat feet, or give "
    "--foot-flat yes if the feet were flat {when}, or no if heel and toe markers are level with the sole.",
)


@dataclass(frozen=True)
class Forefoot:
    weights: dict[str, float]
    from_heel: Slopes  # down to it, in a flat foot
    from_ankle: Slopes
    outside: float = 0.0  # of the foot's midline, per length of foot

    def of(self, points: Points) -> Array:
        return np.asarray(np.sum([weight * points[name] for name, weight in self.weights.items()], axis=0))


MT2 = Forefoot({"mt2": 1}, Slopes(-7.5, 5), Slopes(2, 23))
FOREFEET = (  # best first
    MT2,
    Forefoot({"mt1": 0.5, "mt5": 0.5}, Slopes(-3, 9.5), Slopes(11, 32)),
    Forefoot({"toe": 0.7, "small_toe": 0.3}, Slopes(-5, 8), Slopes(7, 26)),
    Forefoot({"toe": 1}, Slopes(-5, 8), Slopes(7, 22), outside=-0.1),
    Forefoot({"mt5": 1}, Slopes(-3, 13), Slopes(13, 34), outside=0.3),
    Forefoot({"mt1": 1}, Slopes(-4, 7), Slopes(9, 30), outside=-0.2),
)


@dataclass(frozen=True)
class Posture:
    """The frames that set the foot's zero."""

    is_standing: bool
    tracked: Array  # the axes that track the foot
    along: Array  # from the rear of the foot to its front
    slopes_deg: Array
    has_heel: bool

    @property
    def slope_deg(self) -> float:
        return signals.median(self.slopes_deg)

    @property
    def when(self) -> str:
        return "in the static" if self.is_standing else "in mid-stance"


@dataclass(frozen=True)
class Foot:
    moving: Array  # the axes that track it
    posture: Posture
    placement: Placement
    shows_heading: bool
    shows_roll: bool


def flattest(leg: Leg) -> Mask:
    """The frames of single support in which the heel is least raised.

    Unlike the foot's height, that depends neither on where the floor lies nor on how long the person halts.
    """
    rear, forefoot = leg.walk[_rear(leg.walk)], _forefoot(leg)
    raised_m = (rear - (forefoot.of(leg.walk) if forefoot else 0))[:, Z]
    among, share = leg.single_support & np.isfinite(raised_m), FLAT_SHARE_OF_SINGLE_SUPPORT
    if not among.any():  # a static, or only one foot in view
        raised_m = (rear + (forefoot.of(leg.walk) if forefoot else 0))[:, Z]
        among, share = np.isfinite(raised_m), LOWEST_SHARE
    return np.asarray(among & (raised_m <= signals.quantile(raised_m[among], share)))


def track(leg: Leg, shank: Bone, trial: Trial) -> Foot | None:
    clusters.rebuild(leg, "foot")
    if not (forefoot := _forefoot(leg)):
        leg.note("left_out", "With no marker on the forefoot, there are no ankle or foot angles.")
        return None
    rear = "ankle" if shank.method == "wand" else _rear(leg.walk)
    across = ("mt1", "mt5") if rear == "heel" and has(leg.walk, "mt1", "mt5") else ()
    torsion_rad = np.radians(leg.measures.get("tibial_torsion_deg", 0.0))

    def tracked(points: Points, shank_axes: Array | None) -> Array | None:
        if not has(points, rear, *forefoot.weights, *across):
            return None
        if across:
            return axes(X, forefoot.of(points) - points[rear], Y, points["mt5"] - points["mt1"])
        knee_axis = np.array([-np.sin(torsion_rad), np.cos(torsion_rad), 0])
        return (
            None
            if shank_axes is None
            else axes(X, forefoot.of(points) - points[rear], Y, shank_axes @ knee_axis)
        )

    moving, standing = tracked(leg.walk, shank.axes), tracked(leg.static, shank.standing)
    assert moving is not None
    walking = _posture(leg, forefoot, moving, flattest(leg))
    posture = walking if standing is None else _posture(leg, forefoot, standing)
    placement = _placement(
        trial, forefoot, posture.has_heel, shank.method == "wand" and "heel" in leg.static | leg.walk
    )
    is_open = leg.foot_flat is None and walking.has_heel == posture.has_heel
    if is_open and sole.walk_is_flatter(placement, posture.slope_deg, walking.slope_deg):
        leg.note("inferred", f"The {leg.side} heel is raised in the static, so the walk sets its zero.")
        posture = walking
    return Foot(moving, posture, placement, not forefoot.outside, bool(across))


def locate(leg: Leg, shank: Bone, foot: Foot, other: Foot | None) -> Array | None:
    """The foot's axes."""
    up, inward = (
        np.radians(leg.measures.get(f"static_{n}_deg", 0.0)) for n in ("plantarflexion", "rotation_offset")
    )
    if (up or inward) and not foot.posture.is_standing and shank.method == "wand" and _forefoot(leg) is MT2:
        leg.note("inferred", "The feet's static offsets are those stored in the file.")
        along = np.array([[np.cos(up) * np.cos(inward), -np.sin(inward), np.sin(up) * np.cos(inward)]])
        return np.asarray(foot.moving @ axes(X, along, Z, UP)[0])
    is_seen = np.isfinite(foot.posture.slope_deg)
    if not is_seen or np.isnan(offset := _offset(leg, foot.posture, _sole(leg, foot, other))).any():
        leg.note("left_out", f"The {leg.side} foot is not seen on the floor, so its ankle has no angles.")
        return None
    return np.asarray(foot.moving @ offset)


def _forefoot(leg: Leg) -> Forefoot | None:
    return next((forefoot for forefoot in FOREFEET if has(leg.walk, *forefoot.weights)), None)


def _rear(points: Points) -> str:
    return "heel" if "heel" in points else "ankle"


def _heel(leg: Leg, points: Points, frames: Mask | slice) -> Array | None:
    """Its marker, or the middle of several around it, such as `L_HEEL_LAT`."""
    if "heel" in points:
        return points["heel"][frames]
    spellings = {name: labels.spelling(name[1:]) for name in points if name.startswith(":")}
    around = [points[name] for name, (side, stem) in spellings.items() if side == leg.side and "heel" in stem]
    middle = np.mean(around, axis=0)[frames] if around else None
    return middle if middle is not None and signals.seen(middle).any() else None


def _posture(leg: Leg, forefoot: Forefoot, tracked: Array, frames: Mask | None = None) -> Posture:
    """In these frames of the walk, or else in the static."""
    points, chosen = (leg.static, slice(None)) if frames is None else (leg.walk, frames)
    front, rear, heel = forefoot.of(points)[chosen], points[_rear(points)][chosen], _heel(leg, points, chosen)
    along, line = front - rear, front - (rear if heel is None else heel)
    along -= forefoot.outside * np.cross(UP, along)
    slopes_deg = -np.degrees(np.arcsin(signals.unit(line)[:, Z]))
    return Posture(frames is None, tracked[chosen], along, slopes_deg, heel is not None)


def _placement(trial: Trial, forefoot: Forefoot, has_heel: bool, has_wands: bool) -> Placement:
    flat = forefoot.from_heel if has_heel else forefoot.from_ankle
    between_deg = BETWEEN_HEELS_DEG if has_heel else BETWEEN_ANKLES_DEG
    if body.is_markerless(trial):
        wider = Slopes(flat.low_deg - MARKERLESS_ERROR_DEG, flat.high_deg + MARKERLESS_ERROR_DEG)
        return Placement(wider, between_deg + MARKERLESS_ERROR_DEG)
    if not has_heel or forefoot is not MT2:
        return Placement(flat, between_deg)
    if has_wands:
        return Placement(Slopes(-sole.LEVEL_DEG, sole.LEVEL_DEG), between_deg, is_level=True)
    return Placement(flat, between_deg, CAST_MT2 if trial.details.marker_set == "CAST" else None)


def _sole(leg: Leg, foot: Foot, other: Foot | None) -> Sole:
    posture = foot.posture
    if leg.foot_flat is None:
        is_alike = other and other.placement == foot.placement and np.isfinite(other.posture.slope_deg)
        other_deg = other.posture.slope_deg if other and is_alike else None
        found = sole.judge(foot.placement, posture.slope_deg, other_deg, posture.is_standing)
    else:
        found = sole.FLAT if leg.foot_flat else sole.ALONG_LINE if posture.has_heel else None
    if found is None:
        touches = zero_of(f"{leg.side}_ankle_dorsiflexion")
        leg.notes.append(ZERO_UNKNOWN(touches, side=leg.side, when=posture.when))
        return sole.FLAT  # any zero gives the range
    if leg.foot_flat is None:
        leg.note("inferred", _told(leg, foot, found))
    return found


def _told(leg: Leg, foot: Foot, found: Sole) -> str:
    when = foot.posture.when
    if found == sole.FLAT:
        return f"The {leg.side} foot's markers show it flat {when}, which sets the ankle's zero."
    if found == sole.HALF_WAY:
        return f"The ankle's zero is half way between the foot's markers and the floor {when}."
    if foot.placement.is_level:
        return "The ankle's zero follows the line from the heel marker to the toe marker."
    return f"The {leg.side} foot is not flat {when}, so its zero is from how the markers sit on a flat foot."


def _offset(leg: Leg, posture: Posture, found: Sole) -> Array:
    """The foot's axes within those that track it."""
    along = posture.along.copy()
    tipped_rad = found.share * np.radians(posture.slopes_deg - found.flat_deg) if found.share else 0.0
    raised_m = (1 - found.share) * leg.measures.get("sole_delta_m", 0.0)
    along[:, Z] = -np.hypot(along[:, X], along[:, Y]) * np.tan(tipped_rad) - raised_m
    forward, up = (typical(local(posture.tracked, vector))[None] for vector in (along, UP))
    return np.asarray(axes(X, forward, Z, up)[0])
