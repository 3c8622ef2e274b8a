"""Optional dependencies. A missing one answers with the command that installs it."""

import importlib
import importlib.util
import re
import sys
from types import ModuleType

from gaitplug.errors import InputError

__all__ = ["MissingExtra", "remedy", "require"]


class MissingExtra(InputError, ImportError):
    """An optional package is not installed. It is both an `InputError` and an `ImportError`."""


def require(requirement: str, extra: str, module: str | None = None) -> ModuleType:
    """Import an optional package, such as `pandas>=2`, or raise `MissingExtra` with how to install it."""
    package = re.split(r"[^\w.-]", requirement)[0]
    try:
        return importlib.import_module(module or package)
    except ImportError as error:
        absent = isinstance(error, ModuleNotFoundError) and error.name == (module or package).split(".")[0]
        cause = "is not installed" if absent else f"cannot be imported ({error})"
        raise MissingExtra(package, cause, remedy(requirement, extra)) from error


def remedy(requirement: str, extra: str) -> str:
    """The sentence that tells the user how to install a missing package."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    installer = (
        f"{python} -m pip install" if importlib.util.find_spec("pip") else f"uv pip install -p {python}"
    )
    return f'It belongs to the extra `{extra}`. Install it with: {installer} "{requirement}"'
