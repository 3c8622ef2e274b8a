import math
from datetime import date

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gaitplug.errors import InputError
from gaitplug.system import files
from gaitplug.tables.reading import read_table
from gaitplug.tables.writing import write_table


def read(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(row.text("subject"), row.number("height_m")) for row in read_table(path, ["subject"]).rows]


@pytest.mark.parametrize(
    "text",
    [
        "subject,height_m\nZoë,1.75\nb,\n",
        "\ufeffSubject;Height (m)\r\nZoë;1,75\r\nb;\r\n",
        " SUBJECT \theight m\t\rZoë\t1,75\t\rb\tNA",
        "sep=;\nsubject;height_m\n;\nZoë;1,75\n\nb\n;\n",
        'Spring visit; room 2,,\n\n,subject, height_m\n,"Zoë", "1,75"\n,b,\n',
    ],
)
def test_every_way_of_saving_reads_alike(tmp_path, text):
    assert read(tmp_path, text) == [("Zoë", 1.75), ("b", None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("subject,height_m\n\na,tall\n", "line 3: height_m 'tall' is not a number"),
        ("subject,height_m\na,inf\n", "'inf' is not a number"),
        ("subject,height_m\na,1,75\n", "line 2: '75' lies beyond the last column"),
        ('subject,height_m\na,"1,750"\n', "decimal or a thousands comma"),
        ("subject,Subject\na,b\n", "two columns"),
        ("name,height_m\n", "names the columns subject"),
        ("", "is empty"),
        (b"\xd0\xcf\x11\xe0\0\0\0 an old workbook", "Save it as .xlsx or CSV"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    path = tmp_path / "out.csv"
    write_table(path, ["=a", "b"], [["@x", -1.5], ["-1", np.float64(0.25)], [None, math.nan]])
    assert path.read_text().splitlines() == ["'=a,b", "'@x,-1.5", "'-1,0.25", ","]


@given(st.text('=+-@,;"é a\n', min_size=1).filter(lambda t: t == t.strip()), st.floats(-1e9, 1e9))
def test_what_is_written_reads_back(tmp_path_factory, text, number):
    path = tmp_path_factory.mktemp("table") / "out.csv"
    write_table(path, ["name", "value"], [[text, number]])
    (row,) = read_table(path, ["name", "value"]).rows
    assert (row.text("name"), row.number("value")) == (text, number)


@given(
    st.lists(st.text("Zoë RenéSøüñ€µ°½Œ=#!", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=4)
)
@example(["µV", "€5"])
def test_each_encoding_gives_the_same_text(names):
    text = "subject\n" + "\n".join(f"a{name}z" for name in names)
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        assert files.decoded(text.replace("\n", "\r\n").encode(encoding)) == text


def test_names_beyond_windows_1252_survive_in_utf_8():
    text = "subject,file\nMüller,1,5\n" + "Иван" + ",w.c3d\nRené,=-#@!!\n"
    assert files.decoded(text.encode()) == text


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet.sheet_state = "hidden" if title == "old" else "visible"
        sheet["A5"].number_format = "000"
    book.save(path)
    return path


def test_a_workbook_reads_as_its_csv_would(tmp_path):
    rows = [
        ["Spring\nvisit"],
        [],
        ["Subject", "Height (m)", "date"],
        ["Zoë, jr", 1.75, date(2027, 1, 31)],
        [7],
    ]
    path = workbook(tmp_path / "a.XLSX", notes=[["who"]], old=[["subject"], ["gone"]], cohort=rows)
    read = [
        (r.line, r.text("subject"), r.number("height_m"), r.text("date"))
        for r in read_table(path, ["subject"]).rows
    ]
    assert read == [(4, "Zoë, jr", 1.75, "2027-01-31"), (5, "007", None, "")]


def test_a_workbook_with_two_such_tables_or_cut_short_is_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", patients=[["subject"], ["a"]], controls=[["subject"], ["b"]])
    with pytest.raises(InputError, match="both the sheets 'patients' and 'controls'"):
        read_table(path, ["subject"])
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read_table(path, ["subject"])
