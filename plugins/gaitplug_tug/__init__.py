"""The Timed Up and Go: its protocol, its index, a second camera, and `gaitplug tug`."""

from gaitplug import hookimpl
from gaitplug.providers import Command, FootfallLocator, Index, LazyCommand, TaskProtocol
from gaitplug_tug.index import TugIndex
from gaitplug_tug.protocol import Tug
from gaitplug_tug.two_cameras import TwoCameras


@hookimpl
def gaitplug_protocols() -> list[TaskProtocol]:
    return [Tug()]


@hookimpl
def gaitplug_footfall_locators() -> list[FootfallLocator]:
    return [TwoCameras()]


@hookimpl
def gaitplug_indices() -> list[Index]:
    return [TugIndex()]


@hookimpl
def gaitplug_commands() -> list[Command]:
    return [LazyCommand("tug", "Time a Timed Up and Go and its phases", "gaitplug_tug.command:command")]
