"""The paper's plots: the features on their curves (its figure 2), and legs about the line (its figure 4)."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from gaitplug.report import Figure, figures
from gaitplug.trial import Array, Json
from gaitplug_hoi import features
from gaitplug_hoi.calibration import HEALTHY, Line

GROUP_COLOURS = {
    HEALTHY: "#6aa982",
    "grade 1": "#cfc36b",
    "grade 2": "#e3b040",
    "grade 3": "#d9823b",
    "grade 4": "#7a4a8c",
    "unaffected": "#8a97a5",
}
OTHER_COLOUR = "#9a6fb0"
LEGEND = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0, "font": {"size": 10}, "itemwidth": 30}
_CYCLE = "% of cycle"


class Panel(NamedTuple):
    title: str
    x: str
    y: str
    marks: str  # "extremes", "area", "hull", "loops" or "mid-swing"


PANELS = {
    "hip velocity": Panel("Hip velocity (F6, F7)", _CYCLE, "hip °/%", "extremes"),
    "path speed": Panel("Path speed (F10)", "hip °/%", "knee °/%", "hull"),
    "hip": Panel("Hip (F1, F2)", _CYCLE, "hip °", "extremes"),
    "knee": Panel("Knee (F3, F4)", _CYCLE, "knee °", "extremes"),
    "gait path": Panel("Gait path (F5)", "hip °", "knee °", "area"),
    "knee velocity": Panel("Knee velocity (F8, F9)", _CYCLE, "knee °/%", "extremes"),
    "hip cycle": Panel("Hip limit cycle (F11)", "hip °", "hip °/%", "area"),
    "knee cycle": Panel("Knee limit cycle (F12, F13)", "knee °", "knee °/%", "loops"),
    "gait speed": Panel("Gait speed (F14)", _CYCLE, "speed °/%", "mid-swing"),
}


def colour_of(group: str) -> str:
    return figures.COLOURS.get(group) or GROUP_COLOURS.get(group, OTHER_COLOUR)


def feature_figure(name: str, curves_deg: Mapping[str, Array], **size: Any) -> Figure:
    """One of the `PANELS`, with hip and knee curves by side or group."""
    panel, traces = PANELS[name], []
    for group, curves in curves_deg.items():
        series = _series(curves)
        if panel.marks == "extremes" and panel.y.endswith("°"):  # F1 to F4 are those of the curve as it is
            series |= {_CYCLE: np.arange(101.0), "hip °": curves[0], "knee °": curves[1]}
        x, y = series[panel.x], series[panel.y]
        traces += [*_marks(panel.marks, x, y, colour_of(group)), trace((x, y), group, colour_of(group))]
    xaxis = {"range": [0, 100], "dtick": 25} if panel.x == _CYCLE else {}
    return Figure(panel.title, traces, figures.layout(panel.x, panel.y, xaxis=xaxis), **size)


def line_figure(
    title: str, line: Line, groups: Mapping[str, Array], over: Sequence[Json] = (), **size: Any
) -> Figure:
    dots = [
        trace(pairs.T, group, colour_of(group), mode="markers", opacity=0.8, marker={"size": 5})
        for group, pairs in groups.items()
    ]
    scale = np.array([-0.5, 0, 0.5, 1, 1.5])
    ruler = trace(line.at(scale).T, "index", figures.INK, mode="lines+markers+text", showlegend=False) | {
        "text": [f"<b>{value:g}</b>" for value in scale],
        "textposition": "top left",
        "cliponaxis": False,
        "marker": {"size": 5},
        "line": {"color": figures.INK, "width": 1},
    }
    axes = "F6, hip maximum velocity (°/%)", "F10, area of path speed"
    return Figure(title, [*dots, ruler, *over], figures.layout(*axes, showlegend=True, legend=LEGEND), **size)


def projection(line: Line, side: str, pair: Array) -> list[Json]:
    """A leg, and the way to its place on the line."""
    colour, way = colour_of(side), np.stack([pair, line.at(line.index(pair))])
    marker = {"size": 11, "symbol": "diamond", "line": {"color": "white", "width": 1}}
    return [
        trace(way.T, side, colour, showlegend=False, hoverinfo="skip"),
        trace(way[:1].T, side, colour, mode="markers", marker=marker),
    ]


def trace(points: Array | Sequence[Array], name: str, colour: str, **changes: Any) -> Json:
    x, y = points
    return {
        "x": x.round(2).tolist(),
        "y": y.round(2).tolist(),
        "name": escape(name),
        "mode": "lines",
        "line": {"color": colour, "width": 1.6},
        **changes,
        "marker": {"color": colour, **changes.get("marker", {})},
    }


def _series(curves_deg: Array) -> dict[str, Array]:
    angles, velocities = (np.append(a, a[:, :1], axis=1) for a in features.harmonic(curves_deg))
    series = {_CYCLE: np.linspace(0, 100, angles.shape[1]), "speed °/%": np.hypot(*velocities)}
    return series | dict(zip(("hip °", "knee °", "hip °/%", "knee °/%"), [*angles, *velocities], strict=True))


def _marks(kind: str, x: Array, y: Array, colour: str) -> list[Json]:
    if kind == "extremes":
        ends = [y.argmin(), y.argmax()]
        return [trace((x[ends], y[ends]), "", colour, mode="markers", marker={"size": 6})]
    shading = {"mode": "none", "fill": "toself", "fillcolor": colour, "opacity": 0.13, "hoverinfo": "skip"}
    return [trace(outline, "", colour, **shading) for outline in _outlines(kind, x, y)]


def _outlines(kind: str, x: Array, y: Array) -> list[tuple[Array, Array]]:
    if kind == "hull":
        try:
            corners = ConvexHull(np.column_stack([x, y])).vertices
        except QhullError:
            return []
        return [(x[corners], y[corners])]
    if kind == "loops":
        spans_pct = features.knee_loops_pct(x[:-1])
        return [(features.over(x[:-1], *span), features.over(y[:-1], *span)) for span in spans_pct]
    if kind == "mid-swing":
        x, y = (features.over(values, *features.MID_SWING_PCT) for values in (x, y))
        return [(np.append(x, x[[-1, 0]]), np.append(y, [0, 0]))]
    return [(x, y)]
