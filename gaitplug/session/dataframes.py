"""A result as pandas and xarray objects (the extra `frames`). All are copies."""

from typing import Any

import numpy as np

from gaitplug import extras
from gaitplug.errors import OptionError
from gaitplug.pipeline.curves import POINTS
from gaitplug.pipeline.spatiotemporal import PARAMETERS
from gaitplug.record import pools
from gaitplug.session.result import TABLES, Result
from gaitplug.trial import Array, Json
from gaitplug.trial.dataframes import PANDAS, XARRAY, Variables

RESULT_TABLES = (*TABLES, "steps")
TEXT_COLUMNS = {
    "trial",
    "side",
    "kind",
    "origin",
    "curve",
    "unit",
    "convention",
    "limb",
    "label",
    "condition",
}


def result_to_pandas(result: Result, table: str) -> Any:
    if table not in RESULT_TABLES:
        raise OptionError(f"There is no table {table!r}. The tables are {', '.join(RESULT_TABLES)}.")
    columns, rows = result.table(table)
    frame = extras.require(PANDAS, "frames").DataFrame(list(rows), columns=columns)
    # A number that was never measured would otherwise be a column of None.
    return frame.astype({c: float for c in columns if c not in TEXT_COLUMNS and frame[c].isna().all()})


def result_to_xarray(result: Result) -> Any:
    xarray = extras.require(XARRAY, "frames")
    pairs = [(trial, cycle) for trial in result.data["trials"] for cycle in trial["cycles"]]
    cycles, conditions = [cycle for _, cycle in pairs], pools(result.data)
    units = {name: curve["unit"] for pool in conditions for name, curve in pool["curves"].items()}
    names = list(dict.fromkeys([*units, *(name for cycle in cycles for name in cycle["curves"])]))
    conventions = [[t["conventions"][n] if n in cycle["curves"] else "" for n in names] for t, cycle in pairs]
    variables: Variables = {
        "curves": (("cycle", "curve", "pct"), _stacked([cycle["curves"] for cycle in cycles], names)),
        "convention": (("cycle", "curve"), np.array(conventions, str).reshape(len(cycles), len(names))),
    }
    for statistic in ("mean", "sd"):
        pooled = [{name: curve[statistic] for name, curve in pool["curves"].items()} for pool in conditions]
        variables[f"curve_{statistic}"] = (("condition", "curve", "pct"), _stacked(pooled, names))
    for name, parameter in PARAMETERS.items():
        variables[name] = ("cycle", np.array([c.get(name) for c in cycles], float), {"units": parameter.unit})
    coords = {
        "condition": [pool["condition"] or "" for pool in conditions],
        "curve": np.array(names, str),
        "unit": ("curve", np.array([units.get(name, "") for name in names], str)),
        "pct": np.arange(POINTS),
        "trial": ("cycle", [trial["name"] for trial, _ in pairs]),
        "trial_condition": ("cycle", [trial["condition"] or "" for trial, _ in pairs]),
        **{key: ("cycle", [cycle[key] or "" for cycle in cycles]) for key in ("side", "limb", "label")},
        **{key: ("cycle", [cycle[key] for cycle in cycles]) for key in ("start_s", "end_s")},
    }
    return xarray.Dataset(variables, coords)


def _stacked(groups: list[Json], names: list[str]) -> Array:
    """(groups, names, 101), with NaN where a group lacks a curve."""
    rows = [group.get(name, [None] * POINTS) for group in groups for name in names]
    return np.array(rows, float).reshape(len(groups), len(names), POINTS)
