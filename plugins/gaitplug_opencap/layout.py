"""Which of a session's files belong to which trial.

    written by        markers                                   angles
    the web app       MarkerData/                               OpenSimData/Kinematics/
    opencap-core      MarkerData/<route>/PostAugmentation*/     OpenSimData/<route>/Kinematics/
    LabValidation     MarkerData/<route>/                       OpenSimData/<route>/IK/
    Monocular         MarkerData/<trial>/                       OpenSim/IK/<trial>/

A route is a way of measuring, such as `OpenPose_default`, `Video/HRNet/2-cameras` or `Mocap`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from gaitplug import InputError
from gaitplug.formats import opensim
from gaitplug.formats.trc import marker_labels
from gaitplug_opencap import entries
from gaitplug_opencap.entries import MARKERS, MONOCULAR_OPENSIM, OPENSIM, Entry

STATIC = "neutral"
DRAFT = "wham_result"  # ends the name of Monocular's first estimate, which it then optimises
_METADATA = "sessionMetadata.yaml"
_ANGLE_FOLDERS = {"Kinematics", "IK"}


@dataclass(frozen=True)
class Files:
    trc: Entry | None
    mot: Entry | None
    metadata: Entry | None = None
    static: "Files | None" = None
    is_static: bool = False
    is_mocap: bool = False  # optical markers, recorded beside the video to validate it
    condition: str | None = None
    shared_mot: Entry | None = None  # fitted to these markers or to others of their name
    refusal: InputError | None = None  # raised on reading, so that the sessions beside it go on


@dataclass(frozen=True)
class _Place:
    """Where in its session a TRC or MOT lies."""

    entry: Entry
    top: str
    folders: tuple[str, ...]  # below `top`, without those that say only what kind of file it is
    trial: str

    @property
    def route(self) -> tuple[str, ...]:
        return tuple(folder for folder in self.folders if not folder.startswith("PostAugmentation"))

    @property
    def is_mocap(self) -> bool:
        return "mocap" in map(str.casefold, self.folders)


def trials(path: Path) -> dict[str, Files]:
    """The trials of a session's folder or zip, or the one that a TRC or MOT belongs to."""
    if path.is_dir():
        return _in_sessions(entries.in_folder(path))
    if path.suffix.lower() == ".zip":
        try:
            return _in_sessions(entries.in_zip(path))
        except InputError as error:
            return {path.stem: Files(None, None, refusal=error)}
    file = path.resolve()
    if top := next((p for p in file.parents if p.name in (MARKERS, OPENSIM, MONOCULAR_OPENSIM)), None):
        found = _in_sessions(entries.in_folder(top.parent), with_drafts=True)
        if own := {_trial_of(file.stem): f for f in found.values() if Entry(file) in (f.trc, f.mot)}:
            return own
    return _loose(path)


def _in_sessions(found: Mapping[PurePosixPath, Entry], *, with_drafts: bool = False) -> dict[str, Files]:
    sessions: dict[PurePosixPath, list[_Place]] = defaultdict(list)
    for name in sorted(found, key=lambda name: (len(name.parts), name)):
        if top := _top_of(name):
            trial = _trial_of(name.stem)
            folders = (f for f in name.parent.relative_to(top).parts if f not in {*_ANGLE_FOLDERS, trial})
            sessions[top.parent].append(_Place(found[name], top.name, tuple(folders), trial))
    return {
        f"{session.name}/{trial}" if len(sessions) > 1 else trial: files
        for session, places in sessions.items()
        for trial, files in _named(
            places if with_drafts else _finished(places), found.get(session / _METADATA)
        )
    }


def _trial_of(stem: str) -> str:
    return stem.removesuffix("_LSTM")


