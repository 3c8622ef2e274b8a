"""The trials in a Pose2Sim project, batch or trial folder, each at its most processed stage."""

import glob
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from gaitplug.context import Context
from gaitplug.formats import openpose, opensim
from gaitplug.formats.trc import marker_labels
from gaitplug.system.files import visible
from gaitplug_pose2sim import sports2d_files

CONFIG, POSE_3D, KINEMATICS = "Config.toml", "pose-3d", "kinematics"
POSE_FOLDERS = ("pose-associated", "pose-sync", "pose")  # the most processed first
_STAGE = re.compile(
    r"(?P<raw>(?P<trial>.+?)(?:(?:_P(?P<person>\d+))?_(?P<first>\d+)-(?P<last>\d+))?)"
    r"(?P<filtered>_filt(?:_.+?)?)?(?P<augmented>_LSTM)?"
)
_FILTERED_IK = re.compile(r"(?P<fitted>.+)_filt_(?:(?!_LSTM).)+")  # as `filter_ik` names its copy of a MOT
_KEYPOINTS = {"rhip", "rknee", "rankle", "lhip", "lankle", "rshoulder", "rwrist"}
_NO_MARKER = {"nose", "rbigtoe"}


@dataclass(frozen=True)
class Stage:
    """One person's trial."""

    trc: Path
    mot: Path | None
    raw: Path | None  # as triangulated, before the filter blurred its gaps
    filtered: bool
    filtered_mot: Path | None = None


@dataclass(frozen=True)
class Camera:
    folder: Path
    trial: str  # as the source `openpose` names it


def triangulated(path: Path) -> dict[str, list[Stage]]:
    """Each 3D trial's people, in the order of their numbers."""
    if not path.is_dir():
        trc = _named_trc(path)
        if trc is None:
            return {}
        stage = _stage(trc, _trcs(trc.parent))
        if path != trc:  # a MOT that is named is read as it is
            stage = replace(stage, filtered_mot=path if _fitted_to(path) else None)
        return {trc.stem: [stage]}
    if path.resolve().name == KINEMATICS and (beside := path.resolve().with_name(POSE_3D)).is_dir():
        return _best_stages(_trcs(beside))
    if path.resolve().name == POSE_3D or _holds_stages(path):
        return _best_stages(_trcs(path))
    found: dict[str, list[Stage]] = {}
    for prefix, folder in _trial_folders(path):
        stages = _best_stages(_trcs(folder / POSE_3D))
        found |= {prefix if prefix and len(stages) == 1 else _joined(prefix, k): v for k, v in stages.items()}
    return found


def is_twin(path: Path) -> bool:
    """Whether this file is read with a TRC beside it."""
    return opensim.is_twin(path) or bool((trc := _fitted_to(path)) and trc.parent == path.resolve().parent)


def cameras(path: Path) -> list[tuple[str, Path]]:
    """The JSON folders of the trials that were never triangulated, each with its trial folder's name."""
    found = []
    for prefix, folder in _trial_folders(path):
        if not _trcs(folder / POSE_3D):
            stages = ([c for c in _folders(folder / name) if _is_camera(c)] for name in POSE_FOLDERS)
            found += [(prefix, camera) for camera in next(filter(None, stages), [])]
    return found


def filmed(path: Path, context: Context) -> dict[str, Camera]:
    found: dict[str, Camera] = {}
    for prefix, folder in cameras(path):
        for trial in context.host.sources["openpose"].trials(folder, context):
            name = _joined(prefix, trial)
            found[_joined(prefix, folder.name, trial) if name in found else name] = Camera(folder, trial)
    return found


def _trial_folders(path: Path, prefix: str = "", depth: int = 2) -> Iterator[tuple[str, Path]]:
    """A batch may sort its trials by participant."""
    if any((path / name).is_dir() for name in (POSE_3D, *POSE_FOLDERS)):
        yield prefix, path
    if depth and (prefix or (path / CONFIG).is_file()):
        for child in _folders(path):
            yield from _trial_folders(child, _joined(prefix, child.name), depth - 1)


