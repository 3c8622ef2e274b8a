import csv
import json
import os
import re
import sys
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

import gaitplug
from benchmarks import batch as ways
from gaitplug.cli import main
from tests.cohort.recordings import write

ODD = "=1+1/../<b>x"
MANIFEST = f"""subject,file,condition,group,side
A,a1.c3d,slow,g,left
A,a2.c3d,slow,g,left
A,a3.c3d,fast,g,left
A,static.c3d,,g,left
A,cut.c3d,slow,g,left
{ODD},b1.c3d,slow,g,right
C,cut.c3d,slow,g,
C,absent.c3d,slow,g,
"""


def run(*arguments, status=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def rows(path, **wanted):
    with path.open(encoding="utf-8", newline="") as stream:
        return [row for row in csv.DictReader(stream) if wanted.items() <= row.items()]


def result(folder):
    return json.loads((folder / "result.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for name, speed_mps in {"a1": 1.0, "a2": 1.02, "a3": 1.4, "b1": 0.8, "static": 0}.items():
        write(folder / f"{name}.c3d", speed_mps)
    (folder / "cut.c3d").write_bytes((folder / "a1.c3d").read_bytes()[:9000])
    (folder / "all.csv").write_text(MANIFEST, encoding="utf-8")
    run("batch", folder / "all.csv", "-o", folder / "out")
    return folder


def test_a_persons_result_is_that_of_analyze(study):
    (study / "a.csv").write_text("".join(MANIFEST.splitlines(keepends=True)[:6]))
    run("analyze", study / "a.csv", "-o", study / "a", "--no-report")
    files = [study / f"{name}.c3d" for name in ("a1", "a2", "a3", "static", "cut")]
    by_hand = gaitplug.analyze([file.resolve() for file in files], condition=["slow", "fast=a3"]).to_dict()
    ours = result(study / "out" / "subjects" / "A")
    assert [trial["static"] for trial in ours["trials"]] == ["static"] * 3
    for key in ours.keys() - {"created", "options", "subject"}:
        assert ours[key] == result(study / "a")[key] == by_hand[key], key


def test_analyze_refuses_a_cohort(study):
    assert "gaitplug batch" in run("analyze", study / "all.csv", "-o", study / "none", status=1)


def test_people_weigh_the_same_and_conditions_stay_apart(study):
    speeds = rows(study / "out" / "group_outcomes.csv", outcome="speed_mps", side="both")
    assert [(r["group"], r["condition"], r["people"]) for r in speeds] == [
        ("g", "slow", "2"),
        ("g", "fast", "1"),
    ]
    assert [float(r["mean"]) for r in speeds] == pytest.approx([0.9, 1.4], abs=0.01)
    point = {"curve": "knee_flexion", "side": "left", "pct": "70", "condition": "slow"}
    first, second = (float(row["mean"]) for row in rows(study / "out" / "curves.csv", **point))
    (mean,) = rows(study / "out" / "group_curves.csv", **point)
    assert first == result(study / "out" / "subjects" / "A")["curves"]["left_knee_flexion"]["mean"][70]
    assert float(mean["mean"]) == pytest.approx((first + second) / 2, abs=0.001)
    assert float(mean["sd"]) == pytest.approx(abs(first - second) / 2**0.5, abs=0.001)


def test_each_cycles_outcomes_are_tabled_as_the_result_has_them(study):
    wanted = {"subject": "A", "condition": "slow", "outcome": "knee_flexion_max_deg", "side": "left"}
    (row,) = rows(study / "out" / "outcomes.csv", **wanted)
    ours = result(study / "out" / "subjects" / "A")
    assert float(row["value"]) == ours["outcomes"]["knee_flexion_max_deg"]["left"]["mean"]
    assert row["convention"] == ours["curves"]["left_knee_flexion"]["convention"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_no_text_stops_nothing(tmp_path):
    folder = tmp_path / "tree" / os.fsdecode(b"Jos\xe9")
    write(folder / "walk.c3d")
    (folder / "empty.c3d").touch()
    assert "trials: 1, failures: 1" in run("batch", folder.parent, "-o", tmp_path / "out", "--no-report")


def test_every_failure_is_listed_and_every_link_leads_to_a_report(study):
    failures = rows(study / "out" / "failures.csv")
    assert [row["subject"] for row in failures] == ["A", "C", "C"]
    page = (study / "out" / "index.html").read_text(encoding="utf-8")
    assert page.count("is cut short") == 2
    assert "does not exist" in page
    links = {unquote(link) for link in re.findall(r'<a href="(subjects[^"]+)"', page)}
    assert len(links) == 2
    assert all(link.endswith("report.html") and (study / "out" / link).is_file() for link in links)


def test_a_subjects_name_stays_text(study):
    assert ODD not in (study / "out" / "index.html").read_text(encoding="utf-8")
    for name in ("outcomes.csv", "curves.csv"):
        assert {row["subject"] for row in rows(study / "out" / name, covariate_side="right")} == {f"'{ODD}"}


def test_only_what_changed_is_redone(tmp_path):
    tree, out = tmp_path / "tree", tmp_path / "tree" / "out"
    walks = {name: write(tree / name / "walk.c3d") for name in "AB"}

    def redone(*flags):
        before = {path: path.stat().st_mtime_ns for path in out.glob("subjects/*/result.json")}
        assert "failures: 0" in run("batch", tree, "-o", out, "--no-report", *flags)
        after = sorted(out.glob("subjects/*/result.json"))
        return "".join(path.parent.name for path in after if path.stat().st_mtime_ns != before.get(path))

    assert redone() == "AB"
    walks["A"].touch()
    assert redone() == ""
    write(walks["A"], 1.0)
    assert redone() == "A"
    corrections = tree / "B" / "walk.c3d.gaitplug.json"
    corrections.write_text('{"version": 1, "trials": {}}')
    assert redone() == "B"
    corrections.unlink()
    (out / "subjects" / "A" / "cycles.csv").unlink()
    assert redone() == "AB"
    assert redone("--age", "30") == "AB"
    for record in (out / ".gaitplug").glob("*.json"):
        record.write_text("{")
    assert redone("--age", "30") == "AB"

    walks["B"].write_bytes(b"")
    run("batch", tree, "-o", out, "--age", "30")
    assert [path.parent.name for path in out.glob("subjects/*/re*")] == ["A", "A"]


def test_a_folder_that_turns_out_to_hold_two_people_is_parted(tmp_path):
    tree, out = tmp_path / "tree", tmp_path / "out"
    write(tree / "healthy" / "ann.c3d", 1.0, subject=("Lab model", 1.62, 58.0))
    run("batch", tree, "-o", out, "--no-report")
    write(tree / "healthy" / "bob.c3d", 1.4, subject=("Lab model", 1.84, 80.0))
    assert "state different heights" in run("batch", tree, "-o", out, "--no-report")
    speeds = {r["subject"]: float(r["value"]) for r in rows(out / "outcomes.csv", outcome="speed_mps")}
    assert speeds == pytest.approx({"healthy/ann": 1.0, "healthy/bob": 1.4}, abs=0.01)
    assert not (out / "subjects" / "healthy" / "result.json").exists()


def test_mistakes_in_the_command_are_usage_errors(study):
    for flags in (["--by", "sex"], ["--angles", "none"], ["--jobs", "0"], ["--height", "175"]):
        run("batch", study / "all.csv", "-o", study / "none", *flags, status=2)
    run("batch", study, "-o", study, status=2)


def test_a_cohort_with_nothing_analysed_exits_with_1(tmp_path):
    (tmp_path / "all.csv").write_text("subject,file\nA,absent.c3d")
    assert "none of its recordings" in run("batch", tmp_path / "all.csv", "-o", tmp_path / "out", status=1)
    assert "does not exist" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def on_one_core(study):
    people = [(study / "static.c3d", [study / f"{name}.c3d"]) for name in ("a1", "a3", "b1")]
    damaged = ways.write_cohort(study / "tree", people, trials=30, damaged_every=7)
    run("batch", study / "tree", "-o", study / "one", "--no-report", "--jobs", "1")
    assert len(rows(study / "one" / "failures.csv")) == damaged == 4
    return ways.tables_of(study / "one")


def test_two_cores_killed_and_resumed_give_the_same_tables(study, on_one_core, tmp_path):
    assert re.search("since the last run: [1-7]", ways.killed_and_resumed(study / "tree", tmp_path))
    assert ways.tables_of(tmp_path) == on_one_core


def test_a_cluster_that_loses_a_worker_gives_the_same_tables(study, on_one_core, tmp_path):
    pytest.importorskip("distributed")
    ways.on_a_failing_cluster(study / "tree", tmp_path)
    assert ways.tables_of(tmp_path) == on_one_core


def test_one_recording_under_two_people_is_pointed_out(study, tmp_path):
    (tmp_path / "all.csv").write_text(f"subject,file\nA,{study / 'a1.c3d'}\nB,{study / 'a1.c3d'}")
    assert "a1 for A and for B" in run("batch", tmp_path / "all.csv", "-o", tmp_path / "out", "--no-report")
