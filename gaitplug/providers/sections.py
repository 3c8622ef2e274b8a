"""The pieces of a report. All text in them is shown as text, never as markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from gaitplug.trial import Json


@dataclass(frozen=True)
class Text:
    kind: ClassVar[str] = "text"
    text: str
    small: bool = False


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # the first ones are set left; the others hold numbers


@dataclass(frozen=True)
class Figure:
    """Plotly traces and layout, as plain data; `gaitplug.report.figures` builds the usual ones."""

    kind: ClassVar[str] = "figure"
    title: str
    traces: Sequence[Json]
    layout: Json
    thirds: float = 1  # of the page's width
    height_px: int = 215


@dataclass(frozen=True)
class Picture:
    kind: ClassVar[str] = "picture"
    title: str
    jpeg: bytes
    thirds: float = 1


@dataclass(frozen=True)
class Grid:
    kind: ClassVar[str] = "grid"
    items: Sequence[Figure | Picture]
    title: str = ""


@dataclass(frozen=True)
class Stills:
    """A row of pictures of the person, which the host draws if it still has the trial."""

    kind: ClassVar[str] = "stills"
    trial: int  # in `Analysis.trials`
    times_s: Sequence[float]
    captions: Sequence[str]


@dataclass(frozen=True)
class Band:
    """A normal range to draw behind one of the main curves."""

    mean: Sequence[float]
    sd: Sequence[float]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Text | Table | Grid | Stills]
    headlines: Sequence[str] = ()  # for the summary on the first page
    bands: Mapping[str, Band] = field(default_factory=dict)  # by curve name
    # Label, value and unit. A task's section with these leads the report, and they replace those of a walk.
    tiles: Sequence[tuple[str, str, str]] = ()
