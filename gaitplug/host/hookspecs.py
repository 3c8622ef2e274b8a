"""The hooks. Each returns providers, which the host registers by name; see `gaitplug.providers`."""

from collections.abc import Iterable

import pluggy

from gaitplug import providers

hookspec = pluggy.HookspecMarker("gaitplug")
hookimpl = pluggy.HookimplMarker("gaitplug")  # the decorator for each hook of a plugin


@hookspec
def gaitplug_pose_sources() -> Iterable[providers.PoseSource]:
    """Readers that turn files into trials (`--source`)."""
    return ()


@hookspec
def gaitplug_angle_models() -> Iterable[providers.AngleModel]:
    """Ways to get joint angles (`--angles`)."""
    return ()


@hookspec
def gaitplug_event_detectors() -> Iterable[providers.EventDetector]:
    """Ways to find foot strikes and foot offs (`--events`)."""
    return ()


@hookspec
def gaitplug_protocols() -> Iterable[providers.TaskProtocol]:
    """Tasks that a person performs, such as `walk`."""
    return ()


@hookspec
def gaitplug_footfall_locators() -> Iterable[providers.FootfallLocator]:
    """Ways to place each foot strike on the floor."""
    return ()


@hookspec
def gaitplug_curve_sources() -> Iterable[providers.CurveSource]:
    """Curves over the cycle besides angles, such as forces. Every one that fits runs."""
    return ()


@hookspec
def gaitplug_indices() -> Iterable[providers.Index]:
    """Scores and sections computed from one person's cycles."""
    return ()


@hookspec
def gaitplug_exporters() -> Iterable[providers.Exporter]:
    """Writers for `gaitplug export --to`."""
    return ()


@hookspec
def gaitplug_commands() -> Iterable[providers.Command]:
    """Subcommands of `gaitplug`."""
    return ()
