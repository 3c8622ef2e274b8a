"""The options and failures of a run, as an anonymised output may state them."""

import dataclasses
import re
from collections.abc import Iterable
from typing import Any

from gaitplug.context import Context
from gaitplug.errors import PROGRAM_FAULT, InputError
from gaitplug.manifest import Entry
from gaitplug.options import ANGLES, ANONYMISE, CONDITION, EVENTS, PROTOCOL, RECORD, SOURCE
from gaitplug.privacy.names import REMOVED
from gaitplug.privacy.words import category, is_ordinary
from gaitplug.trial import Json

_PROVIDERS = {option.name for option in (SOURCE, ANGLES, EVENTS, PROTOCOL)}
# A cause can quote what lies in a file that was never read, so only its known opening is repeated.
_CAUSES = re.compile(
    rf"does not exist|is empty|is cut short|is damaged|cannot be read|{PROGRAM_FAULT}|found no walking"
    r"|is in no format that gaitplug reads|is not a C3D file"
    r"|holds no (recording|frames|points|Timed Up and Go)"
)


def asked(context: Context, entries: Iterable[Entry]) -> Context:
    """One row of a manifest that asks for it anonymises the whole run."""
    if any(entry.options.get(ANONYMISE.name) for entry in entries):
        return dataclasses.replace(context, values={**context.values, ANONYMISE.name: True})
    return context


def without_record(context: Context) -> Context:
    """Of what heads the report, only the affected side and the walking aid stay."""
    private = {option.name for option in (*RECORD, CONDITION) if not option.choices}
    values = {name: value for name, value in context.values.items() if name not in private}
    if aid := context.values.get("walking_aid"):
        values["walking_aid"] = category(aid)
    return dataclasses.replace(context, values=values)


def unnamed(error: InputError, name: str = "a recording") -> InputError:
    cause = known[0] if (known := _CAUSES.match(error.cause)) else "could not be analysed"
    return InputError(name, cause, "The file and the full cause were shown when the analysis was run.")


def written_options(context: Context) -> Json:
    options = context.host.options()

    def written(name: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return [written(name, item) for item in value]
        if isinstance(value, str):
            chosen = name in _PROVIDERS or (name in options and value in options[name].choices)
            return value if chosen or (is_ordinary(value) and not re.search(r"[./\\]", value)) else REMOVED
        return value if isinstance(value, int | float) else REMOVED

    return {name: written(name, value) for name, value in context.values.items()}
