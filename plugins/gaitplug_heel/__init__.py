"""Steps on a calibrated floor, and the networks that find a heel's point on it."""

from gaitplug import hookimpl
from gaitplug.providers import Command, FootfallLocator, LazyCommand
from gaitplug_heel.locator import FloorLocator


@hookimpl
def gaitplug_footfall_locators() -> list[FootfallLocator]:
    return [FloorLocator()]


@hookimpl
def gaitplug_commands() -> list[Command]:
    return [LazyCommand("heel", "train and judge the heel-point networks", "gaitplug_heel.command:command")]
