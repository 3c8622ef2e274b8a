"""Pose2Sim and Sports2D write one file for each person. This chooses among them."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from gaitplug import InputError, Trial, signals
from gaitplug.context import Context
from gaitplug.formats.opensim import read_keypoints
from gaitplug.options import FPS, PERSON

LAG_S = 0.25
MIN_SWING = 0.15  # leg lengths in that time; less is jitter or a shift of weight
RIVAL_SHARE = 0.6


@dataclasses.dataclass(frozen=True)
class Choice:
    number: int
    files: Sequence[Path]
    asked: bool = False
    close: bool = False

    def noted_in(self, trial: Trial) -> Trial:
        people = [file.stem for file in self.files]
        trial = trial.with_details(person=self.number, people=people)
        if len(people) == 1:
            return trial
        text = f"Of {len(people)} people, person {self.number} ({people[self.number]}) was read"
        if self.close:
            return trial.noting("warning", f"{text}, but another moves about as much. Choose with --person.")
        return trial.noting("inferred", f"{text}, {'as asked' if self.asked else 'whose legs swing most'}.")


def choose(files: Sequence[Path], context: Context) -> Choice:
    number = context[PERSON]
    if number is not None and number >= len(files):
        listed = ", ".join(f"{i} ({file.name})" for i, file in enumerate(files))
        raise InputError(files[0].parent, f"has no person {number}", f"Choose --person from {listed}.")
    if number is not None or len(files) == 1:
        return Choice(number or 0, files, asked=True)
    scores = [_stepping(file) for file in files]
    second, first = sorted(scores)[-2:]
    return Choice(scores.index(first), files, close=second >= RIVAL_SHARE * first)


def alone(context: Context) -> Context:
    """For reading the one person's file."""
    return context.without(PERSON)


def retimed(trial: Trial, context: Context) -> Trial:
    """Both programs believe a slowed video's rate, and Pose2Sim assumes one when it has only pictures."""
    fps = context[FPS]
    if not fps or not abs((scale := trial.rate_hz / fps) - 1) > 1e-3:
        return trial
    doubts = (dataclasses.replace(s, start_s=s.start_s * scale, end_s=s.end_s * scale) for s in trial.doubts)
    text = f"The file's {trial.rate_hz:.4g} frames a second were taken as {fps:.4g}, as asked."
    return trial.replace(times_s=trial.times_s * scale, doubts=tuple(doubts)).noting("repaired", text)


def _stepping(file: Path) -> float:
    """How far the ankles swing past each other in all; someone nearer the camera counts for more."""
    try:
        keypoints = read_keypoints(file)
    except InputError:
        return 0.0
    apart, lag = keypoints["left_ankle"] - keypoints["right_ankle"], max(round(LAG_S * keypoints.rate_hz), 1)
    swings = signals.length(apart[lag:] - apart[:-lag])
    return float(swings[swings > MIN_SWING * keypoints.leg_length].sum() / keypoints.rate_hz)
