"""Where and when the synthetic walker's feet meet the floor."""

from dataclasses import dataclass

import numpy as np
from scipy.integrate import cumulative_trapezoid

from gaitplug.landmarks import SIDES, Side
from gaitplug.trial import Array, Event, Mask

SPARE_STEPS = 4  # planned beyond each end, so that the recording starts and ends in full stride
MARGIN = 0.15  # of a stride, recorded before the first strike and after the last
TURN_M = 1.2  # along the path


@dataclass(frozen=True)
class Limp:
    """How one side of the synthetic walker limps."""

    side: Side = "right"  # the side that limps
    step_pct: float = 0.0  # its step is this much shorter than the mean step, and the other's longer
    stance_pct: float = 0.0  # its stance is shorter than the other side's by this much of the stride
    knee_deg: float = 0.0  # of flexion in swing, as far as the foot still clears the floor
    hip_deg: float = 0.0  # of range, roughly; the pelvis rocks instead, which adds to the other hip's range


@dataclass(frozen=True)
class Footsteps:
    """One row per footprint, the left foot's being the even ones."""

    strike_s: Array
    off_s: Array
    along_m: Array  # the heel's distance along the path
    steady: Mask  # the step onto it is straight and of full length
    stride_s: float
    end_s: float
    turn_at_m: float | None

    def path(self, along_m: Array) -> tuple[Array, Array]:
        """The place on the floor and the heading at these distances."""
        if self.turn_at_m is None:
            return np.outer(along_m, [1, 0, 0]), np.zeros_like(along_m)
        grid_m = np.arange(along_m.min() // 1 - 2 * TURN_M, along_m.max() + 1, 0.002)
        heading = np.pi * ease((grid_m - self.turn_at_m) / TURN_M + 0.5)
        place = grid_m[0] + cumulative_trapezoid(np.exp(1j * heading), grid_m, initial=0)
        x, y, heading = (np.interp(along_m, grid_m, values) for values in (place.real, place.imag, heading))
        return np.stack([x, y, 0 * x], axis=1), heading

    def events(self) -> tuple[Event, ...]:
        strikes = [Event(float(t), SIDES[i % 2], "foot_strike") for i, t in enumerate(self.strike_s)]
        offs = [Event(float(t), SIDES[i % 2], "foot_off") for i, t in enumerate(self.off_s)]
        return tuple(event for event in strikes + offs if 0 <= event.time_s <= self.end_s)


def ease(fraction: Array) -> Array:
    """From rest at 0 to rest at 1."""
    fraction = np.clip(fraction, 0, 1)
    return np.asarray(fraction**2 * (3 - 2 * fraction))


def plan(
    strides: int,
    stride_s: float,
    stride_m: float,
    stance_pct: float,
    limp: Limp,
    variation: float,
    standing_s: tuple[float, float],
    turn: bool,
    rng: np.random.Generator,
) -> Footsteps:
    """Footsteps that give each side this many whole strides."""
    index = np.arange(2 * strides + 2 + 2 * SPARE_STEPS)
    first, last = SPARE_STEPS, index[-1] - SPARE_STEPS
    limping = np.where(index % 2 == SIDES.index(limp.side), 1, -1)
    jitter = 1 + variation * np.sqrt(2) * rng.standard_normal((2, len(index))).clip(-2.5, 2.5)
    step_s = stride_s * (0.5 + limping * limp.stance_pct / 200) * jitter[0]
    size = np.ones(len(index))
    middle = len(index) // 2
    if turn:
        size = np.interp(np.abs(index - middle), [1, 4], [0.5, 1])
    before_s, after_s = standing_s
    if before_s:
        size[:first], size[first] = 0, 0.75
    if after_s:
        size[last:], size[last - 1] = 0, 0.75
    strike_s = np.cumsum(step_s)
    along_m = np.cumsum(stride_m / 2 * (1 - limping * limp.step_pct / 100) * jitter[1] * size)
    off_s = np.append(strike_s[1:], np.inf) + (stance_pct / 100 - 0.5) * stride_s
    start_s = (
        off_s[first - 2] - 0.4 * stride_s - before_s if before_s else strike_s[first] - MARGIN * stride_s
    )
    end_s = strike_s[last] + (0.4 * stride_s + after_s if after_s else MARGIN * stride_s)
    if before_s:  # the spare steps are taken on the spot, before the recording
        shift_s = before_s + 2 * stride_s
        strike_s[:first] -= shift_s
        off_s[: first - 2] -= shift_s
    if after_s:
        shift_s = after_s + 2 * stride_s
        strike_s[last + 1 :] += shift_s
        off_s[last - 1 :] += shift_s
    along_m -= along_m[first - 1]
    turn_at_m = float(along_m[middle - 1 : middle + 1].mean()) if turn else None
    steady = (size == 1) & (index >= first) & (index <= last)
    return Footsteps(
        strike_s - start_s, off_s - start_s, along_m, steady, stride_s, end_s - start_s, turn_at_m
    )
