"""A cohort's tables depend neither on how its manifest was saved nor on --anonymise."""

import csv
import os
import sys

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from gaitplug.cli import main
from tests.cohort import recordings

TABLES = ("outcomes.csv", "curves.csv", "group_outcomes.csv", "group_curves.csv")
HEADER = ["subject", "file", "visit", "condition", "group", "bmi"]
COHORT = [
    ("Zoë", "", "barefoot", "patients", "23.456789"),
    ("René", "", "rocker sole", "patients", "21"),
    ("Søren", "", "rocker sole", "controls", ""),
    ("Müller", "", "ToeOFF", "controls", "30.5"),
]


@pytest.fixture(scope="module")
def walks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walks")
    return [recordings.write(folder / f"w{n}.c3d", speed_mps=1.1 + 0.04 * n) for n in range(5)]


def rows_of(people, walks):
    return [
        HEADER,
        *([subject, str(walk), *rest] for (subject, *rest), walk in zip(people, walks, strict=False)),
    ]


def saved(path, rows, delimiter=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(rows)
    return path


def read(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


def batch(manifest, output, *flags):
    done = CliRunner().invoke(
        main, ["batch", str(manifest), "-o", str(output), "--no-report", *map(str, flags)]
    )
    assert done.exit_code == 0, done.output
    return {name: read(output / name) for name in TABLES}


def test_each_way_that_excel_saves_gives_the_same_tables(tmp_path, walks):
    rows, book = rows_of(COHORT, walks), openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    control = batch(saved(tmp_path / "control.csv", rows), tmp_path / "control")
    assert {row[0] for row in control["outcomes.csv"][1:]} == {"Zoë", "René", "Søren", "Müller"}
    for manifest in (
        saved(tmp_path / "windows.csv", rows, ";", "cp1252"),
        saved(tmp_path / "unicode.txt", rows, "\t", "utf-16"),
        tmp_path / "book.xlsx",
    ):
        assert batch(manifest, tmp_path / manifest.stem) == control


PEOPLE = st.tuples(
    st.sampled_from(["Zoë", "René", "P01", "Smith"]),
    st.sampled_from(["", "baseline", "2026-03-01"]),
    st.sampled_from(["", "barefoot", "rocker sole", "ToeOFF", "Smith brace"]),
    st.sampled_from(["", "patients", "Geneva", "Lyon"]),
    st.sampled_from(["", "21", "23.456789"]),
)


@settings(max_examples=6, phases=[Phase.explicit, Phase.generate])
@given(st.lists(PEOPLE, min_size=3, max_size=5))
@example(COHORT)
@example([(name, "", "rocker sole", "Geneva", "") for name in ("Zoë", "René", "P01", "Smith")])
def test_anonymising_changes_no_number_and_no_grouping(tmp_path_factory, walks, people):
    folder = tmp_path_factory.mktemp("cohort")
    manifest = saved(folder / "manifest.csv", rows_of(people, walks))
    named = batch(manifest, folder / "named")
    coded = batch(manifest, folder / "coded", "--anonymise", "--key", folder / "key.csv")
    key = {code: name for _, code, name in read(folder / "key.csv")}
    assert not {row[0] for row in coded["outcomes.csv"]} & {subject for subject, *_ in people}
    for name in TABLES:
        assert sorted([key.get(cell, cell) for cell in row] for row in coded[name]) == sorted(named[name])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_names_from_an_old_windows_archive_are_read_as_text(tmp_path, walks, monkeypatch):
    walk = tmp_path / "study" / os.fsdecode(b"M\xfcller/G\xe4ng.c3d")
    walk.parent.mkdir(parents=True)
    walk.write_bytes(walks[0].read_bytes())
    assert batch(tmp_path / "study", tmp_path / "out")["outcomes.csv"][1][0] == "Müller"
    monkeypatch.chdir(walk.parent)
    done = CliRunner().invoke(main, ["analyze", str(walk)])
    assert done.exit_code == 0, done.output
    assert read(walk.parent / "gaitplug-Gäng" / "cycles.csv")[1][0] == "Gäng"
    for to in ("c3d", "trc", "mot", "trial"):
        assert CliRunner().invoke(main, ["export", str(walk), "--to", to, "-o", "copies"]).exit_code == 0
