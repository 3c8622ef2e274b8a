"""Optional dependencies. A missing one answers with the command that installs it."""

import importlib
import importlib.util
import re
import sys
from types import ModuleType

from gaitplug.errors import InputError

__all__ = ["MissingExtra", "remedy", "require"]


class MissingExtra(InputError, ImportError):
    """The command line prints it like any `InputError`; Python code can catch `ImportError`."""


def require(requirement: str, extra: str, module: str | None = None) -> ModuleType:
    """Import a package of an extra, given as pyproject.toml gives it, such as `pandas>=2`."""
    package = re.split(r"[^\w.-]", requirement)[0]
    try:
        return importlib.import_module(module or package)
    except ImportError as error:
        absent = isinstance(error, ModuleNotFoundError) and error.name == (module or package).split(".")[0]
        cause = "is not installed" if absent else f"cannot be imported ({error})"
        raise MissingExtra(package, cause, remedy(requirement, extra)) from error


def remedy(requirement: str, extra: str) -> str:
    """Names the package itself: no index holds gaitplug, so `gaitplug[extra]` could fetch a stranger's."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    installer = (
        f"{python} -m pip install" if importlib.util.find_spec("pip") else f"uv pip install -p {python}"
    )
    return f'It belongs to the extra `{extra}`. Install it with: {installer} "{requirement}"'
