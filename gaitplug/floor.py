"""The floor as one fixed camera sees it: a homography from marks whose places were measured.

The homography is the normalised direct linear transform (Hartley and Zisserman 2004, algorithm 4.2). Floor
positions are right-handed seen from above: where the user's axes are not, their y is negated throughout.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gaitplug import signals
from gaitplug.errors import InputError
from gaitplug.options import Option
from gaitplug.system.files import read_text
from gaitplug.tables.reading import parse_number
from gaitplug.trial import Array, Json

__all__ = ["FLOOR", "Floor"]

FLOOR = Option("floor", Path, "File of floor marks, for step length and width from a fixed camera.")
VERSION = 1
MIN_MARKS, MAX_MARKS = 4, 1000
MAX_SPAN_M = 40.0
MIN_BREADTH_M, MIN_BREADTH_PX = 0.15, 5.0
MIN_DETERMINACY = 0.02  # the weakest of the fit's equations over the strongest
MAX_RESIDUAL_CM = 15.0
_EXAMPLE = 'Write it like {"points": [{"pixel": [412, 903], "floor_m": [0, 0.5]}, ...]}.'


@dataclass(frozen=True, eq=False)
class Floor:
    """A camera's view of the floor; make one with `read` or `fit`. Pixels and places are shaped (..., 2)."""

    file: Path | str  # what error messages name
    marks_px: Array  # where the marks are in the upright frame
    marks_m: Array  # where they are on the floor, in right-handed axes
    mirrored: bool  # whether the user's y was negated
    homography: Array  # from pixels to the floor, with a positive third coordinate below the horizon
    image_size_px: tuple[int, int] | None = None  # of the frame that was marked, if known

    @classmethod
    def read(cls, path: Path) -> Self:
        """The calibration in a floor file, or `InputError`."""
        content = _content(path)
        marks = [
            [_pair(path, point, key, f"mark {number}") for key in ("pixel", "floor_m")]
            for number, point in enumerate(content["points"], 1)
        ]
        size_px = None
        if content.get("image_size_px") is not None:
            width, height = _pair(path, content, "image_size_px", "the file")
            size_px = round(width), round(height)
        return cls.fit([mark[0] for mark in marks], [mark[1] for mark in marks], size_px, path)

    @classmethod
    def fit(
        cls,
        pixels: ArrayLike,
        floor_m: ArrayLike,
        image_size_px: tuple[int, int] | None = None,
        file: Path | str = "the floor marks",
    ) -> Self:
        """The calibration from these marks, or `InputError` if they cannot be a floor's."""
        marks_px, marks_m = (np.array(values, dtype=float).reshape(-1, 2) for values in (pixels, floor_m))
        _check_layout(file, marks_px, marks_m)
        homography = _homography(marks_px, marks_m)
        # Rows of pixels count downwards, so a right-handed floor has a negative determinant.
        mirrored = bool(np.linalg.det(homography) > 0)
        flip = np.array([1.0, -1.0 if mirrored else 1.0, 1.0])
        floor = cls(file, marks_px, marks_m * flip[:2], mirrored, homography * flip[:, None], image_size_px)
        floor._check_fit()
        return floor

    def write(self, path: Path) -> None:
        """Save the marks in the user's own axes."""
        marks = zip(self.marks_px.tolist(), self.as_typed(self.marks_m).tolist(), strict=True)
        points = ",\n  ".join(json.dumps({"pixel": pixel, "floor_m": place}) for pixel, place in marks)
        size = f' "image_size_px": {json.dumps(self.image_size_px)},' if self.image_size_px else ""
        path.write_text(f'{{"version": {VERSION},{size} "points": [\n  {points}\n]}}\n', encoding="utf-8")

    @property
    def residual_cm(self) -> float | None:
        """The RMS distance of the marks from their measured places. Four always fit, so they give None."""
        if len(np.unique(self.marks_m, axis=0)) == MIN_MARKS:
            return None
        return 100 * float(np.sqrt(np.mean(signals.length(self.to_floor(self.marks_px) - self.marks_m) ** 2)))

    @property
    def summary(self) -> str:
        """How well the marks fit, as a sentence."""
        if self.residual_cm is None:
            return "Four floor marks always fit, so they give no residual; a fifth would show a mistake."
        return f"The {len(self.marks_m)} floor marks fit with a residual of {self.residual_cm:.1f} cm."

    def facts(self) -> Json:
        """The marks and their residual, as JSON data for a trial's `details`."""
        return {"marks_m": self.marks_m.tolist(), "mirrored": self.mirrored, "residual_cm": self.residual_cm}

    def as_typed(self, positions_m: Array) -> Array:
        """Positions in the user's own axes."""
        return positions_m * np.array([1, -1 if self.mirrored else 1]) + 0.0

    def to_floor(self, pixels: Array, height_m: float = 0.0) -> Array:
        """The place beneath points that are this high above the floor; NaN beyond the horizon.

        Heights are taken to run up the picture, which is right to millimetres for the parts of a foot.
        """
        beneath = pixels
        for _ in range(3 if height_m else 0):
            beneath = pixels + np.array([0, height_m]) * self.pixels_per_m(beneath)[..., None]
        return _mapped(self.homography, beneath)

    def to_pixels(self, positions_m: Array) -> Array:
        """Where places on the floor appear; NaN behind the camera."""
        return _mapped(np.asarray(np.linalg.inv(self.homography), dtype=float), positions_m)

    def slopes(self, pixels: Array) -> tuple[Array, Array]:
        """The floor under one pixel to the right, and under one down (towards the camera), in metres."""
        right, down = (self.to_floor(pixels + half) - self.to_floor(pixels - half) for half in np.eye(2) / 2)
        return right, down

    def pixels_per_m(self, pixels: Array) -> Array:
        """The scale of something that stands on the floor at these pixels."""
        return 1 / signals.length(self.slopes(pixels)[0])

    def outside_m(self, positions_m: Array) -> Array:
        """The distance from the area that the marks enclose; 0 within it."""
        from scipy.spatial import ConvexHull

        corners = self.marks_m[ConvexHull(self.marks_m).vertices]  # anticlockwise
        edges, offsets = np.roll(corners, -1, axis=0) - corners, positions_m[..., None, :] - corners
        shares = (signals.dot(offsets, edges) / signals.dot(edges, edges)).clip(0, 1)
        distances_m = signals.length(offsets - shares[..., None] * edges).min(axis=-1)
        return np.where((signals.cross_2d(edges, offsets) >= 0).all(axis=-1), 0.0, distances_m)

    def check_frame(self, size_px: Sequence[int]) -> None:
        """Refuse marks that were made for frames of another size than this."""
        frame = f"{size_px[0]} x {size_px[1]}"
        remedy = "Read the marks' pixels off an upright, full-size frame of this recording."
        if self.image_size_px and self.image_size_px != tuple(size_px):
            cause = f"is for frames of {self.image_size_px[0]} x {self.image_size_px[1]} pixels, not {frame}"
            raise InputError(self.file, cause, remedy)
        # Lines on the floor can be followed to a corner just out of view.
        beyond = (np.abs(self.marks_px / size_px - 0.5) > 0.6).any(axis=1)
        if beyond.any():
            raise InputError(self.file, f"mark {beyond.argmax() + 1} lies outside the {frame} frame", remedy)

    def _check_fit(self) -> None:
        remedy = "Check that each pixel is beside its own mark's place, and that all marks are on the floor."
        nearness = self.marks_px @ self.homography[2, :2] + self.homography[2, 2]
        if (nearness <= 0).any():
            raise InputError(self.file, "no camera could see the marks in this order", remedy)
        if (residual_cm := self.residual_cm or 0) > MAX_RESIDUAL_CM:
            raise InputError(self.file, f"the marks miss their places by {residual_cm:.0f} cm", remedy)
        right, down = self.homography[2, :2]
        if nearness.max() > 1.25 * nearness.min() and down < 0.5 * math.hypot(right, down):
            cause = "the marks describe a floor that is on its side or upside down in the picture"
            raise InputError(self.file, cause, f"Count pixels from the upright frame's top left. {remedy}")


