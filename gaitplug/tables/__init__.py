"""Tables as people save them, and CSV that is safe to open in a spreadsheet."""

from gaitplug.tables.reading import SUFFIXES, Row, Table, has_columns, header_key, parse_number, read_table
from gaitplug.tables.workbook import sheets
from gaitplug.tables.writing import Series, lines_of, write_table

__all__ = [
    "SUFFIXES",
    "Row",
    "Series",
    "Table",
    "has_columns",
    "header_key",
    "lines_of",
    "parse_number",
    "read_table",
    "sheets",
    "write_table",
]
