"""Group means. Each person counts once, however many cycles they walked."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gaitplug.pipeline import gathered_pct
from gaitplug.record import plain
from gaitplug.tables import write_table
from gaitplug.trial import Array
from gaitplug_batch import tables
from gaitplug_batch.outcomes import OutcomeKey, is_circular
from gaitplug_batch.visit import Rows


class Group(NamedTuple):
    covariates: tuple[str, ...]
    visit: str
    condition: str


class Mean:
    """Running mean and SD (Welford 1962)."""

    def __init__(self, size: int) -> None:
        self.people, self._mean, self._squares = 0, np.zeros(size), np.zeros(size)

    def add(self, values: Sequence[float]) -> None:
        self.people += 1
        change = np.array(values, dtype=float) - self._mean
        self._mean += change / self.people
        self._squares += change**2 * (1 - 1 / self.people)

    @property
    def mean(self) -> Array:
        return self._mean.round(9)  # or the order of people would decide how a tie is rounded later

    @property
    def sd(self) -> Array:
        return np.sqrt(self._squares / (self.people - 1)).round(9) if self.people > 1 else self.mean * np.nan


class CircularMean(Mean):
    """The mean of times in the gait cycle, where 98 % and 2 % average to 0 %."""

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._values: list[float] = []

    def add(self, values: Sequence[float]) -> None:
        self.people += 1
        self._values += values

    @property
    def mean(self) -> Array:
        return gathered_pct(np.array(self._values)).mean(keepdims=True).round(9)

    @property
    def sd(self) -> Array:
        return (
            gathered_pct(np.array(self._values)).std(ddof=1, keepdims=True) if self.people > 1 else super().sd
        )


Means = dict[Group, dict[OutcomeKey, Mean]]


class Groups:
    def __init__(self, by: Sequence[str]) -> None:
        self.by = by
        self.outcomes: Means = {}
        self.curves: Means = {}

    def add(self, visit: str, rows: Rows) -> None:
        group = Group(tuple(rows.covariates.get(name, "") for name in self.by), visit, rows.condition)
        numbers = [(o.kind, [o.value]) for o in rows.outcomes if o.value is not None]
        curves = [(c.kind, c.mean) for c in rows.curves]
        for means, pairs in ((self.outcomes, numbers), (self.curves, curves)):
            own = means.setdefault(group, {})
            for kind, values in pairs:
                if kind not in own:
                    own[kind] = (CircularMean if is_circular(kind) else Mean)(len(values))
                own[kind].add(values)

    def write(self, folder: Path) -> None:
        start = [*tables.headers(self.by), "visit", "condition"]
        numbers = (
            [*cells, *kind, mean.people, plain(mean.mean[0]), plain(mean.sd[0])]
            for cells, kind, mean in _flat(self.outcomes)
        )
        write_table(
            folder / "group_outcomes.csv", [*start, *OutcomeKey._fields, "people", "mean", "sd"], numbers
        )
        points = (
            [*cells, *tables.curve_cells(kind), mean.people, pct, *pair]
            for cells, kind, mean in _flat(self.curves)
            for pct, pair in enumerate((np.column_stack([mean.mean, mean.sd]).round(3) + 0.0).tolist())
        )
        write_table(
            folder / "group_curves.csv", [*start, *tables.CURVE_KIND, "people", "pct", "mean", "sd"], points
        )


def _flat(means: Means) -> Iterator[tuple[list[str], OutcomeKey, Mean]]:
    for group, own in means.items():
        yield from (([*group.covariates, group.visit, group.condition], *item) for item in own.items())
