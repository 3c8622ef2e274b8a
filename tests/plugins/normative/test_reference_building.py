import dataclasses
import json

import numpy as np
import pytest
from click.testing import CliRunner

import gaitplug
from gaitplug import InputError, Signal, Trial
from gaitplug.cli import main
from gaitplug.testing import project, synthetic_walk
from gaitplug_normative import building, curve_table, storage
from gaitplug_normative.scoring import Comparer
from gaitplug_normative.walks import Key, Observed, Walk

PHASE = np.linspace(0, 2 * np.pi, 101)
KNEE = 30 - 25 * np.cos(PHASE)
HEADER = "subject,curve,convention,limb,label," + ",".join(map(str, range(0, 101, 2)))


def run(*arguments):
    return CliRunner().invoke(main, ["reference", *map(str, arguments)])


def person(name, rng):
    shapes = np.array([np.ones(101), np.cos(PHASE), np.sin(PHASE), np.sin(2 * PHASE)])
    own = KNEE + rng.normal(0, 3, 4) @ shapes
    curves = {
        Key(side, "knee_flexion"): Observed(own + rng.normal(0, 2, (2, 4)) @ shapes, "anatomical")
        for side in ("left", "right")
    }
    return Walk(f"person {name}", curves)


def row(subject, values, label="", convention="anatomical", limb="", curve="left_knee_flexion"):
    return f"{subject},{curve},{convention},{limb},{label}," + ",".join(f"{v:.3f}" for v in values[::2])


def write(path, *rows):
    path.write_text("\n".join([HEADER, *rows]), encoding="utf-8")
    return path


def test_people_weigh_the_same_and_atypical_rows_are_left_out(tmp_path):
    rows = [
        *[row("Ann", KNEE - 3)] * 9,
        row("Bob", KNEE),
        row("Cy", KNEE + 3),
        row("Cy", KNEE + 50, "atypical"),
    ]
    done = run("build", write(tmp_path / "curves.csv", *rows), "-o", tmp_path / "lab.json")
    assert done.exit_code == 0, done.output
    assert "no verdict" in done.output
    track = storage.load(tmp_path / "lab.json").tracks["knee_flexion"]
    assert track.mean[0] == pytest.approx(KNEE, abs=0.01)
    assert track.sd[0] == pytest.approx(3, abs=0.01)
    assert "Ann" not in (tmp_path / "lab.json").read_text()
    data = gaitplug.analyze(synthetic_walk(), reference=tmp_path / "lab.json").data["indices"]["normative"]
    assert (data["reference"], data["outside_normal"]) == ("lab", None)


def test_near_and_far_limbs_stay_apart(tmp_path):
    limbs = {"near": KNEE, "far": KNEE - 8}
    rows = [row(name, curve, "", "sagittal", limb) for name in "abc" for limb, curve in limbs.items()]
    tracks = building.build(curve_table.read(write(tmp_path / "curves.csv", *rows)), "lab").tracks
    assert tracks["knee_flexion/near"].mean - tracks["knee_flexion/far"].mean == pytest.approx(8)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([row("a", KNEE), row("b", KNEE)], "2 people"),
        ([row(name, -KNEE) for name in "abc"], "not healthy walking"),
        ([row(name, np.radians(KNEE)) for name in "abc"], "not healthy walking"),
        ([row("a", KNEE, "typcal")], "line 2: label"),
        ([row("a", KNEE, curve="knee")], "line 2: curve"),
        ([row("a", KNEE, convention="sagittal")], "line 2: limb"),
        ([row("a", KNEE)[:-30]], "not an angle"),
        ([row("a", KNEE), row("b", KNEE), row("c", KNEE, "", "sagittal", "near")], "cannot be pooled"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, rows, cause):
    done = run("build", write(tmp_path / "curves.csv", *rows), "-o", tmp_path / "lab.json")
    assert done.exit_code == 1
    assert cause in done.output
    assert not (tmp_path / "lab.json").exists()


def test_the_input_is_not_overwritten(tmp_path):
    table = write(tmp_path / "curves.csv", *(row(name, KNEE) for name in "abc"))
    assert run("build", table, "-o", table).exit_code == 1
    assert table.read_text().startswith(HEADER)


