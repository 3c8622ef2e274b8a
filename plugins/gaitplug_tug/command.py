"""`gaitplug tug`: `analyze` with the tug protocol, and options that are given once for each attempt."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from gaitplug.cli import analyze, support
from gaitplug.errors import OptionError
from gaitplug.host import Host
from gaitplug.inputs import Entry, Input
from gaitplug.options import CONDITION, CYCLES, PDF, PROTOCOL, Option
from gaitplug.record import pools
from gaitplug.report import pdf
from gaitplug.session import Session
from gaitplug_tug import display
from gaitplug_tug.index import DUAL_TASK, PLAIN
from gaitplug_tug.options import FRONT, FRONT_OFFSET

ONCE_EACH = " With several attempts, give it once for each, in their order, dual-task ones last."


@support.flags(option for option in Host.installed().options().values() if option not in (PROTOCOL, CYCLES))
@click.command("tug")
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True, type=support.PATH)
@support.output_flag
@click.option(
    "--dual-task", metavar="VIDEO", type=support.PATH, multiple=True, help="An attempt with a second task."
)
@click.option(FRONT.flag, metavar="VIDEO", multiple=True, help=FRONT.help + ONCE_EACH)
@click.option(FRONT_OFFSET.flag, metavar="NUMBER", multiple=True, help=FRONT_OFFSET.help + ONCE_EACH)
@support.no_report_flag
def command(
    videos: Sequence[Path], dual_task: Sequence[Path], output: Path | None, no_report: bool, **options: Any
) -> None:
    """Time a Timed Up and Go and its phases. Each VIDEO is one attempt of the same person."""
    if options[PDF.name]:
        pdf.browser()
    if dual_task and options[CONDITION.name]:
        raise OptionError("Label the attempts with either --dual-task or --condition.")
    paths = [*videos, *dual_task]
    own = {option.name: _each(option, options.pop(option.name), paths) for option in (FRONT, FRONT_OFFSET)}
    own[CONDITION.name] = [(PLAIN,)] * len(videos) + [(DUAL_TASK,)] * len(dual_task) if dual_task else []
    inputs: Sequence[Input] = paths
    if any(own.values()):
        inputs = [
            Entry("", "", path, {name: values[i] for name, values in own.items() if values})
            for i, path in enumerate(paths)
        ]
    result = Session(support.create_context(options | {PROTOCOL.name: "tug"})).run(inputs)
    for pool in pools(result.data):
        if data := pool["indices"].get("tug"):
            click.echo(display.in_words(data))
    analyze.finish(result, output or analyze.folder_for(result, videos[0]), report=not no_report)


def _each(option: Option[Any], typed: Sequence[str], paths: Sequence[Path]) -> list[Any]:
    if typed and len(typed) != len(paths):
        raise OptionError(f"Give {option.flag} once for each attempt: {len(paths)}, and not {len(typed)}.")
    return [option.parse(value) for value in typed]
