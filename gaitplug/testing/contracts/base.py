"""What every provider owes, and the tools that the other contracts share."""

import copy
import dataclasses
import pickle
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np
from click.testing import CliRunner

from gaitplug import providers
from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.host import Host, missing_members
from gaitplug.system import files

REQUIRED_METHODS = {
    *("recognises", "read", "write", "command"),
    *("lacks", "measure", "detect", "mark", "locate", "curves", "compute"),
}


def state(value: Any) -> Any:
    """A copy of nested data that `==` compares exactly, with NaN equal to itself."""
    if isinstance(value, np.ndarray):
        return value.shape, hash(value.tobytes())
    if dataclasses.is_dataclass(value):
        return state(vars(value))
    if isinstance(value, Mapping):
        return {key: state(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [state(item) for item in value]
    return repr(float(value)) if isinstance(value, float) else value


def contents(folder: Path) -> dict[Path, str]:
    return {path: files.sha256_of(path) if path.is_file() else "" for path in folder.rglob("*")}


def sent_to_a_worker(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


@contextmanager
def on(scene: str) -> Iterator[None]:
    """Say in a failure which input caused it."""
    try:
        yield
    except Exception as error:
        error.add_note(f"The input was: {scene}")
        raise


def declines(reason: object) -> bool:
    assert reason is None or (isinstance(reason, str) and reason), "lacks must give a reason or None"
    return reason is not None


def assert_helpful(error: InputError) -> None:
    assert error.file and error.cause and error.remedy, "an InputError names the file, the cause and a remedy"


def context_with(provider: providers.Provider | None, options: Mapping[str, Any]) -> Context:
    """Works whether or not the provider is installed."""
    host = copy.copy(Host.installed())
    host._options = host.options() | {
        option.name: option for option in (provider.options if provider else ())
    }
    return Context.create(host, **options)


class ProviderContract:
    """What every provider owes. The contract of each kind includes it."""

    provider: Any  # set it to the provider to test
    options: Mapping[str, Any] = MappingProxyType({})  # as a user would give them
    protocol: ClassVar[type]

    @property
    def context(self) -> Context:
        """A context with `options`, whether or not the provider is installed."""
        return context_with(self.provider, self.options)

    def fresh(self) -> Any:
        """The provider as it was before any test ran it."""
        return copy.deepcopy(self.provider)

    def test_is_complete_and_describes_itself(self) -> None:
        provider = self.provider
        assert not missing_members(provider, self.protocol), f"it is not a complete {self.protocol.__name__}"
        for name in REQUIRED_METHODS & set(dir(self.protocol)):
            # A subclass that forgets one inherits the protocol's, which does nothing.
            assert getattr(type(provider), name) is not getattr(self.protocol, name), f"it must define {name}"
        assert re.fullmatch(r"[a-z0-9][a-z0-9_-]*", self.provider.name), "a name is one lower-case word"
        assert self.provider.summary.strip(), "`gaitplug plugins` needs a summary"
        assert self.provider.rank is None or isinstance(self.provider.rank, int)

    def test_options_serve_as_keywords_and_flags(self) -> None:
        known = Host.installed().options()
        for option in self.provider.options:
            assert option.name.isidentifier() and option.help, f"{option.flag} needs a Python name and a help"
            assert known.get(option.name, option).type is option.type, (
                f"{option.flag} has another type already"
            )

    def test_can_be_sent_to_a_worker(self) -> None:
        assert sent_to_a_worker(self.provider).name == self.provider.name


class CommandContract(ProviderContract):
    """Checks that a command has help."""

    protocol = providers.Command

    def test_explains_itself(self) -> None:
        command = self.provider.command()
        assert command.help, "the command needs a docstring"
        assert CliRunner().invoke(command, ["--help"], catch_exceptions=False).exit_code == 0
