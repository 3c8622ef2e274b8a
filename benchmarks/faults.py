"""Changes that real life makes to a recording, and whether each leaves a wrong number behind.

    python -m benchmarks.faults [KIND...]

Each walk is changed at random, read again from its labels, and compared with its own unchanged result over
the cycles that both have. It is right if every mean curve and parameter is there and agrees, and withheld if
some are missing and the rest agree. Anything else is wrong, and so is a normal walk that turns abnormal.
"""

import dataclasses
import functools
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import gaitplug
from benchmarks.agreement import table
from benchmarks.datasets import DATA, unpacked
from gaitplug import InputError, Trial, body, signals
from gaitplug.context import Context
from gaitplug.exporting import labelled_points
from gaitplug.landmarks import SIDES, mirrored
from gaitplug.markers import lab_trial
from gaitplug.trial import Array, Json, Subject

MAX_DEG, MAX_SHARE = 2.0, 0.03  # RMS over a cycle; of a length or a time
PARAMETERS = ("speed_mps", "stride_length_m", "step_length_m", "step_width_m", "stride_time_s")
FOOT = ("heel", "mt1", "mt2", "mt5", "toe", "small_toe")
ON_LEG = ("thigh", "knee_lateral", "shank", "ankle_lateral", "heel", "mt2", "mt5")
Random = np.random.Generator


@dataclasses.dataclass(frozen=True)
class Changed:
    trial: Trial
    suffix: str = ""  # of the file that it is saved as
    delay: tuple[float, float] = (np.inf, 0)  # from when its clock runs late, and by how much
    equinus: tuple[str, float] = ("", 0)  # the side and the degrees; then it is another gait


def moved(trial: Trial, change: Callable[[Array], Array], only: list[str] | None = None) -> Trial:
    names = trial.points.keys() if only is None else trial.points.keys() & only
    return trial.replace(points={**trial.points, **{name: change(trial.points[name]) for name in names}})


def turned(trial: Trial, rotation: Rotation) -> Trial:
    return moved(trial, lambda point: point @ rotation.as_matrix().T)


def with_halt(trial: Trial, at_s: float, duration_s: float) -> Trial:
    frame, count = int(np.searchsorted(trial.times_s, at_s)), round(duration_s * trial.rate_hz)
    noise_m = np.random.default_rng(0).normal(0, 0.0003, (len(trial.points), count, 3))
    points = {
        name: np.insert(point, frame, point[frame] + noise, axis=0)
        for (name, point), noise in zip(trial.points.items(), noise_m, strict=True)
    }
    times_s = trial.times_s[0] + np.arange(len(trial.times_s) + count) / trial.rate_hz
    return trial.replace(times_s=times_s, points=points, confidence={}, events=())


def rigid_motion(walk: Trial, random: Random) -> Changed:
    """Any heading and origin, with any axis up."""
    rotation = Rotation.create_group("O")[int(random.integers(24))] * Rotation.from_euler(
        "z", random.uniform(0, 7)
    )
    offset_m = random.uniform(-5, 5, 3)
    return Changed(moved(turned(walk, rotation), lambda point: point + offset_m))


def tilt(walk: Trial, random: Random) -> Changed:
    towards = random.uniform(0, 2 * np.pi)
    axis = np.array([np.cos(towards), np.sin(towards), 0])
    return Changed(turned(walk, Rotation.from_rotvec(random.uniform(1, 15) * axis, degrees=True)))


def saved_as_trc(walk: Trial, random: Random) -> Changed:
    return Changed(walk, ".trc")


def late_labels(walk: Trial, random: Random) -> Changed:
    shift_s = round(random.choice([-1, 1]) * random.uniform(0.06, 0.25) * walk.rate_hz) / walk.rate_hz
    return Changed(
        walk.replace(events=tuple(dataclasses.replace(e, time_s=e.time_s + shift_s) for e in walk.events))
    )


def equinus(walk: Trial, random: Random) -> Changed:
    side, deg = SIDES[random.integers(2)], random.uniform(5, 30)
    ankle = body.part(walk, side, "ankle")
    along = body.part(walk, side, "forefoot") - body.rearfoot(walk, side)
    across = np.cross([0, 0, 1], signals.medians(along * [1, 1, 0]))
    down = Rotation.from_rotvec(deg * signals.unit(across), degrees=True).as_matrix()
    foot = [f"{side}_{part}" for part in FOOT] + list(walk.details.clusters.get(f"{side}_foot", ()))
    return Changed(moved(walk, lambda point: ankle + (point - ankle) @ down.T, foot), equinus=(side, deg))


