"""Stills and videos of a trial with its skeleton drawn on. Pillow and PyAV are imported only to draw."""

from collections.abc import Sequence

from gaitplug.pictures.deviations import Deviations
from gaitplug.pictures.footage import footage_of
from gaitplug.trial import Json, Trial

__all__ = ["footage_of", "stills"]


def candidates(trial: Trial) -> list[Json]:
    """The people in view who have a place in the picture. Lab sources list theirs with none."""
    people = trial.details.people
    return [person for person in people if isinstance(person, dict) and "box_px" in person]


def stills(
    trial: Trial,
    times_s: Sequence[float],
    *,
    anonymise: bool,
    size_px: tuple[int, int] = (300, 450),
    deviations: Deviations | None = None,
) -> list[bytes]:
    """A JPEG of the person at each time, which is on the trial's clock.

    It is the video's frame with the skeleton on it, or the skeleton alone where there is no video, where
    the video has moved or changed, and with `anonymise`. `deviations` are those of `Index.deviations`.
    """
    from gaitplug.pictures.scene import Scene

    return Scene(trial, anonymise=anonymise, deviations=deviations).stills(times_s, size_px)
