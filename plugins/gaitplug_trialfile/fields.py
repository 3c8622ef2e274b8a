"""Dataclasses to JSON and back, by their annotations, so that a new field is stored without a change here.

Only what the annotations name is ever built, and each value is checked against them.
"""

import dataclasses
import functools
import types
import typing
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gaitplug.trial import Details

_PLAIN: dict[Any, tuple[type, ...]] = {str: (str,), bool: (bool,), int: (int,), float: (float, int)}


class UnknownFieldError(ValueError):
    """The data was written by a version whose dataclass has more fields."""


def encode(value: Any, hint: Any, store: Callable[[NDArray[Any]], str]) -> Any:
    """JSON data, in which each array is the name that `store` gives it."""
    kind, inner = form_of(hint)
    if kind == "optional":
        return None if value is None else encode(value, inner, store)
    if kind == "record":
        return {name: encode(getattr(value, name), field, store) for name, field in inner.items()}
    if kind == "mapping":
        return {key: encode(item, inner, store) for key, item in value.items()}
    if kind == "tuple":
        return [encode(item, inner, store) for item in value]
    if kind == "array":
        return store(np.asarray(value))
    return value.as_posix() if kind == "path" else value


def decode(data: Any, hint: Any, fetch: Callable[[str], NDArray[Any]]) -> Any:
    """Raises `ValueError` or `TypeError` where the data does not fit the annotation."""
    kind, inner = form_of(hint)
    if kind == "optional":
        return None if data is None else decode(data, inner, fetch)
    if kind == "record":
        if unknown := _checked(data, dict).keys() - inner.keys():
            raise UnknownFieldError(min(unknown)[:40])
        return hint(**{name: decode(item, inner[name], fetch) for name, item in data.items()})
    if kind == "mapping":
        return {key: decode(item, inner, fetch) for key, item in _checked(data, dict).items()}
    if kind == "tuple":
        return tuple(decode(item, inner, fetch) for item in _checked(data, list))
    if kind in ("array", "path"):
        return (fetch if kind == "array" else Path)(_checked(data, str))
    if kind == "choice" and data not in inner:
        raise ValueError(f"a value is not one of {', '.join(map(str, inner))}")
    return _checked(data, *inner) if kind == "plain" else data


@functools.cache
def form_of(hint: Any) -> tuple[str, Any]:
    """How an annotation is stored, and what it holds. Raises `NotImplementedError` if it cannot be."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType) and len(arguments) == 2 and types.NoneType in arguments:
        return "optional", next(argument for argument in arguments if argument is not types.NoneType)
    if dataclasses.is_dataclass(hint):
        hints = typing.get_type_hints(hint)
        return "record", {field.name: hints[field.name] for field in dataclasses.fields(hint)}
    if hint is Details:
        return "mapping", Any
    if origin in (Mapping, dict) and arguments[0] is str:
        return "mapping", arguments[1]
    if origin is tuple and arguments[1:] == (...,):
        return "tuple", arguments[0]
    if origin in (np.ndarray, NDArray):
        return "array", None
    if origin is Literal:
        return "choice", arguments
    if hint in _PLAIN:
        return "plain", _PLAIN[hint]
    if hint in (Path, Any):
        return "path" if hint is Path else "json", None
    raise NotImplementedError(f"a trial file cannot hold {hint}")


def _checked(data: Any, *kinds: type) -> Any:
    if type(data) not in kinds:
        raise TypeError(f"{type(data).__name__} in place of {kinds[0].__name__}")
    return data
