"""An OpenSim model that lies on its side or stands on its head, as the axes of its markers made it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gaitplug.formats import opensim_pelvis
from gaitplug.formats.opensim_coordinates import PELVIS, TRANSLATIONS
from gaitplug.markers.frame import nearest_axis
from gaitplug.notes import Note
from gaitplug.trial import Array

UP = "+Y"
MAX_LEAN_DEG = 60.0  # of a pelvis on legs that stand; sitting and deep squats stay within it


@dataclass(frozen=True, eq=False)
class Upright:
    columns: Mapping[str, Array]
    turn: Array  # from the file's axes
    notes: tuple[Note, ...] = ()
    misfit: str | None = None  # why no turn makes it stand


def upright(columns: Mapping[str, Array], markers_up: str | None = None) -> Upright:
    """Turned only if the thighs, and any markers, lie as the pelvis does. Else the fit has failed."""
    zero = np.zeros(len(next(iter(columns.values()))))
    pelvis = opensim_pelvis.orientation(*(columns.get(name, zero) for name in PELVIS))
    up = np.nansum(pelvis[:, :, 1], axis=0)
    if (axis := nearest_axis(up)) == UP or not up.any():
        return Upright(columns, np.eye(3))
    flexion = np.radians(columns.get("hip_flexion_l", zero) + columns.get("hip_flexion_r", zero)) / 2
    thighs_up = np.cos(flexion)[:, None] * pelvis[:, :, 1] - np.sin(flexion)[:, None] * pelvis[:, :, 0]
    if nearest_axis(np.nansum(thighs_up, axis=0)) != axis or markers_up not in (None, axis):
        lean_deg = np.degrees(np.arccos(up[1] / np.linalg.norm(up)))
        misfit = f"its pelvis lies {lean_deg:.0f} degrees from upright, unlike the rest of the body"
        return Upright(columns, np.eye(3), misfit=misfit if lean_deg > MAX_LEAN_DEG else None)
    turn = opensim_pelvis.uprighting(pelvis, np.sign(up) * (np.abs(up) == np.abs(up).max()))
    turned = dict(zip(PELVIS, opensim_pelvis.angles_deg(turn @ pelvis, zero), strict=True))
    if not columns.keys().isdisjoint(TRANSLATIONS):
        turned |= zip(TRANSLATIONS, turn @ [columns.get(name, zero) for name in TRANSLATIONS], strict=True)
    lying = "upside down" if axis == "-Y" else "lying down"
    note = Note("repaired", f"The OpenSim model was {lying}, with {axis} up, and was turned upright.")
    return Upright({**columns, **turned}, turn, (note,))
