"""The contract of an index."""

import copy
import functools
import json
import math
import re
from collections.abc import Mapping
from typing import Any

from gaitplug import providers
from gaitplug.analysis import Analysis
from gaitplug.context import Context
from gaitplug.errors import InputError
from gaitplug.landmarks import side_of
from gaitplug.record import plain
from gaitplug.report import Section, Table, Text
from gaitplug.report.page import page
from gaitplug.session import Session
from gaitplug.testing.contracts import scenes
from gaitplug.testing.contracts.base import ProviderContract, declines, on, state
from gaitplug.trial import Json, Subject, Trial


def analysis_of(*trials: Trial, **options: Any) -> Analysis:
    """What an index is given for these trials."""
    return Session(Context.create(**options)).measure(trials)[0]


@functools.cache
def _analyses() -> dict[str, Analysis]:
    sparse = {
        "3D, one stride": scenes.walk(strides=1),
        "3D, nothing known of the person": scenes.walk().replace(subject=Subject()),
    }
    found = {}
    for scene, trial in {**scenes.walks(), **scenes.awkward(), **sparse}.items():
        try:
            found[scene] = analysis_of(trial)
        except InputError:  # no index runs without walking
            continue
    return found


class IndexContract(ProviderContract):
    """Checks that an index gives JSON data, and makes its measures and section from that alone."""

    protocol = providers.Index

    def examples(self) -> Mapping[str, Analysis]:
        """Override this, with `analysis_of`, if the index needs what the walker does not have."""
        return _analyses()

    def stored(self, provider: Any, analysis: Analysis) -> Json | None:
        """The data as it comes back from result.json; None if the index declines."""
        if declines(provider.lacks(analysis, self.context)):
            return None
        data = json.loads(json.dumps(plain(provider.compute(analysis, self.context)), allow_nan=False))
        assert isinstance(data, dict), "compute must return a dictionary"
        return data

    def accepted(self) -> dict[str, Json]:
        """The stored data for each example that the index does not decline."""
        found = {}
        for scene, analysis in self.examples().items():
            with on(scene):
                if (data := self.stored(self.fresh(), copy.deepcopy(analysis))) is not None:
                    found[scene] = data
        assert found, "it declines every example: set `options`, or override `examples`"
        return found

    def test_declines_or_gives_json(self) -> None:
        """On 3D, 2D and angle-only walks, with gaps, one leg or one stride."""
        for scene, analysis in _analyses().items():
            with on(scene):
                self.stored(self.fresh(), copy.deepcopy(analysis))

    def test_leaves_its_input_alone(self) -> None:
        for scene, analysis in self.examples().items():
            given = copy.deepcopy(analysis)
            self.stored(self.fresh(), given)
            assert state(given) == state(analysis), f"it modified the analysis ({scene})"

    def test_gives_the_same_again(self) -> None:
        used = self.fresh()
        for scene, data in self.accepted().items():
            assert self.stored(used, copy.deepcopy(self.examples()[scene])) == data, f"it differs ({scene})"

    def test_measures_come_from_the_data_alone(self) -> None:
        for scene, data in self.accepted().items():
            with on(scene):
                measures = self.fresh().measures(data)
                assert len({measure.name for measure in measures}) == len(measures), "names must be unique"
                for measure in measures:
                    numbers = (n for n in (measure.value, measure.spread) if n is not None)
                    assert all(map(math.isfinite, numbers)), f"{measure}: use None for what was not measured"

    def test_section_comes_from_the_data_alone(self) -> None:
        for scene, data in self.accepted().items():
            with on(scene):
                given = copy.deepcopy(data)
                section = self.fresh().section(given)
                assert given == data, "drawing the section modified the data"
                if section is not None:
                    assert section.title, "a section needs a title"
                    assert not re.search(r"\b(nan|inf|None)\b", _words(section)), (
                        "say why a number is missing"
                    )
                    page("base.html", heading="Contract", title=scene, sections=[section])

    def test_deviations_have_a_value_for_each_frame(self) -> None:
        for scene, data in self.accepted().items():
            for trial in copy.deepcopy(self.examples()[scene]).trials:
                for joint, values in self.fresh().deviations(data, trial).items():
                    assert side_of(joint), f"{joint} names no side ({scene})"
                    assert values.shape == trial.trial.times_s.shape, f"{joint}: one for each frame ({scene})"


def _words(section: Section) -> str:
    cells = [
        cell for block in section.blocks if isinstance(block, Table) for row in block.rows for cell in row
    ]
    texts = [block.text for block in section.blocks if isinstance(block, Text)]
    return " ".join(map(str, [*section.headlines, *cells, *texts]))
