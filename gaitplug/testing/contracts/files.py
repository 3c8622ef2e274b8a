"""Contracts of the providers that read and write files."""

import json
import tempfile
import zipfile
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from gaitplug import body, pipeline, providers, signals
from gaitplug.errors import InputError
from gaitplug.inputs import loading
from gaitplug.landmarks import LANDMARKS, SIDES
from gaitplug.record import plain
from gaitplug.testing.contracts import scenes
from gaitplug.testing.contracts.base import (
    ProviderContract,
    assert_helpful,
    contents,
    context_with,
    on,
    sent_to_a_worker,
    state,
)
from gaitplug.testing.contracts.stages import EDGE_S
from gaitplug.testing.contracts.trials import TrialContract
from gaitplug.trial import Trial

FOREIGN = {
    "notes.txt": b"Walked well today.\n",
    "visits.csv": b"patient,visit,score\nA,1,3\n",
    "settings.json": b'{"theme": "dark"}',
    "list.json": b"[1, 2, 3]",
    "photo.jpg": b"\xff\xd8\xff\xe0" + bytes(range(256)),
    "no_suffix": bytes(range(255, -1, -1)),
}
LEG_LENGTH_M = (0.3, 1.3)
STRIKE_TOLERANCE_S = 0.08


class PoseSourceContract(ProviderContract):
    """Checks that a source reads a walk back as it was, and refuses bad files. Define `sample`."""

    protocol = providers.PoseSource
    sample_is_the_walk = True  # False if `sample` gives a recording of its own

    def sample(self, walk: Trial, folder: Path) -> Path:
        """Write this 3D walk, or `project(walk)`, in the source's format and return the path to read."""
        raise NotImplementedError("define sample(self, walk, folder)")

    def read_all(self, path: Path) -> list[Trial]:
        """Every trial that the source reads from a path."""
        source = self.fresh()
        return [source.read(path, name, self.context) for name in source.trials(path, self.context)]

    def _sample(self, tmp_path: Path) -> Path:
        folder = tmp_path / "Zoë's walks [1]"
        folder.mkdir()
        return self.sample(scenes.walk(), folder)

    def test_recognises_and_reads_its_sample(self, tmp_path: Path) -> None:
        path = self._sample(tmp_path)
        assert self.fresh().recognises(path), "it does not recognise its own sample"
        names = self.fresh().trials(path, self.context)
        assert names and len(set(names)) == len(names), "each trial needs a name of its own"
        for name, trial in zip(names, self.read_all(path), strict=True):
            assert trial.name == name
            assert LANDMARKS & trial.points.keys() or trial.angles, "use the names in gaitplug.landmarks"
            json.dumps(plain(trial.details))

    def test_leaves_files_alone(self, tmp_path: Path) -> None:
        path = self._sample(tmp_path)
        before = contents(tmp_path)
        self.fresh().recognises(path)
        self.read_all(path)
        assert contents(tmp_path) == before, "it changed, added or removed a file"

    def test_gives_the_same_again_and_in_a_worker(self, tmp_path: Path) -> None:
        path = self._sample(tmp_path)
        assert state(sent_to_a_worker(self.read_all(path))) == state(self.read_all(path))

    def test_the_body_is_upright_and_of_human_size(self, tmp_path: Path) -> None:
        for trial in self.read_all(self._sample(tmp_path)):
            leg = body.middle(trial, "hip") - body.middle(trial, "ankle")
            if not signals.seen(leg).any():
                continue
            up = leg[:, 2] if trial.space == "lab" else -leg[:, 1]
            assert signals.median(up / signals.length(leg)) > 0.7, "Z is up in a lab, and y down in an image"
            if trial.space == "lab":
                assert LEG_LENGTH_M[0] < signals.median(up) < LEG_LENGTH_M[1], "lab points are in metres"
                toes = body.middle(trial, "forefoot") - body.middle(trial, "ankle")
                left = body.part(trial, "left", "hip") - body.part(trial, "right", "hip")
                assert not signals.median(np.cross(toes, left)[:, 2]) < 0, "the body is mirrored"

    def test_the_walk_keeps_its_clock_and_sides(self, tmp_path: Path) -> None:
        if not self.sample_is_the_walk:
            pytest.skip("the sample is not the synthetic walk")
        walk = scenes.walk()
        found = pipeline.run(self.read_all(self._sample(tmp_path))[0], self.context).trial
        for side in SIDES:
            true_s, found_s = (trial.event_times_s(side, "foot_strike") for trial in (walk, found))
            for time_s in true_s[signals.between(true_s, EDGE_S, walk.times_s[-1] - EDGE_S)]:
                error_s = np.abs(found_s - time_s).min(initial=np.inf)
                assert error_s < STRIKE_TOLERANCE_S, f"no {side} strike near {time_s:.2f} s"

    def test_does_not_recognise_foreign_files(self, tmp_path: Path) -> None:
        (tmp_path / "empty folder").mkdir()
        for name, content in FOREIGN.items():
            (tmp_path / name).write_bytes(content)
        with zipfile.ZipFile(tmp_path / "letters.zip", "w") as archive:
            archive.writestr("letter.txt", "Dear colleague")
        for path in (tmp_path, *tmp_path.iterdir()):
            with on(path.name):
                assert not self.fresh().recognises(path), "it would take this from the source that reads it"

    def test_refuses_empty_files(self, tmp_path: Path) -> None:
        self._assert_refused(tmp_path, lambda content: b"")

    def test_refuses_files_that_are_cut_short(self, tmp_path: Path) -> None:
        self._assert_refused(tmp_path, lambda content: content[: len(content) * 3 // 5])

    def test_refuses_another_format_under_its_name(self, tmp_path: Path) -> None:
        self._assert_refused(tmp_path, lambda content: FOREIGN["photo.jpg"])

    def _assert_refused(self, tmp_path: Path, damage: Callable[[bytes], bytes]) -> None:
        path = self._sample(tmp_path)
        assert path.is_relative_to(tmp_path), "copy the sample into the folder given, as this test damages it"
        for file in [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]:
            content = damage(file.read_bytes())
            file.unlink()  # it may be a link to an original
            file.write_bytes(content)
        # With --source, a file is read whether or not it is recognised.
        if self.fresh().recognises(path) or path.is_file():
            try:
                trials = self.read_all(path)
            except InputError as error:
                assert_helpful(error)
            else:
                assert not trials, "it must raise InputError"


class ExporterContract(TrialContract):
    """Checks that an exporter writes only its path, and that the file reads back the same."""

    protocol = providers.Exporter

    def run(self, provider: Any, trial: Trial) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            return self._write(provider, trial, Path(folder))

    def _write(self, provider: Any, trial: Trial, folder: Path) -> Path:
        path = folder / f"Zoë's walk{provider.suffix}"
        provider.write(trial, path, self.context)
        return path

    def test_writes_the_path_given_and_nothing_else(self, tmp_path: Path) -> None:
        for number, (scene, trial, _) in enumerate(self.accepted()):
            (folder := tmp_path / str(number)).mkdir()
            path = self._write(self.fresh(), self.posed(trial), folder)
            assert list(folder.iterdir()) == [path], scene
            assert path.stat().st_size if self.provider.suffix else any(path.iterdir()), (
                f"it is empty ({scene})"
            )

    def test_an_installed_source_reads_the_same_back(self, tmp_path: Path) -> None:
        compared = 0
        for number, (scene, trial, _) in enumerate(self.accepted()):
            (folder := tmp_path / str(number)).mkdir()
            path = self._write(self.fresh(), self.posed(trial), folder)
            context = context_with(None, {"fps": trial.rate_hz} if trial.space == "image" else {})
            if any(source.recognises(path) for source in context.host.sources):
                with on(scene):
                    _assert_same(loading.read(loading.find(path, context)[0], context), trial)
                compared += 1
        if not compared:
            pytest.skip("no installed source reads this format")


def _assert_same(found: Trial, trial: Trial) -> None:
    """Formats have their own axes and zeros, so this compares distances and the shapes of curves."""
    np.testing.assert_allclose(found.times_s, trial.times_s, atol=1e-4, err_msg="times")
    names = [f"{side}_{part}" for side, part in product(SIDES, ("heel", "knee", "asis", "hip"))]
    points = [name for name in names if name in found.points and name in trial.points]
    for a, b in product(points, points):
        found_apart, apart = (signals.length(t.points[a] - t.points[b]) for t in (found, trial))
        tolerance = 1e-3 if trial.unit == "m" else 0.5
        np.testing.assert_allclose(found_apart, apart, atol=tolerance, err_msg=f"from {a} to {b}")
    angles = [name for name in found.angles.keys() & trial.angles.keys() if name.endswith("flexion")]
    for name in angles:
        assert np.nanstd(found.angles[name].values - trial.angles[name].values) < 0.5, name
    assert points or angles, "neither the legs' points nor their angles came back"
