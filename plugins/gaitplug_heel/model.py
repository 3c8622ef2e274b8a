"""A trained heel-point network, run through OpenVINO."""

import functools
import hashlib
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gaitplug.errors import InputError
from gaitplug.heel_labels import CROP_PX, VIEWS, View
from gaitplug.system.files import read_text, sha256_of
from gaitplug.trial import Array
from gaitplug.video.frame import Pixels

VERSION = 1
NEIGHBOURHOOD_PX = 13
MIN_CHANCE = 0.75  # that the heel lies in that neighbourhood, some 2 cm each way
SHIPPED = Path(__file__).with_name("shipped")
_FILES = ("xml", "bin", "json")
_REMEDY = "Give a folder that `gaitplug heel train` wrote."


class Prediction(NamedTuple):
    point_px: Array
    heat: Array | None  # the size of the crop; None from a regression head


class HeelModel:
    def __init__(self, folder: Path, view: View) -> None:
        from gaitplug.video.network import Network

        try:
            facts = json.loads(read_text(folder / f"{view}.json"))
            if facts["version"] != VERSION:
                raise InputError(folder, f"holds a model of version {facts['version']}", "Update gaitplug.")
            self.name = f"{facts['settings']['backbone']} {facts['settings']['head']}"
            self.people_seen = frozenset(facts["people_seen"])
            self._gives_chances = facts["settings"].get("recipe") == "scratch"
            self._hashed = bool(facts.get("people_hashed"))
            self._network = Network(folder / f"{view}.xml", pixel_range=(0, 1))
            self(np.zeros((*CROP_PX[::-1], 3), np.uint8))
        except (ValueError, KeyError, TypeError, RuntimeError):
            raise InputError(folder, f"its {view} model is damaged or incomplete", _REMEDY) from None

    def has_seen(self, person: str) -> bool:
        return (hashed(person) if self._hashed else person) in self.people_seen

    def __call__(self, crop: Pixels) -> Prediction:
        output = self._network(crop)[0].astype(float)
        return Prediction(output, None) if output.ndim == 1 else Prediction(peak_px(output), output)

    def sure_point_px(self, crop: Pixels) -> Array:
        """From the crop and its mirror image together; NaN where the network is in doubt."""
        plain, mirrored = self(crop), self(crop[:, ::-1])
        if plain.heat is None or mirrored.heat is None:
            return (plain.point_px + mirrored.point_px * (-1, 1) + (CROP_PX[0], 0)) / 2
        heat = (plain.heat + mirrored.heat[:, ::-1]) / 2
        doubted = self._gives_chances and _about_peak(heat)[1].sum() < MIN_CHANCE
        return np.full(2, np.nan) if doubted else peak_px(heat)


@functools.cache
def hashed(person: str) -> str:
    """Any computer must be able to tell whom a model was trained on, so there is no secret in this."""
    return hashlib.pbkdf2_hmac("sha256", person.encode(), b"gaitplug heel", 20_000).hex()[:16]


def models_in(folder: Path) -> dict[View, HeelModel]:
    found = {
        view: _loaded(
            folder, view, sha256_of(*filter(Path.is_file, (folder / f"{view}.{end}" for end in _FILES)))
        )
        for view in VIEWS
        if (folder / f"{view}.xml").is_file()
    }
    if not found:
        raise InputError(folder, "holds neither side.xml nor front.xml", _REMEDY)
    return found


@functools.lru_cache(maxsize=4)
def _loaded(folder: Path, view: View, sha256: str) -> HeelModel:
    return HeelModel(folder, view)


def peak_px(heat: Array) -> Array:
    """The mean position, weighted by heat, of the 13 x 13 pixels about the hottest."""
    centre_px, weights = _about_peak(heat)
    offsets = np.arange(NEIGHBOURHOOD_PX) - NEIGHBOURHOOD_PX // 2
    return (
        centre_px + np.array([weights.sum(axis=0) @ offsets, weights.sum(axis=1) @ offsets]) / weights.sum()
    )


def _about_peak(heat: Array) -> tuple[Array, Array]:
    row, column = np.unravel_index(heat.argmax(), heat.shape)
    padded = np.pad(heat.clip(1e-12), NEIGHBOURHOOD_PX // 2)
    return np.array([column, row]) + 0.5, padded[row:, column:][:NEIGHBOURHOOD_PX, :NEIGHBOURHOOD_PX]
