"""Pose2Sim projects, and the files of its single-camera sibling Sports2D."""

from pathlib import Path

from gaitplug import InputError, Trial, hookimpl
from gaitplug.context import Context
from gaitplug.markers import MARKER_MAP
from gaitplug.providers import PoseSource


class Pose2Sim(PoseSource):
    name = "pose2sim"
    system = "markerless"
    summary = "the most processed stage of each trial in a Pose2Sim project or batch"
    rank = 22
    options = (MARKER_MAP,)

    def recognises(self, path: Path) -> bool:
        if not _could_be_ours(path):
            return False
        from gaitplug_pose2sim import project

        return bool(project.triangulated(path) or project.cameras(path))

    def only_by_name(self, path: Path) -> bool:
        from gaitplug_pose2sim import project

        return project.is_twin(path)

    def trials(self, path: Path, context: Context) -> list[str]:
        from gaitplug_pose2sim import project

        return [*project.triangulated(path), *project.filmed(path, context)]

    def read(self, path: Path, name: str, context: Context) -> Trial:
        from gaitplug_pose2sim import project, reading

        if stages := project.triangulated(path).get(name):
            return reading.read_triangulated(name, stages, context)
        if camera := project.filmed(path, context).get(name):
            return reading.read_camera(name, camera, context)
        raise InputError(path, f"holds no Pose2Sim trial {name!r}", "Give the folder with Config.toml.")


class Sports2D(PoseSource):
    name = "sports2d"
    summary = "2D keypoints and angles from Sports2D's pixel, metre and angle files"
    rank = 24
    options = (MARKER_MAP,)

    def recognises(self, path: Path) -> bool:
        if not _could_be_ours(path):
            return False
        from gaitplug_pose2sim import sports2d_files

        return bool(sports2d_files.videos(path))

    def trials(self, path: Path, context: Context) -> list[str]:
        from gaitplug_pose2sim import sports2d_files

        return list(sports2d_files.videos(path))

    def read(self, path: Path, name: str, context: Context) -> Trial:
        from gaitplug_pose2sim import sports2d, sports2d_files

        if people := sports2d_files.videos(path).get(name):
            return sports2d.read_video(name, people, context)
        raise InputError(path, f"holds no Sports2D results of {name!r}", "Give the folder that it wrote.")


def _could_be_ours(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (".trc", ".mot")


@hookimpl
def gaitplug_pose_sources() -> list[PoseSource]:
    return [Pose2Sim(), Sports2D()]
