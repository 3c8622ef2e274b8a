import contextlib
import dataclasses
import io
import json
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gaitplug
from gaitplug import Event, InputError, Signal, Trial
from gaitplug.notes import Note
from gaitplug.trial import Analog, Plate, Span, Subject
from gaitplug_trialfile import MANIFEST, archive
from gaitplug_trialfile.fields import form_of

VERSION_1 = Path(__file__).with_name("version1.gaitplug")


def sample():
    """What version1.gaitplug holds."""
    times_s, point = np.array([0.1, 0.2, 1 / 3]), np.array([[1.0, 2, 3], [np.nan] * 3, [np.pi, 5, 6]])
    static = Trial("standing", times_s[:1], {"nose": point[:1, :2]}, "image", "px", is_static=True)
    return Trial(
        "Zoë 歩行",
        times_s,
        {"left_heel": point, "../odd label": -point},
        confidence={"left_heel": times_s},
        labels={"left_heel": "LHEE"},
        angles={"left_knee_flexion": Signal(point[:, 0], "plug-in-gait")},
        kinetics={"left_ankle_power": Signal(point[:, 1], "plug-in-gait", "W/kg")},
        events=(Event(0.15, "left", "foot_off", "plates"),),
        analog=Analog(times_s, {"EMG1": point[:, 2]}, {"EMG1": "V"}),
        plates=(Plate(times_s, np.ones((4, 3)), point, 2 * point),),
        subject=Subject("S1", 1.7, 60.0, 30.0, "female", {"left_knee_width_m": 0.1}),
        static=static,
        phases=(Span("walk", 0.1, 0.3),),
        doubts=(Span("hidden", 0.1, 0.2, "right"),),
        history=(Note("warning", "A sentence."),),
        details={"rotation": [[1.0, 0.0]], "video": False, "person": 0, "none": None},
        source="made-up",
        file=Path("lab/walk.made-up"),
        sha256="00ff",
    )


def laid_out(value):
    if dataclasses.is_dataclass(value):
        return type(value), laid_out(vars(value))
    if isinstance(value, Mapping):
        return [(key, laid_out(item)) for key, item in value.items()]
    if isinstance(value, tuple):
        return tuple(map(laid_out, value))
    return (
        (value.dtype, value.shape, value.tobytes()) if isinstance(value, np.ndarray) else (type(value), value)
    )


def altered(folder, change=lambda manifest: None, members=None):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(folder / "altered.gaitplug", "w") as new:
        change(manifest := json.loads(old.read(MANIFEST)))
        replaced = {MANIFEST: json.dumps(manifest), **(members or {})}
        for name in old.namelist():
            new.writestr(name, replaced.get(name) or old.read(name))
    return folder / "altered.gaitplug"


def npy_header(descr, shape):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": descr, "fortran_order": False, "shape": shape})
    return stream.getvalue() + bytes(24)


def test_every_field_of_a_trial_can_be_stored():
    pending, seen = [Trial], set()
    while pending:
        seen.add(hint := pending.pop())
        kind, inner = form_of(hint)
        inside = inner.values() if kind == "record" else [inner] * (kind in ("optional", "mapping", "tuple"))
        pending += set(inside) - seen
    assert {Plate, Subject, Note} <= seen
    with pytest.raises(NotImplementedError):
        form_of(set[str])


def test_nothing_is_lost_under_any_file_name(tmp_path):
    archive.write_trial(sample(), tmp_path / "walk.dat")
    assert laid_out(gaitplug.load(tmp_path / "walk.dat")) == laid_out(sample())


def test_version_1_still_opens():
    assert laid_out(gaitplug.load(VERSION_1)) == laid_out(sample())


def test_a_file_from_before_a_field_was_added_opens(tmp_path):
    assert gaitplug.load(altered(tmp_path, lambda manifest: manifest["trial"].pop("doubts"))).doubts == ()