def _top_of(name: PurePosixPath) -> PurePosixPath | None:
    """The session's folder of markers or of OpenSim's results, if this is a trial's file in it."""
    suffix = name.suffix.lower()
    for top in name.parents:
        below = set(name.parent.relative_to(top).parts)
        if suffix == ".trc" and top.name == MARKERS and "PreAugmentation" not in below:
            return top
        if suffix == ".mot" and top.name in (OPENSIM, MONOCULAR_OPENSIM) and below & _ANGLE_FOLDERS:
            return top
    return None


def _finished(places: list[_Place]) -> list[_Place]:
    finished = [place for place in places if not place.trial.endswith(DRAFT)]
    return finished if any(place.top == MARKERS for place in finished) else places


def _named(places: Sequence[_Place], metadata: Entry | None) -> Iterator[tuple[str, Files]]:
    """The first file of a name gives that name to its trial, and the others add their folders."""
    paired = _paired(places)
    names: dict[_Place, str] = {}
    for place in paired:
        unique = "/".join((*place.folders, place.entry.path.stem))
        names[place] = unique if place.trial in names.values() else place.trial
    # One walk that was measured in two ways is not two walks.
    apart = len({p.trial for p in paired}) < len(paired) or len({p.is_mocap for p in paired}) > 1
    for place, files in paired.items():
        condition = "/".join(place.folders) if apart and place.folders else None
        is_static = place.trial.casefold() == STATIC
        paired[place] = replace(
            files, metadata=metadata, is_static=is_static, is_mocap=place.is_mocap, condition=condition
        )
    statics = {f.condition: f for f in reversed(paired.values()) if f.is_static and f.trc}
    for place in sorted(paired, key=names.__getitem__):
        files = paired[place]
        static = statics.get(files.condition) or (None if files.is_mocap else statics.get(None))
        yield names[place], files if files.is_static else replace(files, static=static)


def _paired(places: Sequence[_Place]) -> dict[_Place, Files]:
    """Each TRC with the MOT that was fitted to it, and each MOT that has no TRC."""
    paired = {place: Files(place.entry, None) for place in places if place.top == MARKERS}
    mots = [place for place in places if place.top != MARKERS]
    routed = {(trc.route, trc.trial) for trc in paired}
    for mot in sorted(mots, key=lambda mot: (mot.route, mot.trial) not in routed):
        free = [p for p, files in paired.items() if p.trial == mot.trial and files.trc and not files.mot]
        owners = _owners(mot, free)
        if len(owners) == 1:
            paired[owners[0]] = Files(owners[0].entry, mot.entry)
        elif owners:
            paired |= {trc: Files(trc.entry, None, shared_mot=mot.entry) for trc in owners}
        elif mot.top == OPENSIM:
            paired[mot] = Files(None, mot.entry)
    return paired


def _owners(mot: _Place, trcs: Sequence[_Place]) -> list[_Place]:
    """The markers that these angles may be from. People sort only one kind of file into folders, too."""
    owners = [trc for trc in trcs if trc.route == mot.route] or [
        trc for trc in trcs if not (trc.route and mot.route) and trc.is_mocap == mot.is_mocap
    ]
    return [trc for trc in owners if trc.folders == mot.folders] or owners


def _loose(path: Path) -> dict[str, Files]:
    """Files copied out of their session are known by their markers."""
    trc = path if path.suffix.lower() == ".trc" else opensim.trc_beside(path)
    if trc is None or not _has_our_markers(trc):
        return {}
    mot, metadata, neutral = (
        Entry(file) if file and file.is_file() else None
        for file in (opensim.mot_beside(trc), trc.with_name(_METADATA), trc.with_stem(STATIC))
    )
    files = Files(Entry(trc), mot, metadata, is_static=trc.stem.casefold() == STATIC)
    if neutral and not files.is_static and _has_our_markers(neutral.file):
        files = replace(files, static=Files(neutral, None, metadata, is_static=True))
    return {trc.stem: files}


def _has_our_markers(trc: Path) -> bool:
    """Pose2Sim predicts the same markers, but has no `midHip`."""
    return {"midhip", "r_calc"} <= {label.casefold().removesuffix("_study") for label in marker_labels(trc)}
