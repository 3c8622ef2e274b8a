"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from gaitplug.system import files

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Series(NamedTuple):
    """Rows that differ only in some columns of finite numbers, as those of a curve do."""

    before: Sequence[object]  # the cells that start every row
    numbers: Sequence[Sequence[float | None]]  # the cells that change, by column
    after: Sequence[object]  # the cells that end every row

    def rows(self) -> Iterator[list[object]]:
        """Each row in full."""
        return ([*self.before, *row, *self.after] for row in zip(*self.numbers, strict=True))

    def text(self) -> str:
        """The rows as CSV. The cells around the numbers are formatted once, and the numbers in one call."""
        from pydantic_core import to_json

        start, end = lines_of([[*self.before, 0]]).removesuffix("0\r\n"), lines_of([[0, *self.after]])[1:]
        cells = to_json(list(zip(*self.numbers, strict=True))).decode()[2:-2].replace("null", "")
        return start + cells.replace("],[", end + start) + end if len(self.numbers[0]) else ""


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write UTF-8 CSV. None and NaN are empty; text that looks like a formula gets a leading apostrophe."""
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(map(_cell, row) for row in chain([columns], rows))


def write_series(path: Path, columns: Sequence[str], series: Iterable[Series]) -> None:
    """As `write_table`, and many times as fast."""
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write(lines_of([columns]))
        stream.writelines(one.text() for one in series)


def lines_of(rows: Iterable[Iterable[object]]) -> str:
    """Rows as `write_table` writes them."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        text = value if value.isascii() else files.printable(value)
        return f"'{text}" if text.startswith(FORMULA_STARTS) else text
    if value != value:  # only NaN differs from itself
        return None
    return _cell(str(value)) if isinstance(value, Path) else value
