"""The only code that runs ezc3d. A worker process runs this file alone, so it imports nothing of ours."""

import contextlib
import math
from pathlib import Path
from typing import Any

import numpy as np
from ezc3d import ezc3d

_CHAR, _BYTE, _INT = -1, 1, 2


def check() -> None:
    """Runs ezc3d on no file."""
    ezc3d.c3d()


def parse(path: Path) -> dict[str, Any]:
    """The parameters, frame rate and header events; or, as `damage`, why ezc3d refuses them."""
    with contextlib.chdir(path.parent):  # on Windows, ezc3d cannot open a path with accents in it
        try:
            c3d = ezc3d.c3d(path.name)
        except (OSError, ValueError, RuntimeError, IndexError, MemoryError) as error:  # those of C++
            return {"damage": ascii(str(error))[1:-1][:120]}
    header = c3d.header()
    parameters: dict[str, dict[str, Any]] = {}
    for group in c3d.parameters().groups():  # Nexus may write PROCESSING twice, and leave one empty
        own = parameters.setdefault(group.name().strip().upper(), {})
        own.update({_text(p.name()): _value(p) for p in group.parameters()})
    return {
        "parameters": parameters,
        "rate_hz": header.frameRate(),
        "header_events": list(zip(map(_text, header.eventsLabel()), header.eventsTime(), strict=False)),
    }


def _value(parameter: Any) -> Any:
    kind = parameter.type()
    if kind == _CHAR:
        return [_text(text) for text in parameter.valuesAsString()]
    read = {_BYTE: parameter.valuesAsByte, _INT: parameter.valuesAsInt}.get(kind, parameter.valuesAsDouble)
    values, shape = np.array(read(), dtype=float), parameter.dimension()[::-1]
    return values.reshape(shape) if values.size == math.prod(shape) else values


def _text(text: str) -> str:
    """ezc3d hands on bytes that are not UTF-8 as surrogates, which could never be printed or saved."""
    return text.encode(errors="surrogateescape").decode(errors="replace").replace("\0", " ").strip()
