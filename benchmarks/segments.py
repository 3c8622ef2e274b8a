"""How near `segments` comes to Plug-in Gait's own angles, on every recording that holds them.

The model sees the markers and the tape measurements. It sees neither the file's angles and joint centres
nor, except in the last condition, the offsets that the lab's static calibration stored.
"""

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import ezc3d
import numpy as np
from scipy.spatial.transform import Rotation

import gaitplug
from benchmarks.agreement import table
from benchmarks.datasets import DATA, unpacked
from gaitplug import body, signals
from gaitplug.context import Context
from gaitplug.landmarks import SIDES, SIGNED_ANGLES, Side
from gaitplug.notes import zero_of
from gaitplug.pipeline.preprocessing import preprocess
from gaitplug.trial import Signal, Trial
from gaitplug_segments import Segments

FOLDERS = ("pig-*", "smk", "gaitalytics", "c3dorg/sample00", "c3dorg/sample04", "c3dorg/sample09")
SAGITTAL = ("hip_flexion", "knee_flexion", "ankle_dorsiflexion")
CONDITIONS = ("static", "no static", "markers only", "stored offsets")
REDUCED = {  # the markers taken from the walk, and whether the static is given
    "no static": ((), False),
    "medial in static only": (("medial",), True),
    "no medial": (("medial",), False),
    "no heel": (("heel",), False),
    "no ASIS": (("asis",), False),
}
TIPS_DEG = (-12, 5, 8, 12, 20, 30)
FLAT_FOOTED = {
    "Wands": ("pig-norm-children/*", "pig-*/*Motion[-4]*", "helenhayes/HHMotion.c3d"),
    "CAST": ("schreiber2019/*_C4_*",),
    "Other sets": (
        *("qualisys/GaitMotion*", "fukuchi2018/*.c3d", "opensim/*.c3d", "vanderzee/*.c3d"),
        "parkinson-shida2023/*walk_[17].c3d",
    ),
    "Heel clusters on shoes": ("*/S*/*_PSF_T0[1-3].trc",),
}
CENTRES = {f"{side}_{joint}" for side in SIDES for joint in ("hip", "knee", "ankle")}


@dataclasses.dataclass(frozen=True)
class Error:
    """Ours minus the file's, in degrees, over the frames of both legs."""

    file: str
    condition: str
    angle: str
    bias: float
    rms: float
    worse_leg_rms: float


def errors(data: Path = DATA) -> list[Error]:
    context, rows = Context.create(), []
    for path in sorted(path for folder in FOLDERS for path in (data / "c3d").glob(f"{folder}/*.c3d")):
        walk = gaitplug.load(path)
        if walk.is_static or not walk.angles:
            continue
        truth = _with_vicons_angles(walk, path)
        for name, given in _conditions(preprocess(walk), _static_of(path)).items():
            ours = Segments().measure(given, context)
            rows += [row for angle in SIGNED_ANGLES if (row := _error(path.stem, name, angle, ours, truth))]
    return rows


def _with_vicons_angles(walk: Trial, path: Path) -> Trial:
    """`LKneeAngles` can be another program's, with Plug-in Gait's beside it as `LViconKneeAngles`."""
    c3d = ezc3d.c3d(str(path))
    outputs = dict(zip(c3d["parameters"]["POINT"]["LABELS"]["value"], c3d["data"]["points"][0], strict=False))
    vicons = {
        f"{side}_{angle}": Signal(outputs[label], "plug-in-gait")
        for side in SIDES
        for angle in SAGITTAL
        if (label := f"{side[0].upper()}Vicon{angle.split('_')[0].title()}Angles") in outputs
    }
    return walk.replace(angles={**walk.angles, **vicons})


def _static_of(path: Path) -> Trial | None:
    """`Calibration` stands for `Motion` in a static's name, which may lack the walk's last words."""
    name = path.stem.replace("Motion", "Calibration")
    statics = [other for other in path.parent.glob("*Calibration*") if name.startswith(other.stem)]
    return gaitplug.load(max(statics, key=lambda other: len(other.stem))) if statics else None


def _conditions(walk: Trial, static: Trial | None) -> dict[str, Trial]:
    def bare(trial: Trial, *units: str) -> Trial:
        measures = {name: value for name, value in trial.subject.measures.items() if name.endswith(units)}
        points = {name: point for name, point in trial.points.items() if name not in CENTRES}
        return trial.replace(
            points=points, angles={}, subject=dataclasses.replace(trial.subject, measures=measures)
        )

    given = {"no static": bare(walk, "_m"), "markers only": bare(walk)}
    if static:
        given["static"] = bare(walk, "_m").replace(static=bare(static, "_m"))
    if any(name.endswith("_deg") for name in walk.subject.measures):
        given["stored offsets"] = bare(walk, "_m", "_deg")
    return given


def _error(file: str, name: str, angle: str, ours: Trial, theirs: Trial) -> Error | None:
    keys = [key for side in SIDES if (key := f"{side}_{angle}") in ours.angles and key in theirs.angles]
    legs = [ours.angles[key].values - theirs.angles[key].values for key in keys]
    if not (legs := [leg[np.isfinite(leg)] for leg in legs if np.isfinite(leg).any()]):
        return None
    both = np.concatenate(legs)
    rms, *by_leg = (float(np.sqrt(np.mean(values**2))) for values in (both, *legs))
    return Error(file, name, angle, float(both.mean()), rms, max(by_leg))


