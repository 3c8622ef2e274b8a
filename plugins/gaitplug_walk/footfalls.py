"""Places each strike on the floor: the heel at that moment, plus the ground that has passed beneath."""

from collections.abc import Iterator

import numpy as np

from gaitplug import body, signals, view
from gaitplug.analysis import Footfall
from gaitplug.context import Context
from gaitplug.errors import OptionError
from gaitplug.landmarks import SIDES, Side
from gaitplug.options import Option
from gaitplug.pipeline import FOOT_FLAT
from gaitplug.providers import FootfallLocator
from gaitplug.trial import Array, Event, Trial

TREADMILL = Option("treadmill", bool, "The walk is on a treadmill; by default that is inferred.")
OVERGROUND = Option("overground", bool, "The floor and the camera stand still; by default that is inferred.")
USUAL_STANCE_SHARE = 0.6
MIN_BELT_MPS = 0.08
MAX_CREEP_SHARE = 0.07  # of the walking speed; ground that moves faster is a belt or a panning camera
# Thigh, shank and trunk over body height (Drillis and Contini, in Winter's Biomechanics, figure 4.1).
LEG_AND_TRUNK_SHARE, LEG_SHARE = 0.779, 0.491
EYE_SHARE = 0.915  # 0.936 from the floor, less the heel keypoint's own height
UPRIGHT_QUANTILE = 0.85


class InLab(FootfallLocator):
    name = "lab"
    summary = "heel markers in 3D, with a treadmill's belt unrolled"
    rank = 10
    spaces = ("lab",)
    options = (TREADMILL, OVERGROUND)

    def lacks(self, trial: Trial, context: Context) -> str | None:
        if trial.space != "lab" or not trial.points:
            return "needs 3D markers"
        if trial.details.follows_pelvis:
            return "needs an origin that stays on the floor"
        return (
            None
            if all(signals.seen(body.foot(trial, s)).any() for s in SIDES)
            else "needs markers on both feet"
        )

    def locate(self, trial: Trial, context: Context) -> tuple[Trial, list[Footfall]]:
        ground_mps = _ground_velocity(trial)[:, :2]
        belt_mps = signals.median(signals.length(ground_mps))
        travel_mps = signals.length(
            signals.moving_mean(signals.velocity(_feet(trial), trial.times_s), 2 * trial.rate_hz)[:, :2]
        )
        passed_m = np.zeros_like(ground_mps)
        if _ground_moves(context, belt_mps > max(MIN_BELT_MPS, signals.median(travel_mps))):
            passed_m = np.cumsum(ground_mps, axis=0) / trial.rate_hz
            trial = trial.with_details(belt_speed_mps=belt_mps)
            trial = trial.noting(
                "inferred", f"A treadmill: the feet show a belt speed of {belt_mps:.2f} m/s."
            )
        heels_m = {side: heel[:, :2] - passed_m for side, heel in _heels(trial).items()}
        forward = body.forward(trial)[:, :2]
        footfalls = [
            Footfall(
                e.side,
                e.time_s,
                _at_strike(heels_m[e.side], trial, e),
                signals.unit(_at_strike(forward, trial, e)),
            )
            for e in _strikes(trial)
        ]
        return trial, [
            footfall for footfall in footfalls if np.isfinite([footfall.position_m, footfall.forward]).all()
        ]


class FromHeight(FootfallLocator):
    name = "height"
    summary = "heels in a side view, scaled by the person's height"
    rank = 30
    spaces = ("image",)
    options = (TREADMILL, OVERGROUND)

    def lacks(self, trial: Trial, context: Context) -> str | None:
        if trial.space != "image" or not trial.points:
            return "needs 2D keypoints"
        if not view.from_side(trial).any():
            return "needs a side view"
        return None if trial.unit == "m" or trial.subject.height_m else "needs --height"

    def locate(self, trial: Trial, context: Context) -> tuple[Trial, list[Footfall]]:
        """Adds up steps, each scaled where it was taken, as the distance from the camera changes."""
        passed = np.cumsum(_ground_velocity(trial)[:, 0]) / trial.rate_hz
        # A small drift is the keypoints' own creep over a foot that rolls, not a moving camera.
        ground, feet = (signals.velocity(x, trial.times_s) for x in (passed, _feet(trial)[:, 0]))
        walking = signals.median(np.abs(signals.moving_mean(feet - ground, trial.rate_hz)))
        drift = abs(signals.median(ground * body.forward(trial)[:, 0]))
        if not _ground_moves(context, drift > MAX_CREEP_SHARE * walking):
            passed = np.zeros_like(passed)
        heels = {side: heel[:, 0] - passed for side, heel in _heels(trial).items()}
        metres = _metres_per_unit(trial) / np.cos(np.radians(_steady_off_side_deg(trial)))
        heading, from_side = body.forward(trial)[:, 0], view.from_side(trial).astype(float)
        footfalls: list[Footfall] = []
        before = None
        for strike in _strikes(trial):
            x, scale, sign, usable = (
                float(_at_strike(v, trial, strike)) for v in (heels[strike.side], metres, heading, from_side)
            )
            if np.isfinite(x + scale + sign) and usable == 1:
                along_m = (
                    footfalls[-1].position_m[0] + (x - before[0]) * (scale + before[1]) / 2 if before else 0.0
                )
                forward = np.array([np.sign(sign), 0.0])
                footfalls.append(
                    Footfall(strike.side, strike.time_s, np.array([along_m, 0.0]), forward, False)
                )
                before = x, scale
        if trial.unit == "px":
            trial = trial.noting(
                "inferred",
                f"Lengths are scaled from a height of {trial.subject.height_m:.2f} m, so they are rough.",
            )
        return trial, footfalls