def exchanged_labels(walk: Trial, random: Random) -> Changed:
    name = random.choice([name for name in _on_legs(walk) if mirrored(name) in walk.points])
    pair = {name: walk.points[mirrored(name)], mirrored(name): walk.points[name]}
    return Changed(walk.replace(points={**walk.points, **pair}))


def filled_gap(walk: Trial, random: Random) -> Changed:
    return _replaced(walk, random, lambda gap: np.linspace(gap[0], gap[-1], len(gap)))


def frozen_marker(walk: Trial, random: Random) -> Changed:
    return _replaced(walk, random, lambda gap: gap[0])


def halt(walk: Trial, random: Random) -> Changed:
    at_s, duration_s = walk.times_s[0] + random.uniform(0.2, 0.8) * walk.duration_s, random.uniform(0.5, 2)
    return Changed(with_halt(walk, at_s, duration_s), delay=(at_s, duration_s))


def origin_on_pelvis(walk: Trial, random: Random) -> Changed:
    pelvis = signals.bridged(body.pelvis(walk)) * [1, 1, random.integers(2)]
    return Changed(moved(walk, lambda point: point - pelvis))


def wrong_scale(walk: Trial, random: Random) -> Changed:
    scale = random.choice([random.uniform(0.6, 0.8), random.uniform(1.25, 1.5)])
    return Changed(moved(walk, lambda point: point * scale))


def _on_legs(walk: Trial) -> list[str]:
    return [name for side in SIDES for part in ON_LEG if (name := f"{side}_{part}") in walk.points]


def _replaced(walk: Trial, random: Random, fill: Callable[[Array], Array]) -> Changed:
    name, count = random.choice(_on_legs(walk)), round(random.uniform(0.2, 0.8) * walk.rate_hz)
    point, start = walk.points[name].copy(), random.integers(len(walk.times_s) - count)
    point[start : start + count] = fill(point[start : start + count])
    return Changed(walk.replace(points={**walk.points, name: point}))


KINDS = (
    *(rigid_motion, tilt, saved_as_trc, late_labels, equinus, exchanged_labels),
    *(filled_gap, frozen_marker, halt, origin_on_pelvis, wrong_scale),
)


def analysed(changed: Changed, subject: Subject) -> Json | None:
    """As a file of these labelled points alone would be, with no static, plates or angles of its own."""
    trial = changed.trial
    try:
        read, _ = lab_trial(
            trial.name, trial.times_s, labelled_points(trial), unit="m", file=Path(), context=Context.create()
        )
        if not changed.suffix:
            return gaitplug.analyze(read.replace(events=trial.events, subject=subject, source="c3d")).data
        with tempfile.TemporaryDirectory() as folder:
            (path,) = gaitplug.export(read, "trc", Path(folder, f"walk{changed.suffix}"))
            return gaitplug.analyze(path, height=subject.height_m).data
    except InputError:
        return None


@functools.lru_cache(2)
def _control(walk: Trial, with_labels: bool) -> tuple[Trial, Json | None]:
    walk = walk if with_labels else walk.replace(events=())
    return walk, analysed(Changed(walk), Subject(height_m=walk.subject.height_m))


def outcome(walk: Trial, kind: Callable[[Trial, Random], Changed], random: Random) -> tuple[str, str]:
    """`right`, `withheld`, `wrong` or `skipped`; and what is off, be it only in a single cycle."""
    walk, control = _control(walk, with_labels=kind is late_labels)
    subject = Subject(height_m=walk.subject.height_m)
    if (
        not control
        or (kind is late_labels and not walk.events)
        or (kind is wrong_scale and not subject.height_m)
    ):
        return "skipped", ""
    changed = kind(walk, random)
    if not (data := analysed(changed, subject)):
        return "withheld", ""
    pairs = _pairs(data, control, changed)
    verdicts = [one["indices"].get("normative", {}).get("outside_normal") for one in (control, data)]
    if verdicts == [False, True] and not changed.equinus[1]:
        return "wrong", "turns abnormal"
    if errors := [e for side in SIDES for e in _errors([p for p in pairs if p[0]["side"] == side], changed)]:
        return "wrong", errors[0]
    in_a_cycle = next((error for pair in pairs for error in _errors([pair], changed)), "")
    return "right" if _count(data) >= _count(control) else "withheld", in_a_cycle