def _content(path: Path) -> Json:
    text = read_text(path)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"is not JSON ({error})" if text.strip() else "is empty", _EXAMPLE) from None
    if not isinstance(content, dict) or not isinstance(content.get("points"), list):
        raise InputError(path, 'has no list of "points"', _EXAMPLE)
    if content.get("version", VERSION) not in (VERSION, str(VERSION)):
        cause = (
            f"is a floor file of version {content['version']!r}, and this gaitplug reads version {VERSION}"
        )
        raise InputError(path, cause, "Update gaitplug.")
    return content


def _pair(path: Path, holder: Any, key: str, name: str) -> list[float]:
    typed = holder.get(key) if isinstance(holder, dict) else None
    pair = [parse_number(str(value), invalid=math.nan) for value in typed] if isinstance(typed, list) else []
    if len(pair) != 2 or not all(abs(value) < 1e7 for value in pair):
        cause = f'{name} needs "{key}" as two numbers, with decimal points and no units'
        raise InputError(path, cause, _EXAMPLE)
    return pair


def _check_layout(file: Path | str, marks_px: Array, marks_m: Array) -> None:
    remedy = "Give at least four marks around the walkway, such as the corners of a rectangle."
    if not MIN_MARKS <= len(marks_m) <= MAX_MARKS or marks_px.shape != marks_m.shape:
        raise InputError(file, f"has {len(marks_m)} marks, and {MIN_MARKS} to {MAX_MARKS} are needed", remedy)
    if (span_m := np.ptp(marks_m, axis=0).max()) > MAX_SPAN_M:
        cause = f"the marks are {span_m:.0f} m apart, so they seem to be in centimetres or millimetres"
        raise InputError(file, cause, "Give floor_m in metres.")
    if np.abs(marks_px).max() <= 1:
        raise InputError(file, "the pixels seem to be fractions of the frame", "Give them in pixels.")
    layouts = {"on the floor": (marks_m, MIN_BREADTH_M), "in the picture": (marks_px, MIN_BREADTH_PX)}
    for place, (marks, least) in layouts.items():
        if not _spread_out(marks, least):
            raise InputError(file, f"{place}, too many of the marks lie on one line or in one place", remedy)