@pytest.mark.parametrize(("people", "groups"), [(8, 24), (30, 6)])
def test_the_limit_flags_about_one_new_person_in_twenty(people, groups):
    rng, outside = np.random.default_rng(1), []
    for _ in range(groups):
        reference = building.build([person(i, rng) for i in range(people)], "lab")
        outside += [
            Comparer(person("new", rng), reference).score() > reference.limit for _ in range(600 // groups)
        ]
    assert 0.01 < np.mean(outside) < 0.1


def test_curves_follow_speed_and_are_not_extrapolated():
    speeds = np.linspace(0.5, 1.6, 12)
    knees = [
        {Key("left", "knee_flexion"): Observed((KNEE + 10 * np.log(v))[None], "anatomical")} for v in speeds
    ]
    reference = building.fit([Walk(str(v), knee, speed_mps=v) for v, knee in zip(speeds, knees, strict=True)])
    means = reference.tracks["knee_flexion"].mean
    assert reference.at(means, 0.7) == pytest.approx(KNEE + 10 * np.log(0.7))
    assert reference.at(means, 0.1) == pytest.approx(KNEE + 10 * np.log(0.5))


def test_saved_and_loaded_it_gives_the_same_result(tmp_path):
    rng = np.random.default_rng(2)
    built, new = building.build([person(i, rng) for i in range(10)], "lab"), person("new", rng)
    storage.save(built, tmp_path / "lab.json")
    loaded = storage.load(tmp_path / "lab.json")
    assert Comparer(new, loaded).score() == pytest.approx(Comparer(new, built).score(), abs=1e-3)
    assert loaded.limit == pytest.approx(built.limit, abs=1e-3)
    assert storage.to_text(loaded) == storage.to_text(built)
    assert (
        Comparer(dataclasses.replace(new, system="markers"), loaded).score() < Comparer(new, loaded).score()
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data.update(version=2), "version 2"),
        (lambda data: data.pop("format"), "not a reference"),
        (lambda data: data.pop("tracks"), "lacks 'tracks'"),
        (lambda data: data.update(limit=float("nan")), "impossible"),
        (lambda data: data["tracks"]["knee_flexion"]["mean"][0].pop(), "not a whole reference"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage, cause):
    data = json.loads((storage.SHIPPED / "adults-3d.json").read_text(encoding="utf-8"))
    damage(data)
    (tmp_path / "lab.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=cause):
        storage.load(tmp_path / "lab.json")


def test_list_and_show():
    assert all(name in run("list").output for name in ("adults-3d", "children-3d", "adults-three-point"))
    assert "Schwartz" in run("show", "children-3d").output
    assert "adults-3d" in run("show", "adults").output


def test_builds_from_a_manifest_of_recordings(tmp_path):
    lines = ["subject,file,label"]
    for number, label in enumerate(["", "typical", "", "atypical"]):
        walk = synthetic_walk(speed_mps=1.1 + 0.1 * number, strides=2, seed=number)
        gaitplug.export(project(walk), to="trial", output=tmp_path / f"{number}.gaitplug")
        lines.append(f"s{number},{number}.gaitplug,{label}")
    (tmp_path / "people.csv").write_text("\n".join(lines))
    done = run(
        "build", tmp_path / "people.csv", "-o", tmp_path / "lab.json", "--angles", "three-point", "--jobs", 1
    )
    assert done.exit_code == 0, done.output
    reference = storage.load(tmp_path / "lab.json")
    assert reference.group["people"] == 3
    assert reference.tracks["elbow_angle/near"].convention == "three-point"


def squats(depth_deg, right_deg=None):
    times_s = np.arange(181) / 30
    bend = (1 - np.cos(np.pi * times_s)) / 2
    depths = {"left": depth_deg, "right": right_deg or depth_deg}
    angles = {f"{side}_knee_flexion": Signal(5 + deg * bend, "anatomical") for side, deg in depths.items()}
    return Trial("squats", times_s, angles=angles)


def test_any_movement_gets_its_own_reference(tmp_path):
    (cycles := tmp_path / "cycles.csv").write_text("start_s,end_s\n0,2\n2,4\n4,6\n")
    for number in range(8):
        (folder := tmp_path / "people" / f"p{number}").mkdir(parents=True)
        gaitplug.export(squats(86 + number), to="trial", output=folder / "squats.gaitplug")
    file, arguments = tmp_path / "squat.json", ("--cycles", cycles, "--jobs", 1)
    assert "--movement" in run("build", tmp_path / "people", "-o", file, *arguments).output
    done = run("build", tmp_path / "people", "-o", file, *arguments, "--movement", "squats")
    assert done.exit_code == 0, done.output

    well, shallow = (
        gaitplug.analyze(trial, cycles=cycles, reference=file).data["indices"]["normative"]
        for trial in (squats(90), squats(90, 60))
    )
    assert (well["outside_normal"], shallow["outside_normal"]) == (False, True)
    text = " ".join(finding["text"] for finding in shallow["findings"])
    assert "right knee" in text
    assert not any(word in text for word in ("left knee", "swing", "stance"))
    assert (
        "built for this movement" in gaitplug.analyze(squats(90), cycles=cycles).data["skipped"]["normative"]
    )
    with pytest.raises(InputError, match="is for walking"):
        gaitplug.analyze(squats(90), cycles=cycles, reference="adults-3d")
    with pytest.raises(InputError, match="is for squats"):
        gaitplug.analyze(synthetic_walk(), reference=file)
