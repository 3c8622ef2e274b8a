"""Floors and walls, and what a camera does to a picture. Pictures are (height, width, 3) from 0 to 1."""

import io

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter

from gaitplug.heel_labels import CROP_PX
from gaitplug.trial import Array
from gaitplug_heel.rendering.legs import colour


def mottle(rng: Generator, strength: float) -> Array:
    """Noise about 1 at several scales, from uneven light down to grain."""
    total = np.ones(CROP_PX[::-1])
    for cells in (3, rng.integers(8, 25), rng.integers(30, 120)):
        grid = rng.normal(0, strength * rng.random(), (int(cells * rng.uniform(0.7, 2)), cells))
        total += np.asarray(
            Image.fromarray(grid.astype(np.float32)).resize(CROP_PX, Image.Resampling.BICUBIC)
        )
    return total[..., None]


def room(rng: Generator, heel_row_px: float, clothes: Array) -> Array:
    """A floor with joints, tape and litter, at times the colour of the clothes, and often a wall."""
    width, height = 2 * CROP_PX[0], 2 * CROP_PX[1]
    floor = clothes * rng.uniform(0.7, 1.5) + 0.05 if rng.random() < 0.12 else 0.8 * colour(rng) + 0.1
    image = Image.new("RGB", (width, height), _ink(floor))
    draw = ImageDraw.Draw(image)
    for _ in range(rng.choice([0, 0, 1, 2])):
        slope = np.tan(rng.uniform(-1.4, 1.4))
        ink = floor * rng.uniform(0.3, 1.3)
        thickness = rng.integers(1, 5)
        for row in rng.uniform(-height, 2 * height, rng.integers(2, 9)):
            draw.line(
                [(0, row - slope * width / 2), (width, row + slope * width / 2)], _ink(ink), int(thickness)
            )
    for _ in range(rng.choice([0, 0, 1, 3, 8])):
        corners = rng.uniform(0, (width, height)) + rng.normal(0, rng.uniform(3, 30), (4, 2))
        draw.polygon(corners.ravel().tolist(), _ink(colour(rng)))
    if rng.random() < 0.55:
        row, tilt = 2 * (heel_row_px - rng.uniform(8, 90)), rng.normal(0, 10)
        for _ in range(rng.integers(1, 4)):
            draw.polygon([(0, -999), (width, -999), (width, row + tilt), (0, row - tilt)], _ink(colour(rng)))
            row -= rng.uniform(5, 70)
    return np.asarray(image.reduce(2)) / 255 * mottle(rng, rng.choice([0.04, 0.12, 0.35]))


def clutter(rng: Generator, floor: Array) -> Image.Image:
    """Mostly nothing; else the legs of chairs and sticks, or grass."""
    width, height = 2 * CROP_PX[0], 2 * CROP_PX[1]
    image = Image.new("RGBA", (width, height))
    draw = ImageDraw.Draw(image)
    for _ in range(rng.choice([0, 1, 2], p=[0.85, 0.1, 0.05])):
        x, y = rng.uniform((0, height / 2), (width, height))
        draw.line([(x + rng.normal(0, 30), 0), (x, y)], _ink(colour(rng)), int(rng.integers(6, 26)))
    for _ in range(rng.choice([0, 600], p=[0.93, 0.07])):
        root = rng.uniform(0, (width, height))
        draw.line([*root, *(root + rng.normal((0, -9), 5))], _ink(floor * rng.uniform(0.3, 2)), 2)
    return image.reduce(2)


def filmed(rng: Generator, picture: Array) -> Image.Image:
    """With a camera's exposure, haze, noise, blur, resolution and compression."""
    exposed = picture * rng.uniform(0.6, 1.3) * rng.normal(1, 0.05, 3) + rng.uniform(0, 0.12) * rng.random()
    exposed += rng.normal(0, rng.uniform(0, 0.025), (*picture.shape[:2], 1))
    image = Image.fromarray((255 * exposed.clip(0, 1)).astype(np.uint8))
    image = image.filter(ImageFilter.GaussianBlur((rng.uniform(0.2, 1.3), rng.uniform(0.2, 0.9))))
    share = rng.choice([1, rng.uniform(0.5, 1), rng.uniform(0.25, 0.6)])
    stream = io.BytesIO()
    small = image.resize((round(share * CROP_PX[0]), round(share * CROP_PX[1])), Image.Resampling.BILINEAR)
    small.save(stream, "JPEG", quality=int(rng.integers(45, 96)))
    return Image.open(stream).resize(CROP_PX, Image.Resampling.BILINEAR)


def _ink(rgb: Array) -> tuple[int, ...]:
    return tuple((255 * rgb.clip(0, 1)).astype(int).tolist())
