"""The cells of an Excel workbook as text, much as Excel would save them to CSV."""

import re
import warnings
import zipfile
import zlib
from datetime import datetime
from pathlib import Path
from typing import Any

from gaitplug.errors import InputError
from gaitplug.system.files import MAX_TEXT_BYTES

SUFFIXES = (".xlsx", ".xlsm")
# openpyxl has no error of its own for damage. The XML parser's is a SyntaxError.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    LookupError,
    ValueError,
    SyntaxError,
)


def sheets(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, by its title."""
    import openpyxl

    try:
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):  # of styles that it drops
            if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > MAX_TEXT_BYTES:
                raise InputError(path, f"unpacks to more than {MAX_TEXT_BYTES // 10**6} MB", "Split it.")
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            return {sheet.title: _rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror or error})", "Check the path.") from None
    except _DAMAGE as error:
        remedy = "Open it in Excel, and save it again as .xlsx with no password."
        raise InputError(path, f"cannot be read as a workbook ({error})", remedy) from None


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs state too small a size, which would cut rows off
    return [[_text(cell.value, cell.number_format) for cell in row] for row in sheet.rows]


def _text(value: object, number_format: str | None) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) is int and re.fullmatch("0+", number_format or ""):  # a subject shown as 007
        return str(value).zfill(len(number_format or ""))
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value).strip()