def _count(data: Json) -> int:
    """How many curves and parameters its cycles give."""
    cycles = data["trials"][0]["cycles"]
    return sum(len(cycle["curves"]) + sum(cycle[name] is not None for name in PARAMETERS) for cycle in cycles)


def _pairs(data: Json, control: Json, changed: Changed) -> list[tuple[Json, Json]]:
    """Each cycle with the control's, where that has it."""
    at_s, delay_s = changed.delay
    return [
        (cycle, twin)
        for cycle in data["trials"][0]["cycles"]
        for twin in control["trials"][0]["cycles"]
        if twin["side"] == cycle["side"]
        and abs(cycle["start_s"] - delay_s * (cycle["start_s"] > at_s + delay_s / 2) - twin["start_s"]) < 0.25
    ]


def _errors(pairs: Sequence[tuple[Json, Json]], changed: Changed) -> Iterator[str]:
    """Of the means over these cycles."""
    side, equinus_deg = changed.equinus
    for name in sorted({name for cycle, _ in pairs for name in cycle["curves"]}):
        both = [
            [one["curves"][name] for one in pair] for pair in pairs if all(name in o["curves"] for o in pair)
        ]
        if not both or (equinus_deg and name != f"{side}_ankle_dorsiflexion"):
            continue
        off_deg = np.subtract(*np.mean(both, axis=0))
        # A pointed foot also lands elsewhere and at another time, so only its mean angle is judged.
        error_deg = abs(off_deg.mean() + equinus_deg) if equinus_deg else np.sqrt(np.mean(off_deg**2))
        if error_deg > MAX_DEG:
            yield f"{name} by {error_deg:.1f}"
    stride_m = np.mean([twin["stride_length_m"] or 1 for _, twin in pairs] or [1])
    for name in () if equinus_deg else PARAMETERS:
        if both := [
            (cycle[name], twin[name]) for cycle, twin in pairs if None not in (cycle[name], twin[name])
        ]:
            ours, theirs = np.mean(both, axis=0)
            # A step's width, or a short step, can be near zero.
            if abs(ours - theirs) > MAX_SHARE * (stride_m / 2 if name.startswith("step") else theirs):
                yield f"{name} {ours:.3f} for {theirs:.3f}"


def walks() -> Iterator[Trial]:
    """Every public walk with markers from which `segments` gives angles."""
    files = [*sorted(DATA.glob("c3d/*/*.c3d")), *sorted(DATA.glob("patients/*.c3d"))]
    for file in files + sorted(unpacked("trc/umass.tar.xz").rglob("*.trc")):
        try:
            trial = gaitplug.load(file)
        except InputError:
            continue
        if (
            not trial.is_static
            and _on_legs(trial)
            and not Context.create().host.angle_models["segments"].lacks(trial, Context.create())
        ):
            yield trial.replace(angles={}, kinetics={}, plates=(), analog=None)


def report(names: Sequence[str] = ()) -> str:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for number, walk in enumerate(walks()):
        for kind in (kind for kind in KINDS if kind.__name__ in names or not names):
            verdict, what = outcome(walk, kind, np.random.default_rng([number, KINDS.index(kind)]))
            row = kind.__name__.replace("_", " ").capitalize().replace("trc", "TRC")
            counts[row].update([verdict, "cycle"] if what else [verdict])
            if verdict == "wrong":
                print(f"{kind.__name__}, {walk.name}: {what}", file=sys.stderr)
    counts["All"] = sum(counts.values(), Counter())
    rows = [
        [name, *(count[c] for c in ("right", "withheld", "wrong", "cycle"))] for name, count in counts.items()
    ]
    return table(["Change", "Right", "Withheld", "Wrong", "Wrong in any one cycle"], rows)


if __name__ == "__main__":
    print(report(sys.argv[1:]))