def _best_stages(trcs: list[Path]) -> dict[str, list[Stage]]:
    people: dict[str, dict[int, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for trc in trcs:
        name = _parts(trc)
        people[name["trial"]][int(name["person"] or -1)].append(trc)
    return {
        trial: [_stage(max(by_person[person], key=_processing), trcs) for person in sorted(by_person)]
        for trial, by_person in people.items()
    }


def _processing(trc: Path) -> tuple[int, ...]:
    name = _parts(trc)
    frames = int(name["last"] or 0) - int(name["first"] or 0)
    done = (_filtered_mot_of(trc), _mot_of(trc), name["augmented"], name["filtered"])
    return (*map(bool, done), frames)


def _stage(trc: Path, others: list[Path]) -> Stage:
    name = _parts(trc)
    # Filtering can change the range of frames in the name.
    raws = [
        other
        for other in others
        if _parts(other).group("trial", "person", "raw") == (*name.group("trial", "person"), other.stem)
    ]
    raw = max(raws, key=lambda other: (other.stem == name["raw"], _processing(other)[-1]), default=None)
    return Stage(
        trc, _mot_of(trc), None if raw == trc else raw, bool(name["filtered"]), _filtered_mot_of(trc)
    )


def _mot_of(trc: Path) -> Path | None:
    mot = trc.resolve().parent.parent / KINEMATICS / f"{trc.stem}.mot"
    return mot if trc.resolve().parent.name == POSE_3D and mot.is_file() else opensim.mot_beside(trc)


def _filtered_mot_of(trc: Path) -> Path | None:
    trc = trc.resolve()
    folders = [trc.parent.with_name(KINEMATICS), trc.parent] if trc.parent.name == POSE_3D else [trc.parent]
    mots = (mot for folder in folders for mot in sorted(folder.glob(f"{glob.escape(trc.stem)}_filt_*.mot")))
    return next((mot for mot in mots if _fitted_to(mot) == trc), None)


def _fitted_to(mot: Path) -> Path | None:
    """The markers, if this is a filtered copy of their angles, and not the angles of filtered markers."""
    if mot.suffix != ".mot" or not (name := _FILTERED_IK.fullmatch(mot.stem)):
        return None
    folder = mot.resolve().parent
    folders = [folder.with_name(POSE_3D), folder] if folder.name == KINEMATICS else [folder]
    trcs = (place / f"{stem}.trc" for stem in (mot.stem, name["fitted"]) for place in folders)
    trc = next(filter(Path.is_file, trcs), None)
    return trc if trc and trc.stem != mot.stem else None


def _named_trc(path: Path) -> Path | None:
    """The markers of a file that is named by itself, if it is Pose2Sim's."""
    trc: Path | None = path
    if path.suffix.lower() != ".trc":
        in_project = path.resolve().parent.parent / POSE_3D / f"{path.stem}.trc"
        is_its_fit = in_project.is_file() and _mot_of(in_project) == path.resolve()
        trc = in_project if is_its_fit else opensim.trc_beside(path) or _fitted_to(path)
    if trc is None or sports2d_files.videos(trc):
        return None
    return trc if trc.resolve().parent.name == POSE_3D or _has_keypoints(trc) else None


def _holds_stages(folder: Path) -> bool:
    """Whether several stages or people of a trial were copied here, which must not count as trials."""
    staged = [trc for trc in _trcs(folder) if _parts(trc)["first"]]
    return len({_parts(trc)["trial"] for trc in staged}) < len(staged) and all(map(_has_keypoints, staged))


def _has_keypoints(trc: Path) -> bool:
    labels = {label.casefold() for label in marker_labels(trc)}
    return labels >= _KEYPOINTS and not labels.isdisjoint(_NO_MARKER)


def _is_camera(folder: Path) -> bool:
    return "json" in folder.name.lower() and bool(openpose.list_trials(folder))


def _parts(trc: Path) -> re.Match[str]:
    parts = _STAGE.fullmatch(trc.stem.replace("\n", " "))
    assert parts  # every part but the first is optional
    return parts


def _trcs(folder: Path) -> list[Path]:
    found = visible(folder) if folder.is_dir() else []
    return [path for path in found if path.suffix.lower() == ".trc" and "_scaling" not in path.stem]


def _folders(folder: Path) -> list[Path]:
    return [path for path in visible(folder) if path.is_dir()] if folder.is_dir() else []


def _joined(*names: str) -> str:
    return "/".join(filter(None, names))
