"""The paper's figures 1, 3 and 4, drawn from this cohort."""

from collections.abc import Mapping, Sequence

import numpy as np

from gaitplug.report import Figure, Grid, figures
from gaitplug.trial import Array, Json
from gaitplug_hoi import plots
from gaitplug_hoi.calibration import Line
from gaitplug_hoi.cohort.cases import Case
from gaitplug_hoi.cohort.people import BEFORE
from gaitplug_hoi.study import selection, statistics

_JOINTS = ("Hip flexion", "Knee flexion", "Ankle dorsiflexion")


def mean_curves(cases: Sequence[Case], visits: Sequence[str]) -> Grid:
    items = []
    for visit in visits:
        means_deg = _means_deg(cases, visit)
        for joint, title in enumerate(_JOINTS):
            traces = [
                plots.trace((np.arange(101.0), curves[joint]), group, plots.colour_of(group))
                for group, curves in means_deg.items()
                if np.isfinite(curves[joint]).all()
            ]
            layout = figures.cycle_layout("°", showlegend=joint == 0, legend=plots.LEGEND)
            items += [Figure(f"{title} {visit} surgery", traces, layout, height_px=230)] if traces else []
    return Grid(items, "Mean curves of healthy and affected legs (the paper's figure 1)")


def ranking(results: Json) -> Grid:
    scores, matrix = results["ranking"], results["correlations"]
    colours = [figures.INK if place < selection.CANDIDATES else figures.AXIS for place in range(len(scores))]
    bars = {"type": "bar", "x": list(scores), "y": list(scores.values()), "marker": {"color": colours}}
    heat = {"type": "heatmap", "x": matrix["names"], "y": matrix["names"], "z": matrix["r"]}
    colouring = {"zmin": -1, "zmax": 1, "colorscale": "RdBu", "colorbar": {"thickness": 10}}
    square = figures.layout("", "", xaxis={"dtick": 1}, yaxis={"dtick": 1, "autorange": "reversed"})
    return Grid(
        [
            Figure("Kruskal-Wallis rank (figure 3A)", [bars], figures.layout("", "-ln p"), 1.5, 340),
            Figure("Pearson's r (figure 3B)", [heat | colouring], square, 1.5, 340),
        ]
    )


def profiles(cases: Sequence[Case]) -> Grid:
    curves_deg = {group: curves[:2] for group, curves in _means_deg(cases, BEFORE).items()}
    names = ("gait path", "hip velocity", "path speed", "hip cycle")
    items = [plots.feature_figure(name, curves_deg, thirds=0.75, height_px=200) for name in names]
    return Grid(items, "The paper's four candidates, on the groups' mean curves (figure 3G-J)")


def about_the_line(cases: Sequence[Case], line: Line, visits: Sequence[str], *, by_grade: bool) -> Grid:
    items = []
    for visit in visits:
        groups = statistics.legs_at(cases, visit, by_grade=by_grade)
        pairs = {name: np.vstack(list(legs.values())) for name, legs in groups.items()}
        items.append(plots.line_figure(f"{visit.capitalize()} surgery", line, pairs, height_px=290))
    boxes = _boxes(statistics.index_groups(cases, line, by_grade=by_grade))
    return Grid([*items, boxes], "By grade (figure 4A-C)" if by_grade else "By leg (figure 4D-F)")


def _boxes(groups: Mapping[str, statistics.Group]) -> Figure:
    traces = [
        {
            "type": "box",
            "name": name,
            "y": [round(value, 3) for value in group.values()],
            "marker": {"color": plots.colour_of(name.rsplit(" ", 1)[0]), "size": 3},
            "line": {"width": 1.2},
        }
        for name, group in groups.items()
    ]
    return Figure("The index", traces, figures.layout("", "index"), height_px=290)


def _means_deg(cases: Sequence[Case], visit: str) -> dict[str, Array]:
    """By group: hip, knee and ankle."""
    legs: dict[str, list[Array]] = {}
    for case in sorted(cases, key=lambda case: (case.person.is_patient, case.person.group)):
        if gait := case.visits.get(visit if case.person.is_patient else BEFORE):
            curves_deg = np.concatenate([gait.curves_deg, gait.ankle_deg[:, None]], axis=1)
            legs.setdefault(case.person.group, []).extend(curves_deg[case.rated])
    return {group: np.ma.masked_invalid(own).mean(axis=0).filled(np.nan) for group, own in legs.items()}
