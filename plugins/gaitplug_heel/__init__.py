"""Steps on a calibrated floor, and the networks that find a heel's point on it."""

from typing import TYPE_CHECKING

from gaitplug import hookimpl
from gaitplug.providers import Command, FootfallLocator
from gaitplug_heel.locator import FloorLocator

if TYPE_CHECKING:
    import click


class Heel(Command):
    name = "heel"
    summary = "train and judge the heel-point networks"

    def command(self) -> "click.Command":
        from gaitplug_heel.command import command

        return command


@hookimpl
def gaitplug_footfall_locators() -> list[FootfallLocator]:
    return [FloorLocator()]


@hookimpl
def gaitplug_commands() -> list[Command]:
    return [Heel()]