def _spread_out(marks: Array, least: float) -> bool:
    """Whether some four of the marks have no three on a line."""
    centred = marks - marks.mean(axis=0)
    along_axes = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    if np.ptp(along_axes, axis=0).min() < least:
        return False
    even = along_axes / along_axes.std(axis=0)
    strengths = np.linalg.svd(_equations(even, even), compute_uv=False)
    return bool(strengths[7] > MIN_DETERMINACY * strengths[0])


def _equations(source: Array, target: Array) -> Array:
    rays = np.column_stack([source, np.ones(len(source))])
    blank = np.zeros_like(rays)
    return np.block([[rays, blank, -target[:, :1] * rays], [blank, rays, -target[:, 1:] * rays]])


def _homography(marks_px: Array, marks_m: Array) -> Array:
    """Solved from the floor to the picture, since it is the pixels that err alike near and far."""
    of_px, of_m = _normaliser(marks_px), _normaliser(marks_m)
    solution = np.linalg.svd(_equations(_mapped(of_m, marks_m), _mapped(of_px, marks_px)))[2][-1]
    homography = np.linalg.inv(of_m) @ np.linalg.pinv(solution.reshape(3, 3)) @ of_px
    return homography * np.sign(homography[2] @ (*marks_px[0], 1))


def _normaliser(marks: Array) -> Array:
    (x, y), size = marks.mean(axis=0), np.sqrt(marks.var(axis=0).mean())
    return np.array([[1, 0, -x], [0, 1, -y], [0, 0, size]]) / size


def _mapped(matrix: Array, points: Array) -> Array:
    rays = points @ matrix[:, :2].T + matrix[:, 2]
    return rays[..., :2] / np.where(rays[..., 2:] > 0, rays[..., 2:], np.nan)
