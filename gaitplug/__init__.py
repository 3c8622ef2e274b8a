"""Clinical gait analysis: `load` a recording, or `analyze` one person's trials."""

import importlib.util
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gaitplug.errors import InputError, OptionError
    from gaitplug.exporting import export
    from gaitplug.host.hookspecs import hookimpl
    from gaitplug.inputs.loading import load, load_all
    from gaitplug.session import analyze
    from gaitplug.session.result import Result
    from gaitplug.session.visits import compare
    from gaitplug.trial import Event, Signal, Trial

__all__ = [
    "Event",
    "InputError",
    "OptionError",
    "Result",
    "Signal",
    "Trial",
    "analyze",
    "compare",
    "export",
    "hookimpl",
    "load",
    "load_all",
]
_HOMES = ("errors", "host.hookspecs", "trial", "inputs.loading", "session", "exporting")


def __getattr__(name: str) -> object:
    """Names and modules load on first use, so that the command can handle Ctrl-C before NumPy loads."""
    if name in __all__:
        homes = (importlib.import_module(f"gaitplug.{home}") for home in _HOMES)
        return next(getattr(home, name) for home in homes if hasattr(home, name))
    if name.isidentifier() and not name.startswith("_") and importlib.util.find_spec(f"gaitplug.{name}"):
        return importlib.import_module(f"gaitplug.{name}")
    raise AttributeError(f"module 'gaitplug' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
