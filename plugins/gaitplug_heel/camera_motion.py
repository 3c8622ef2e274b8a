"""Detects a moving camera or a treadmill, with which a floor calibration does not hold.

Any recording shows a pan or a treadmill, as feet that slide while they stand. A video also shows the drift of
a hand-held camera: tiles of the background no longer match (phase correlation; Kuglin and Hines 1975).
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitplug import body, signals
from gaitplug.landmarks import SIDES
from gaitplug.notes import LENGTHS, NoteType
from gaitplug.trial import Array, Mask, Trial
from gaitplug.video.decoding import Video
from gaitplug.video.frame import Pixels
from gaitplug_heel import footprints
from gaitplug_heel.footprints import Stance

MAX_SLIDE = 0.3  # leg lengths a second
FRAMES_COMPARED = 4
LONG_SIDE_PX, TILE_PX = 640, 64
MAX_DRIFT_PX = 2  # at that size
MIN_TEXTURE, MIN_TILES = 0.08, 4
MIN_MATCH, MIN_STILL_SHARE = 0.4, 0.33
MOVED_BEFORE = NoteType(
    "camera_moved_before",
    "withheld",
    "Speed and lengths are withheld: the camera moved before the walk, so the floor marks may have been read "
    "off another view. Read them off a frame after it settled, which is by {settled_s:.1f} s, and give that "
    "frame's time as --start.",
)


class Background(NamedTuple):
    spectra: NDArray[np.complex128]  # of each tile
    texture: Array  # how well each tile matches itself; 0 where the person is


def checked(trial: Trial, stances: Sequence[Stance]) -> Trial:
    """`InputError` if the camera moves during the walk. If it has moved before, lengths are withheld."""
    remedy = "Film an overground walk from a tripod, or leave out --floor and give --height."
    if slide(trial, stances) > MAX_SLIDE:
        cause = "the feet slide through the picture as they stand, so the camera moves or this is a treadmill"
        raise trial.refusal(f"{cause}, and floor marks cannot be used", remedy)
    if not (trial.details.video and trial.file and trial.file.is_file()):
        return trial
    recording = trial.file, trial.sha256, trial.details.clock_scale
    times_s = [
        trial.times_s[0],
        *np.linspace(stances[0].strike.time_s, stances[-1].strike.time_s, FRAMES_COMPARED),
    ]
    opening, first, *later = (_background(trial, *_picture(*recording, time_s)) for time_s in times_s)
    if any(_moved(first, background) for background in later):
        raise trial.refusal("the camera moves during the walk, so floor marks cannot be used", remedy)
    if _moved(opening, first):
        return trial.with_notes(MOVED_BEFORE(*LENGTHS, settled_s=stances[0].strike.time_s))
    return trial


def slide(trial: Trial, stances: Sequence[Stance]) -> float:
    """How fast the stillest part of the standing foot usually moves, in leg lengths a second."""
    leg_px, speeds = body.leg_length(trial)[:, None], []
    for side in SIDES:
        own = [stance for stance in stances if stance.strike.side == side]
        velocities = [
            footprints.while_down(
                signals.velocity(body.part(trial, side, name), trial.times_s) / leg_px, name, own
            )
            for name in footprints.HEIGHTS
        ]
        speeds.append(np.fmin.reduce(signals.length(np.array(velocities))))
    return signals.median(np.concatenate(speeds))


@functools.lru_cache(maxsize=8 * FRAMES_COMPARED)  # the review app checks again after each correction
def _picture(file: Path, sha256: str, clock_scale: float, time_s: float) -> tuple[Pixels, float, float]:
    """A frame's brightness, with its scale and time."""
    frame = Video(file, clock_scale=clock_scale).frame_at(time_s)
    scale = LONG_SIDE_PX / max(frame.size_px)
    width, height = (max(TILE_PX, round(size * scale)) for size in frame.size_px)
    return frame.brightness(frame.whole, (width, height)), scale, frame.time_s


def _background(trial: Trial, picture: Pixels, scale: float, time_s: float) -> Background:
    height, width = picture.shape
    corners = (
        np.mgrid[0 : width - TILE_PX + 1 : TILE_PX, height % TILE_PX : height : TILE_PX].reshape(2, -1).T
    )
    tiles = np.array([picture[y : y + TILE_PX, x : x + TILE_PX] for x, y in corners])
    taper = np.outer(np.hanning(TILE_PX), np.hanning(TILE_PX))
    spectra = np.fft.rfft2((tiles - tiles.mean(axis=(1, 2), keepdims=True)) * taper)
    person_px = scale * np.array([signals.at(p, trial.times_s, time_s) for p in trial.points.values()])
    covered: Mask = (np.abs(person_px[:, None] - corners - TILE_PX / 2) < TILE_PX).all(axis=2).any(axis=0)
    return Background(spectra, _correlation(spectra, spectra)[:, 0, 0] * ~covered)


def _correlation(before: NDArray[np.complex128], after: NDArray[np.complex128]) -> Array:
    cross = after * before.conj()
    # The sum in the divisor keeps the compression noise of a blank wall from counting as texture.
    return np.fft.irfft2(cross / (np.abs(cross) + TILE_PX**2))


def _moved(before: Background, after: Background) -> bool:
    """False, too, if the background is too blank to tell."""
    texture = np.minimum(before.texture, after.texture)
    near = np.arange(-MAX_DRIFT_PX, MAX_DRIFT_PX + 1)
    matches = _correlation(before.spectra, after.spectra)
    best = matches[:, near[:, None], near].max(axis=(1, 2))
    still = ((best == matches.max(axis=(1, 2))) & (best > MIN_MATCH * texture))[texture > MIN_TEXTURE]
    return bool(len(still) >= MIN_TILES and still.mean() < MIN_STILL_SHARE)
