"""`gaitplug review`: a local web app to analyse a visit, look at every step and correct it."""

from gaitplug import hookimpl
from gaitplug.providers import Command, LazyCommand


@hookimpl
def gaitplug_commands() -> list[Command]:
    summary = "Open the app for analysing, checking and correcting in a browser"
    return [LazyCommand("review", summary, "gaitplug_review.command:command")]