@pytest.mark.parametrize(
    ("change", "members", "cause"),
    [
        (lambda m: m.update(version=3), None, "of version 3.*Upgrade"),
        (lambda m: m["trial"].update(aura=1), None, "later gaitplug.*aura"),
        (lambda m: m["trial"].update(space="void"), None, "damaged"),
        (lambda m: m["trial"]["subject"].update(height_m="tall"), None, "damaged"),
        (lambda m: m["trial"]["confidence"].update(nose="arrays/0.npy"), None, "damaged"),
        (lambda m: None, {"arrays/0.npy": npy_header("|O", (3,))}, "other than numbers"),
        (lambda m: None, {"arrays/0.npy": npy_header("<f8", (10**12,))}, "damaged"),
        (lambda m: None, {MANIFEST: "[" * 100_000}, "damaged"),
    ],
)
def test_later_and_unsound_files_are_refused(tmp_path, change, members, cause):
    with pytest.raises(InputError, match=cause):
        gaitplug.load(altered(tmp_path, change, members))


def test_the_size_limit_holds_for_reading_and_writing(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="more than a trial file may"):
        gaitplug.load(VERSION_1)
    with pytest.raises(InputError, match="more than a trial file may"):
        gaitplug.export(sample(), "trial", tmp_path)


@given(st.floats(0, 0.999), st.booleans())
def test_damage_never_gives_another_trial(tmp_path_factory, share, cut):
    content = bytearray(VERSION_1.read_bytes())
    content[at := int(share * len(content))] ^= 0x55
    path = tmp_path_factory.mktemp("damage") / "walk.gaitplug"
    path.write_bytes(content[:at] if cut else content)
    with contextlib.suppress(InputError):
        assert laid_out(gaitplug.load(path)) == laid_out(sample())


def assert_same_analysis(inputs, folder, **options):
    original = gaitplug.analyze(inputs, **options).to_dict()
    walks = [
        path
        for path in gaitplug.export(inputs, "trial", folder, **options)
        if not gaitplug.load(path).is_static
    ]
    unrelated = {"created": None, "options": None}
    assert gaitplug.analyze(walks).to_dict() | unrelated == original | unrelated
    return original


def test_a_c3d_with_its_static_gives_the_same_analysis(data, tmp_path):
    inputs = [data / "c3d/helenhayes/HHMotion.c3d", data / "c3d/helenhayes/HHStatic.c3d"]
    assert assert_same_analysis(inputs, tmp_path)["trials"][0]["static"] == "HHStatic"


def test_openpose_gives_the_same_analysis(data, tmp_path):
    with tarfile.open(data / "openpose/two_trials_one_folder.tar.xz") as packed:
        packed.extractall(tmp_path / "json", filter="data")
    assert_same_analysis(tmp_path / "json", tmp_path / "out", fps=30, height=1.7)


def test_video_gives_the_same_analysis(data, tmp_path):
    assert_same_analysis(data / "video/handheld_240p.mp4", tmp_path)


def test_opencap_gives_the_same_analysis(data, tmp_path):
    result = assert_same_analysis(data / "opencap/03284efb-2244-4a48-aec9-abc34afdffc8", tmp_path)
    assert result["trials"][0]["source"] == "opencap"


def test_a_condition_in_a_version_1_note_is_anonymised(tmp_path):
    text = "The condition, brace by Quillfeather, is from the trial's entry in Nexus."
    path = altered(tmp_path, lambda m: m["trial"].update(history=[{"kind": "inferred", "text": text}]))
    assert b"Quillfeather" in zipfile.ZipFile(path).read(MANIFEST)
    (copy,) = gaitplug.export(path, "trial", tmp_path / "shared.gaitplug", anonymise=True)
    assert b"The condition, brace by X" in zipfile.ZipFile(copy).read(MANIFEST)
    assert b"Quillfeather" not in zipfile.ZipFile(copy).read(MANIFEST)
