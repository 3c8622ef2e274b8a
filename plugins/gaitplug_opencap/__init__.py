"""Sessions of OpenCap and OpenCap Monocular, and their gait scalars as opencap-processing defines them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from gaitplug import InputError, Trial, hookimpl
from gaitplug.markers import MARKER_MAP
from gaitplug.providers import Index, PoseSource

if TYPE_CHECKING:
    from gaitplug.analysis import Analysis, Measure
    from gaitplug.context import Context
    from gaitplug.report import Section
    from gaitplug.trial import Json
    from gaitplug_opencap.layout import Files


class OpenCap(PoseSource):
    name = "opencap"
    system = "markerless"
    summary = "markers and OpenSim angles from an OpenCap session, its zip or one of its files"
    rank = 20
    options = (MARKER_MAP,)

    def recognises(self, path: Path) -> bool:
        return bool(_trials(path))

    def only_by_name(self, path: Path) -> bool:
        from gaitplug.formats import opensim
        from gaitplug_opencap.layout import DRAFT

        return opensim.is_twin(path) or (path.is_file() and path.stem.endswith(DRAFT))

    def trials(self, path: Path, context: Context) -> list[str]:
        return list(_trials(path))

    def read(self, path: Path, name: str, context: Context) -> Trial:
        from gaitplug_opencap.reading import read_trial

        if (files := _trials(path).get(name)) is None:
            raise InputError(path, f"holds no OpenCap trial {name!r}", "Give the session's folder or zip.")
        return read_trial(name, files, context)


class OpenCapScalars(Index):
    name = "opencap"
    summary = "gait scalars under opencap-processing's names and definitions"

    def lacks(self, analysis: Analysis, context: Context) -> str | None:
        if not any(trial.trial.source == OpenCap.name for trial in analysis.trials):
            return "is for OpenCap recordings"
        from gaitplug_opencap import scalars

        return None if any(map(scalars.suits, analysis.trials)) else "needs OpenCap's markers"

    def compute(self, analysis: Analysis, context: Context) -> Json:
        from gaitplug_opencap import scalars

        return scalars.compute(analysis)

    def measures(self, data: Json) -> list[Measure]:
        from gaitplug_opencap import section

        return section.measures(data)

    def section(self, data: Json) -> Section:
        from gaitplug_opencap import section

        return section.section(data)


def _trials(path: Path) -> dict[str, Files]:
    if not path.is_dir() and path.suffix.lower() not in (".zip", ".trc", ".mot"):
        return {}
    from gaitplug_opencap import layout

    return layout.trials(path)


@hookimpl
def gaitplug_pose_sources() -> list[PoseSource]:
    return [OpenCap()]


@hookimpl
def gaitplug_indices() -> list[Index]:
    return [OpenCapScalars()]
