"""The frame rate, which OpenPose's files do not hold. Every time scales with it, so it is never guessed."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gaitplug import InputError, OptionError
from gaitplug.context import Context
from gaitplug.notes import Note
from gaitplug.options import FPS
from gaitplug.system.files import read_text, visible
from gaitplug.video import SUFFIXES

REMEDY = "Give the rate at which it was filmed with --fps."


@dataclass(frozen=True)
class FrameRate:
    fps: float
    notes: tuple[Note, ...] = ()


def frame_rate(folder: Path, trial: str, last_frame: int, context: Context) -> FrameRate:
    """From the user, else from the Pose2Sim project, else from the video that the frames came from."""
    if fps := context[FPS]:
        return FrameRate(fps)
    place = folder.resolve()
    for config in _configs(place):
        if (setting := _setting(config)) == "auto":
            break
        if setting is not None:
            return _taken(setting, config)
    rates = {fps: video for video in _videos(place, trial) if (fps := _video_fps(video, last_frame))}
    if len(rates) == 1:
        return _taken(*rates.popitem())
    found = (
        "the videos of that name differ in rate" if rates else "no Config.toml or matching video gives one"
    )
    raise InputError(folder, f"OpenPose files hold no frame rate, and for {trial} {found}", REMEDY)


def _taken(value: Any, file: Path) -> FrameRate:
    try:
        fps = FPS.parse(value)
    except OptionError:
        raise InputError(file, f"gives an impossible frame rate, {value!r}", REMEDY) from None
    return FrameRate(fps, (Note("inferred", f"The frame rate, {fps:.4g} a second, is from {file.name}."),))


def _project(folder: Path) -> Path:
    """Pose2Sim keeps each camera in `<project>/pose*/<camera>_json`."""
    return folder.parent.parent if folder.parent.name.startswith("pose") else folder.parent


def _configs(folder: Path) -> list[Path]:
    """Nearest first. A batch's file counts only above a trial that has its own."""
    project = _project(folder)
    places = [folder, folder.parent, project]
    if (project / "Config.toml").is_file():
        places.append(project.parent)
    return [place / "Config.toml" for place in places if (place / "Config.toml").is_file()]


def _setting(config: Path) -> Any:
    try:
        project = tomllib.loads(read_text(config)).get("project")
    except tomllib.TOMLDecodeError as error:
        raise InputError(config, f"is not valid TOML ({error})", f"Mend it. Or: {REMEDY}") from None
    return project.get("frame_rate") if isinstance(project, dict) else None


def _videos(folder: Path, trial: str) -> Iterator[Path]:
    """Videos nearby that have the trial's name, as OpenPose and Pose2Sim name their files after the video."""
    for place in dict.fromkeys([folder, folder.parent, _project(folder) / "videos"]):
        for file in visible(place) if place.is_dir() else ():
            if file.suffix.lower() in SUFFIXES and file.stem.casefold() == trial.casefold():
                yield file


def _video_fps(file: Path, last_frame: int) -> float | None:
    """None for a video that cannot be read, or is too short to be where these frames came from."""
    from gaitplug.video.decoding import Video

    try:
        video = Video(file)
    except InputError:
        return None
    return round(video.rate_hz, 3) if video.frame_count >= last_frame else None
