"""The footfall locator for `--floor`."""

from pathlib import Path

from gaitplug.analysis import Footfall
from gaitplug.context import Context
from gaitplug.errors import OptionError
from gaitplug.floor import FLOOR, Floor
from gaitplug.options import Option
from gaitplug.providers import FootfallLocator
from gaitplug.trial import Trial

HEEL_MODEL = Option("heel_model", Path, "With --floor, find heels by a network from `gaitplug heel train`.")
HEEL_LANDMARKS = Option(
    "heel_landmarks", bool, "With --floor, find heels by the pose model's landmarks alone."
)


class FloorLocator(FootfallLocator):
    name = "floor"
    summary = "heels seen by a fixed camera, on a floor with measured marks"
    rank = 20
    spaces = ("image",)
    options = (FLOOR, HEEL_MODEL, HEEL_LANDMARKS)

    def lacks(self, trial: Trial, context: Context) -> str | None:
        """With --floor it takes every trial, so that a rougher locator never stands in unnoticed."""
        return None if context[FLOOR] or context[HEEL_MODEL] else "needs --floor"

    def locate(self, trial: Trial, context: Context) -> tuple[Trial, list[Footfall]]:
        from gaitplug_heel import footfalls

        if (path := context[FLOOR]) is None:
            raise OptionError("--heel-model needs --floor, to turn its pixels into metres.")
        if context[HEEL_MODEL] and context[HEEL_LANDMARKS]:
            raise OptionError("Give --heel-model or --heel-landmarks, not both.")
        if trial.unit != "px" or not trial.points:
            cause = "has no keypoints in pixels, so floor marks cannot be used"
            raise trial.refusal(cause, "Give the video, or leave out --floor.")
        floor = Floor.read(path)
        if size_px := trial.details.image_size_px:
            floor.check_frame(size_px)
        return footfalls.place(trial, floor, context)
