"""A trial as pandas and xarray objects (the extra `frames`). All are copies."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gaitplug import extras
from gaitplug.trial import Json, Signal, Trial

PANDAS, XARRAY = "pandas>=2.1", "xarray>=2024.1"
Variables = dict[str, Any]


def trial_to_pandas(trial: Trial) -> Any:
    pandas = extras.require(PANDAS, "frames")
    columns = {
        f"{name}_{axis}_{trial.unit}": values
        for name, point in trial.points.items()
        for axis, values in zip("xyz", point.T, strict=False)
    }
    columns |= {f"{name}_confidence": values for name, values in trial.confidence.items()}
    signals = {f"{name}_{signal.unit}": signal for name, signal in {**trial.angles, **trial.kinetics}.items()}
    columns |= {name: signal.values for name, signal in signals.items()}
    frame = pandas.DataFrame(columns, index=pandas.Index(trial.times_s.copy(), name="time_s"), copy=True)
    frame.attrs = _facts(trial) | {"conventions": {name: s.convention for name, s in signals.items()}}
    return frame


def trial_to_xarray(trial: Trial) -> Any:
    xarray = extras.require(XARRAY, "frames")
    coords: Variables = {"time_s": trial.times_s.copy()}
    variables: Variables = {}
    if trial.points:
        coords |= {"point": list(trial.points), "axis": list("xyz" if trial.space == "lab" else "xy")}
        positions = np.stack(list(trial.points.values()), axis=1)
        variables["position"] = (("time_s", "point", "axis"), positions, {"units": trial.unit})
    if trial.points and trial.confidence:
        unknown = np.full(len(trial.times_s), np.nan)
        confidence = np.stack([trial.confidence.get(name, unknown) for name in trial.points], axis=1)
        variables["confidence"] = (("time_s", "point"), confidence)
    for name, dimension, signals in (("angles", "angle", trial.angles), ("kinetics", "load", trial.kinetics)):
        if signals:
            coords |= _described(dimension, signals)
            variables[name] = (("time_s", dimension), np.stack([s.values for s in signals.values()], axis=1))
    for field in ("time_s", "side", "kind", "origin") if trial.events else ():
        variables[f"event_{field}"] = ("event", [getattr(event, field) for event in trial.events])
    return xarray.Dataset(variables, coords, _facts(trial))


def _described(dimension: str, signals: Mapping[str, Signal]) -> Variables:
    return {
        dimension: list(signals),
        f"{dimension}_unit": (dimension, [signal.unit for signal in signals.values()]),
        f"{dimension}_convention": (dimension, [signal.convention for signal in signals.values()]),
    }


def _facts(trial: Trial) -> Json:
    history = "\n".join(f"{note.kind}: {note.text}" for note in trial.history)
    return {"name": trial.name, "source": trial.source, "space": trial.space, "history": history}
