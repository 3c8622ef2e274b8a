"""What exporters share."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaitplug.pipeline.preprocessing import MAX_FRAMES
from gaitplug.system import files
from gaitplug.trial import Array, Trial


@dataclass(frozen=True, eq=False)
class Frames:
    rate_hz: float
    numbers: NDArray[np.int64]  # of each of the trial's frames; frame 0 is at 0 s
    jitter: float  # the farthest that a frame lies from its place, in frames


def lacks_3d(trial: Trial) -> str | None:
    """For an exporter's `lacks`: the reason if the trial has no 3D points, and None if it has."""
    if trial.space != "lab":
        return "needs 3D points, and these are 2D"
    return None if trial.points else "needs 3D points, and there are none"


def labelled_points(trial: Trial) -> dict[str, Array]:
    """The points under the labels that they came with."""
    labels = distinct(trial.labels.get(name, name) for name in trial.points)
    return dict(zip(labels, trial.points.values(), strict=True))


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after each repeat. Case does not count, as on Windows and macOS."""
    taken: dict[str, str] = {}
    for name in names:
        unique = files.unused(name, lambda other: other.casefold() in taken, "{}_{}")
        taken[unique.casefold()] = unique
    return list(taken.values())


def number_frames(trial: Trial) -> Frames:
    """A frame number for each of a trial's times, at the one rate that fits them."""
    times_s = trial.times_s
    if len(times_s) == 1:
        return Frames(100.0, np.rint(100 * times_s).astype(np.int64), 0.0)
    steps_s = np.diff(times_s)
    usual_s = steps_s[steps_s < 1.5 / trial.rate_hz].mean()
    if np.abs(times_s).max() / usual_s > MAX_FRAMES:
        raise trial.refusal(f"has times past frame {MAX_FRAMES:,}", "Check its times.")
    counts = np.append(0, np.maximum(np.rint(steps_s / usual_s), 1).cumsum())
    rate_hz = counts[-1] / trial.duration_s
    if (whole_hz := round(rate_hz)) and abs(counts[-1] / whole_hz - trial.duration_s) <= 1e-3:
        rate_hz = whole_hz
    jitter = np.abs((times_s - times_s[0]) * rate_hz - counts).max()
    return Frames(float(rate_hz), (counts + np.rint(times_s[0] * rate_hz)).astype(np.int64), float(jitter))
