"""Every kind of file that a command reads, cut short or with bytes changed, through the whole command.

GAITPLUG_FUZZ_CASES sets how many damaged copies of each are tried.
"""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import gaitplug
from benchmarks import damage, damage_files
from gaitplug import InputError
from gaitplug.cli import main
from gaitplug.testing import project, synthetic_walk
from gaitplug_blazepose import weights

CASES = int(os.environ.get("GAITPLUG_FUZZ_CASES", 5))


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    damage_files.recordings(folder)
    damage_files.results(folder)
    return folder


def check(kind, folder, cases):
    kind.write(folder)
    assert damage.run(folder, kind.command) == damage.RESULT
    for seed in range(cases):
        with damage.damaging(folder, kind, seed):
            assert damage.run(folder, kind.command) in (damage.RESULT, damage.REFUSAL), seed


@pytest.mark.parametrize("kind", damage_files.MADE + damage_files.OUR_OWN, ids=lambda kind: kind.name)
def test_damage_ends_in_a_result_or_a_message(kind, tmp_path, monkeypatch):
    if kind.is_video:
        try:
            monkeypatch.setenv("GAITPLUG_MODELS", str(weights.folder()))
        except InputError as error:
            pytest.skip(f"needs the pose networks: {error.cause}")
    check(kind, tmp_path, CASES)


@pytest.mark.parametrize("kind", [k for k in damage_files.PUBLIC if not k.is_video], ids=lambda k: k.name)
def test_damage_to_public_recordings_does_too(data, kind, tmp_path):
    check(kind, tmp_path, CASES // 2)


@pytest.mark.parametrize("error", [KeyError("x"), SystemExit(3)])
def test_a_crash_counts_as_neither(sound, error, monkeypatch):
    def crash(*_):
        raise error

    monkeypatch.setattr("gaitplug.pipeline.run", crash)
    assert damage.run(sound, "analyze walk.c3d") not in (damage.RESULT, damage.REFUSAL)


def test_names_as_people_save_them_change_nothing(sound, tmp_path):
    folder = tmp_path / "Séance d'été (1)"
    folder.mkdir()
    shutil.copy(sound / "walk.c3d", folder / "Marche nº 1.C3D")
    (folder / "._Marche nº 1.C3D").write_bytes(b"\x00\x05\x16\x07")
    (folder / "Thumbs.db").write_bytes(b"\xd0\xcf")
    data = gaitplug.analyze(folder).data
    assert (data["failed"], data["curves"]) == ([], gaitplug.analyze(sound / "walk.c3d").data["curves"])


def test_ctrl_c_while_writing_leaves_earlier_results_whole(sound, tmp_path, monkeypatch):
    def interrupted(self):
        raise KeyboardInterrupt

    output = shutil.copytree(sound / "before", tmp_path / "out")
    monkeypatch.setattr(gaitplug.Result, "to_html", interrupted)
    assert CliRunner().invoke(main, ["analyze", str(sound / "walk.c3d"), "-o", str(output)]).exit_code == 1
    assert {p.name: p.read_bytes() for p in output.iterdir()} == {
        p.name: p.read_bytes() for p in (sound / "before").iterdir()
    }


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room_bytes", [0, 1000, 100_000])
def test_a_full_disk_leaves_a_cohorts_results_whole(sound, tmp_path, room_bytes):
    import resource

    def written():
        return {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}

    (tmp_path / "all.csv").write_text(f"subject,file\nA,{sound / 'walk.c3d'}")
    arguments = ["batch", str(tmp_path / "all.csv"), "-o", str(tmp_path / "out"), "--no-report"]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    before = written()
    done = subprocess.run(
        [sys.executable, "-m", "gaitplug", *arguments, "--age", "50"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, room_bytes)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, written()) == (1, before)
    assert "the disk has room" in done.stderr


def test_a_full_disk_is_not_blamed_on_the_recording(sound, monkeypatch):
    def full(self, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="temporary folder"):
        gaitplug.analyze(sound / "walk.c3d")


def test_a_large_file_that_is_no_video_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("gaitplug.video.source.SLOW_TO_HASH_BYTES", 100)
    monkeypatch.setattr("gaitplug.video.source.sha256_of", lambda path: pytest.fail("it was read"))
    (tmp_path / "walk.mp4").write_bytes(bytes(1000))
    with pytest.raises(InputError, match="is not a video"):
        gaitplug.load(tmp_path / "walk.mp4")


@pytest.mark.parametrize(("slowed", "is_questioned"), [(1, False), (2, True), (4, True)])
def test_slow_motion_is_questioned(slowed, is_questioned):
    seen = project(synthetic_walk(strides=3, rate_hz=30 * slowed))
    [trial] = gaitplug.analyze(seen.replace(times_s=slowed * seen.times_s, events=())).data["trials"]
    assert any("slow motion" in text for text in trial["warnings"]) == is_questioned


def test_copies_count_once_and_walks_from_two_folders_are_pointed_out(sound, tmp_path):
    for name in ("pre/walk.c3d", "pre/walk - Copy.c3d"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(sound / "walk.c3d", tmp_path / name)
    gaitplug.export(synthetic_walk(strides=3, name="other"), "c3d", tmp_path / "post")
    data = gaitplug.analyze(tmp_path / "pre").data
    [copies] = data["warnings"]
    assert "copies of each other" in copies and len(data["trials"]) == 1
    assert "different folders" in gaitplug.analyze(tmp_path).data["warnings"][1]
    assert gaitplug.analyze(tmp_path, condition=["before=pre/", "after"]).data["warnings"] == [copies]