def _ground_moves(context: Context, seems_to: bool) -> bool:
    if context[TREADMILL] and context[OVERGROUND]:
        raise OptionError("Give --treadmill or --overground, not both.")
    return bool(context[TREADMILL]) or (seems_to and not context[OVERGROUND])


def _strikes(trial: Trial) -> Iterator[Event]:
    return (event for event in trial.events if event.kind == "foot_strike")


def _at_strike(values: Array, trial: Trial, strike: Event) -> Array:
    first_s, last_s = trial.times_s[[0, -1]]
    beyond_s = max(first_s - strike.time_s, strike.time_s - last_s)
    within = beyond_s <= 0 or beyond_s < 1 / trial.rate_hz  # finding the rate takes a pass over all frames
    return signals.at(
        values, trial.times_s, float(np.clip(strike.time_s, first_s, last_s)) if within else np.inf
    )


def _feet(trial: Trial) -> Array:
    return (body.foot(trial, "left") + body.foot(trial, "right")) / 2


def _heels(trial: Trial) -> dict[Side, Array]:
    """The same part of both feet, since a heel on one side and an ankle on the other would fake a limp."""
    for part in ("heel", "ankle", "forefoot"):
        ends = {side: body.part(trial, side, part) for side in SIDES}
        if all(signals.seen(ends[s]).sum() >= 0.6 * signals.seen(body.foot(trial, s)).sum() for s in SIDES):
            return ends
    return {side: body.foot(trial, side) for side in SIDES}


def _ground_velocity(trial: Trial) -> Array:
    """Per frame, from the forefoot while it lies flat; 0 without a stance to read it from."""
    samples = np.full_like(body.foot(trial, "left"), np.nan)
    for side in SIDES:
        forefoot = body.part(trial, side, "forefoot")
        velocity = signals.velocity(
            forefoot if signals.seen(forefoot).any() else body.foot(trial, side), trial.times_s
        )
        strikes_s = trial.event_times_s(side, "foot_strike")
        stance_s = USUAL_STANCE_SHARE * signals.median(np.diff(strikes_s))
        for strike_s in strikes_s if np.isfinite(stance_s) else ():
            flat = signals.between(trial.times_s, *(strike_s + share * stance_s for share in FOOT_FLAT))
            if flat.stop > flat.start:
                samples[flat] = np.median(velocity[flat], axis=0)
    return np.nan_to_num(signals.bridged(samples))


def _metres_per_unit(trial: Trial) -> Array:
    if trial.unit == "m" or trial.subject.height_m is None:
        return np.ones(len(trial.times_s))
    leg = body.leg_length(trial)
    trunk_in_legs = signals.median(signals.length(body.neck(trial) - body.pelvis(trial)) / leg)
    height_in_legs = (
        (1 + trunk_in_legs) / LEG_AND_TRUNK_SHARE if np.isfinite(trunk_in_legs) else 1 / LEG_SHARE
    )
    # Networks draw the trunk and legs a few percent short. The eyes show that, unless the person stoops.
    eyes = [trial.points[name][:, 1] for side in SIDES if (name := f"{side}_eye") in trial.points]
    if eyes:
        lowest = np.fmax(*(body.part(trial, side, "heel")[:, 1] for side in SIDES))
        eye_in_legs = ((lowest - signals.mean_of_seen(*eyes)) / leg)[view.from_side(trial)]
        if (eye_in_legs := eye_in_legs[np.isfinite(eye_in_legs)]).size:
            upright = np.quantile(eye_in_legs, UPRIGHT_QUANTILE) / EYE_SHARE
            height_in_legs = np.clip(upright, height_in_legs, 1.1 * height_in_legs)
    return trial.subject.height_m / (height_in_legs * leg)


def _steady_off_side_deg(trial: Trial) -> float:
    return signals.median(view.off_side_deg(trial)[view.from_side(trial)])
