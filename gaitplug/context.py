"""What a provider is handed besides its data: option values, the host and a progress bar."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from gaitplug.errors import OptionError
from gaitplug.host import Host
from gaitplug.options import Option, T

__all__ = ["Context", "Progress", "silent"]

# Use it as `with progress("Finding poses", total) as advance:`, and call `advance(1)` after each piece.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]


@contextmanager
def silent(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A `Progress` that shows nothing."""
    yield lambda steps: None


@dataclass(frozen=True)
class Context:
    """The options of one run, with the host. Make one with `create`."""

    host: Host  # for reaching other providers by name
    values: Mapping[str, Any]  # the options that were given, parsed, by name
    progress: Progress = silent  # shows a progress bar

    @classmethod
    def create(cls, host: Host | None = None, progress: Progress = silent, **options: Any) -> Self:
        """Check the options against those that the host and its providers declare."""
        host = host or Host.installed()
        known = host.options()
        if unknown := sorted(options.keys() - known.keys()):
            raise OptionError(f"Unknown option {', '.join(unknown)}. The options are {', '.join(known)}.")
        values = {
            name: _parsed(known[name], value)
            for name, value in options.items()
            if value is not None and not (isinstance(value, tuple) and not value)
        }
        return cls(host, values, progress)

    def __getitem__(self, option: Option[T]) -> T | None:
        """The user's value, or None if they gave none."""
        return cast("T | None", self.values.get(option.name))

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """With these options, already parsed, in place of any that the user gave."""
        return replace(self, values={**self.values, **values})

    def without(self, *options: Option[Any]) -> Self:
        """As if the user had not given these options."""
        names = {option.name for option in options}
        return replace(self, values={name: v for name, v in self.values.items() if name not in names})

    def all(self, option: Option[T]) -> tuple[T, ...]:
        """The values of a repeatable option."""
        return tuple(self.values.get(option.name, ()))


def _parsed(option: Option[Any], value: Any) -> Any:
    if not option.repeatable:
        return option.parse(value)
    return tuple(map(option.parse, value if isinstance(value, list | tuple) else [value]))