def departures(data: Path = DATA) -> list[Error]:
    """How far the angles of a full CAST set, with its static, move when markers are taken away."""
    context, rows = Context.create(), []
    for path in sorted((data / "c3d/schreiber2019").glob("*_C4_*.c3d")):
        walk = preprocess(gaitplug.load(path))
        static = gaitplug.load(path.with_name(f"{path.stem.split('_')[0]}_ST.c3d"))
        if "left_knee_medial" not in walk.points:
            continue
        full = Segments().measure(walk.replace(static=static), context)
        for name, (parts, with_static) in REDUCED.items():
            points = {key: point for key, point in walk.points.items() if not key.endswith(parts)}
            ours = Segments().measure(
                walk.replace(points=points, static=static if with_static else None), context
            )
            rows += [row for angle in SIGNED_ANGLES if (row := _error(path.stem, name, angle, ours, full))]
    return rows


def equinus(data: Path = DATA) -> dict[str, Counter[str]]:
    """Ankles that come out right, withheld and wrong when flat feet are tipped, by kind of marker set."""
    context, counts = Context.create(), defaultdict[str, Counter[str]](Counter)
    for kind, pattern in ((kind, pattern) for kind, patterns in FLAT_FOOTED.items() for pattern in patterns):
        folder = unpacked("trc/umass.tar.xz") if pattern.endswith(".trc") else data / "c3d"
        for path in sorted(folder.glob(pattern)):
            walk = _conditions(preprocess(gaitplug.load(path)), None)["no static"]
            control = Segments().measure(walk, context)
            if not all(f"{side}_ankle_dorsiflexion" in control.angles for side in SIDES):
                continue
            for sides, angle_deg in product((SIDES[:1], SIDES[1:], SIDES), TIPS_DEG):
                changed = Segments().measure(tipped(walk, control, sides, angle_deg), context)
                row = f"{kind}, {'both feet' if len(sides) > 1 else 'one foot'}"
                for side in sides:
                    counts[row][f"{angle_deg} {_outcome(changed, control, side, angle_deg)}"] += 1
    return counts


def tipped(walk: Trial, measured: Trial, sides: Sequence[Side], angle_deg: float) -> Trial:
    """The walk with these feet turned toes down about their ankles, whose centres `measured` has."""
    points = dict(walk.points)
    for side in sides:
        ankle, knee = (measured.points[f"{side}_{joint}"] for joint in ("ankle", "knee"))
        ahead = body.part(walk, side, "forefoot") - body.rearfoot(measured, side)
        axis = np.nan_to_num(signals.unit(np.cross(knee - ankle, ahead)))
        turn = Rotation.from_rotvec(angle_deg * axis, degrees=True).as_matrix()
        for name in points:
            if re.match(rf"({side}|{side[0]})[._].*(heel|toe|mt\d)", name.lower()):
                points[name] = ankle + np.einsum("fij,fj->fi", turn, points[name] - ankle)
    return walk.replace(points=points)


def _outcome(changed: Trial, control: Trial, side: Side, angle_deg: float) -> str:
    if (name := f"{side}_ankle_dorsiflexion") not in changed.angles or changed.withheld(zero_of(name)):
        return "withheld"
    error_deg = np.nanmean(changed.angles[name].values - control.angles[name].values) + angle_deg
    return "right" if abs(error_deg) <= 2 else "wrong"


def _tips(counts: dict[str, Counter[str]]) -> str:
    def cell(own: Counter[str], angle_deg: int) -> str:
        return " / ".join(str(own[f"{angle_deg} {outcome}"]) for outcome in ("right", "withheld", "wrong"))

    lines = [[row, *(cell(own, angle_deg) for angle_deg in TIPS_DEG)] for row, own in counts.items()]
    return table(["Toes down, no static: right / withheld / wrong", *(f"{deg}°" for deg in TIPS_DEG)], lines)


def _summary(rows: list[Error], conditions: Sequence[str]) -> str:
    lines = [["files", *(len({row.file for row in rows if row.condition == name}) for name in conditions)]]
    for angle in SIGNED_ANGLES:
        cells = [[row.rms for row in rows if (row.angle, row.condition) == (angle, c)] for c in conditions]
        if any(cells):
            lines.append(
                [angle, *(f"{np.median(c):.1f} ({max(c):.1f})" if c else "not given" for c in cells)]
            )
    return table(["RMS, °: median file (worst)", *conditions], lines)


def _limits(rows: list[Error]) -> str:
    """Over all frames of all files, each file weighing the same."""
    lines = []
    for name, angle in ((name, angle) for name in CONDITIONS[:2] for angle in SAGITTAL):
        own = [row for row in rows if (row.condition, row.angle) == (name, angle)]
        bias = np.mean([row.bias for row in own])
        reach = 1.96 * np.sqrt(np.mean([row.rms**2 for row in own]) - bias**2)
        lines.append([name, angle, f"{bias:+.1f}", f"{bias - reach:+.1f} to {bias + reach:+.1f}"])
    return table(["Given", "Angle", "Bias, °", "95 % limits"], lines)


def report() -> str:
    rows = errors()
    reduced = _summary(departures(), list(REDUCED))
    return "\n\n".join([_summary(rows, CONDITIONS), _limits(rows), reduced, _tips(equinus())])


if __name__ == "__main__":
    print(report())
