"""A pinhole camera that turns a lab trial into the keypoints of a faultless pose network."""

from dataclasses import dataclass

import numpy as np

from gaitplug.landmarks import SIDES
from gaitplug.trial import Array, Details, Trial

_PAIRED = ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "heel", "toe", "small_toe")
KEYPOINTS = ("head", "nose", "neck", "mid_hip", *(f"{side}_{part}" for side in SIDES for part in _PAIRED))


@dataclass(frozen=True)
class Camera:
    """A level camera, aimed at the middle of the walk.

    At a `view_deg` of 90 it sees the person's right side, and they cross the image from left to right. At 0
    they walk towards it, at -90 it sees their left side, and at 180 their back.
    """

    view_deg: float = 90.0  # where it stands, around the walker
    distance_m: float = 5.0  # from the middle of the walk
    height_m: float = 1.0  # above the floor, which is at Z = 0
    panning: bool = False  # it turns to follow the hips
    image_size_px: tuple[int, int] = (1920, 1080)  # width and height
    field_of_view_deg: float = 70.0  # across the image

    def matrices(self, trial: Trial) -> Array:
        """One 3 x 4 matrix per frame, from homogeneous lab points to pixels."""
        left, right = (trial.points[f"{side}_hip"] @ np.array([1, 1j, 0]) for side in SIDES)
        seen = np.isfinite(left + right)
        hips = np.interp(trial.times_s, trial.times_s[seen], (left + right)[seen] / 2)
        travel = (hips - hips[0])[np.abs(hips - hips[0]).argmax()]
        out_and_back = abs(hips[-1] - hips[0]) < abs(travel) / 2
        facing = -1j * (left - right)[seen]
        if abs(travel) < 1:  # on a treadmill, or standing
            travel = facing.mean()
        elif out_and_back:
            third = max(len(hips) // 3, np.argmax(np.abs(hips - hips[0]) > 0.5))  # some wait before they go
            travel = hips[third] - hips[0]
        ahead = travel / abs(travel)
        along = hips / ahead
        middle = ahead * ((along.real.min() + along.real.max()) / 2 + 1j * along.imag.mean())
        place = middle + self.distance_m * ahead * np.exp(-1j * np.radians(self.view_deg))
        aim = np.angle((hips if self.panning else np.full_like(hips, middle)) - place)
        cos, sin, zero = np.cos(aim), np.sin(aim), np.zeros_like(aim)
        turn = np.array([[sin, -cos, zero], [zero, zero, zero - 1], [cos, sin, zero]]).transpose(2, 0, 1)
        shift = -turn @ np.array([[place.real], [place.imag], [self.height_m]])
        width, height = self.image_size_px
        focal_px = width / 2 / np.tan(np.radians(self.field_of_view_deg) / 2)
        lens = np.array([[focal_px, 0, width / 2], [0, focal_px, height / 2], [0, 0, 1]])
        return np.asarray(lens @ np.concatenate([turn, shift], axis=2))

    def pixels(self, trial: Trial, points_m: Array) -> Array:
        """Where points shaped (..., frames, 3) appear as this trial is filmed; NaN behind the camera."""
        matrices = self.matrices(trial)
        rays = np.einsum("fij,...fj->...fi", matrices[..., :3], points_m + np.zeros((len(matrices), 3)))
        rays += matrices[..., 3]
        return np.asarray(rays[..., :2] / np.where(rays[..., 2:] > 0, rays[..., 2:], np.nan))


def project(trial: Trial, camera: Camera | None = None, *, noise_px: float = 0.0, seed: int = 0) -> Trial:
    """The trial as filmed: keypoints in pixels, NaN outside the image, with its events but no angles.

    The trial needs its joint centres. Where it has no toe keypoints, its forefoot markers stand in.
    """
    camera = camera or Camera()
    stand_ins = {
        f"{side}_{part}": trial.points[f"{side}_{marker}"]
        for side in SIDES
        for part, marker in (("toe", "mt2"), ("toe", "mt1"), ("small_toe", "mt5"))
        if f"{side}_{marker}" in trial.points
    }
    known = stand_ins | dict(trial.points)
    names = [name for name in KEYPOINTS if name in known]
    pixels = camera.pixels(trial, np.array([known[name] for name in names]))
    pixels += np.random.default_rng(seed).normal(0, noise_px, pixels.shape)
    seen = ((pixels >= 0) & (pixels <= camera.image_size_px)).all(axis=-1)
    pixels[~seen] = np.nan
    truth = {"truth": trial.details["truth"]} if "truth" in trial.details else {}
    return Trial(
        trial.name,
        trial.times_s,
        dict(zip(names, pixels, strict=True)),
        space="image",
        unit="px",
        confidence=dict(zip(names, seen.astype(float), strict=True)),
        events=trial.events,
        subject=trial.subject,
        details=Details(truth, image_size_px=list(camera.image_size_px)),
        source=trial.source,
    )
