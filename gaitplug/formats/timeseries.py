"""What TRC and MOT files share: a line of column names above a row of numbers for each frame."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gaitplug.errors import InputError
from gaitplug.notes import Note
from gaitplug.system import files
from gaitplug.tables import reading
from gaitplug.trial import Array, Mask

__all__ = ["one_word"]

HEAD_CHARACTERS = 1 << 17  # holds the names of several thousand columns
MAX_CELLS = 100_000_000
_SPACES = " "
_EXPORT_AGAIN = "Export it again. From a spreadsheet, save it as tab-delimited or CSV text."


@dataclass(frozen=True)
class Header:
    delimiter: str
    line: int  # from 1
    names: list[str]
    above: list[list[str]]  # the cells of each line before it that is not blank


def head_of(path: Path) -> str:
    """The start of a file, enough to recognise it by; empty if it cannot be read."""
    try:
        with path.open("rb") as stream:
            return files.decoded(stream.read(HEAD_CHARACTERS))
    except OSError:
        return ""


def find_header(text: str, required: Sequence[str], file: Path) -> Header | None:
    head = "\n".join(text[:HEAD_CHARACTERS].split("\n")[: reading.MAX_TITLE_ROWS])
    for spaced in (False, True):
        lines = _tabbed(head) if spaced else head
        try:
            delimiter, line, names = reading.find_header(file, lines, required)
        except InputError:
            continue
        above = [cells for number, cells in reading.split_rows(file, lines, delimiter) if number < line]
        return Header(_SPACES if spaced else delimiter, line, names, above)
    return None


def not_this_format(text: str, file: Path, lacks: str) -> InputError:
    if "\0" in text[:100]:
        return InputError(file, "is not text", _EXPORT_AGAIN)
    return InputError(file, f"has no {lacks}" if text.strip() else "is empty", _EXPORT_AGAIN)


def read_rows(
    text: str, file: Path, header: Header, *, skip: int, width: int, stated: int | None, group: int = 0
) -> tuple[Array, list[Note]]:
    """The (rows, width) numbers after the first `skip` lines, with NaN for empty cells.

    `stated` is the header's count of rows. A row may lack whole groups of `group` cells at its end.
    """
    lines, delimiter = text.split("\n")[skip:], header.delimiter
    blank = f' \t\r"{delimiter}'
    filled = sum(bool(line.strip(blank)) for line in lines)
    if filled * width > MAX_CELLS:
        raise InputError(file, f"holds more than {MAX_CELLS:,} numbers", "Split it.")
    notes = []
    if filled and lines[-1].strip(blank):  # with no line break after it, its last number may be cut
        cells = len(lines[-1].split(None if delimiter == _SPACES else delimiter))
        if cells < width or filled < (stated or 0):
            raise InputError(file, "is cut short: it ends in the middle of a row", _EXPORT_AGAIN)
    if not filled:
        raise InputError(file, "has no complete row of numbers", _EXPORT_AGAIN)
    if stated and filled < stated - 1:
        text = f"{file.name} holds {filled} of the {stated} frames that it states, so it may be cut short."
        notes.append(Note("warning", text))
    rows = _plain_rows([line.rstrip(blank) for line in lines], delimiter)
    if rows is None or rows.shape[1] != width:
        rows = _any_rows(lines, file, delimiter, skip, width, group)
    rows[~(np.abs(rows) < 1e30)] = np.nan  # infinities, and the largest float, mark gaps
    return rows, notes


def advancing(times_s: Array, file: Path) -> tuple[Mask, list[Note]]:
    """The rows whose time is later than the one before. Solvers write a time twice when they restart."""
    if not np.isfinite(times_s).all():
        raise InputError(file, f"has no time in row {np.isfinite(times_s).argmin() + 1}", _EXPORT_AGAIN)
    steps_s = np.diff(times_s, prepend=-np.inf)
    if (steps_s < 0).any():
        cause = f"its time runs backwards in row {(steps_s < 0).argmax() + 1}"
        raise InputError(file, cause, "Keep one trial in each file, in order of time.")
    if (repeats := int((steps_s == 0).sum())) > max(2, len(times_s) // 50):
        cause = f"{repeats} of its rows repeat the time of the row before"
        raise InputError(file, cause, "Export it again with more decimals in the time column.")
    text = f"Rows of {file.name} that repeat the time before them were left out: {repeats}."
    return steps_s > 0, [Note("left_out", text)] if repeats else []


def count_in(text: str) -> int | None:
    """A header's count, which may be missing or damaged."""
    return int(text) if text.isdecimal() and len(text) < 12 else None


def write_rows(path: Path, head: Sequence[str], rows: Array, formats: str | Sequence[str]) -> None:
    body = io.StringIO()
    np.savetxt(body, rows, fmt=formats, delimiter="\t")
    text = "\n".join([*head, body.getvalue().replace("nan", "NaN")])
    path.write_text(text, encoding="utf-8", newline="\n")


def one_word(name: str) -> str:
    """A name without spaces, at which OpenSim's older readers would split it."""
    return "_".join(name.split())


def _tabbed(text: str) -> str:
    return "\n".join("\t".join(line.split()) for line in text.split("\n"))


def _plain_rows(lines: list[str], delimiter: str) -> Array | None:
    """The fast way, for a file with a number in every cell."""
    if delimiter != ",":
        lines = [line.replace(",", ".") for line in lines]
    try:
        return np.loadtxt(lines, delimiter=delimiter.strip(_SPACES) or None, comments=None, ndmin=2)
    except ValueError:
        return None


def _any_rows(lines: list[str], file: Path, delimiter: str, skip: int, width: int, group: int) -> Array:
    text = "\n".join(lines)
    text, separator = (_tabbed(text), "\t") if delimiter == _SPACES else (text, delimiter)
    rows = []
    for line, cells in reading.split_rows(file, text, separator):
        missing = width - len(cells)
        padded = delimiter != _SPACES and lines[line - 1].count(delimiter) >= width - 1
        whole_groups = delimiter != _SPACES and group and missing % group == 0
        if missing < 0 or (missing and not padded and not whole_groups):
            cause = f"line {skip + line} has {len(cells)} values for {width} columns"
            raise InputError(file, cause, _EXPORT_AGAIN)
        rows.append(np.array(_numbers(cells, file, skip + line) + [np.nan] * missing))
    return np.array(rows).reshape(-1, width)


def _numbers(cells: list[str], file: Path, line: int) -> list[float]:
    try:
        return [float(cell) if cell else np.nan for cell in cells]
    except ValueError:
        return [_number(cell, file, line) for cell in cells]


def _number(cell: str, file: Path, line: int) -> float:
    try:
        # Programs built for Windows print NaN as `-nan(ind)` or `1.#QNAN`.
        return np.nan if "nan(" in cell or ".#" in cell else reading.parse_number(cell)
    except ValueError:
        raise InputError(file, f"line {line}: {cell[:40]!r} is not a number", _EXPORT_AGAIN) from None
