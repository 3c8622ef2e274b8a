"""The `gaitplug` command."""

import atexit
import gc
import importlib
import io
import sys
from typing import Any

import click

from gaitplug.errors import InputError, OptionError
from gaitplug.host import Host

BUILT_IN = ("analyze", "compare", "demo", "export", "info", "plugins")


class Commands(click.Group):
    """Imports only the command that is run, and turns our errors into a message and an exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*BUILT_IN, *(command.name for command in Host.installed().commands)]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in BUILT_IN:
            return importlib.import_module(f"gaitplug.cli.{cmd_name}").command
        provider = Host.installed().commands.by_name.get(cmd_name)
        return provider.command() if provider else None

    def invoke(self, ctx: click.Context) -> Any:
        for plugin, why in Host.installed().broken.items():
            click.echo(f"Skipped the broken plugin {plugin}: {why}", err=True)
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except OptionError as error:
            raise click.UsageError(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            remedy = "Check that the folder can be written to and that the disk has room."
            raise click.ClickException(
                f"{error.filename or 'output'}: {error.strerror or error}. {remedy}"
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="gaitplug", prog_name="gaitplug")
def main() -> None:
    """Clinical gait analysis: a recording in, a report out."""
    atexit.register(gc.freeze)  # or a tenth of a short run goes on searching SciPy for garbage at exit
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path may hold what the terminal cannot show
