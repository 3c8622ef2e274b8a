"""The report's sections. The plots are the paper's figures 2 to 10, for a person's mean curves."""

from collections.abc import Sequence
from html import escape

import numpy as np

from gaitplug.landmarks import SIDES
from gaitplug.report import Band, Figure, Grid, Section, Table, Text, figures
from gaitplug.report.curves import panel
from gaitplug.trial import Array, Json
from gaitplug_normative.gps import VARIABLES
from gaitplug_normative.walks import WALKING

# The paper's blue and red, in other shades than those of right and left.
WITHIN, WITHIN_AREA, BEYOND = "#3f9bd8", "#b5d8f0", "#e8432e"
SHADES = [[0, "#ffffff"], [0.2, "#fdf3e3"], [0.5, "#f0a04b"], [0.75, "#b5480f"], [1, "#4a1504"]]
DARKEST_SD = 5
FINDINGS_IN_SUMMARY = 3
ROW_PX = 15
JOINTS = ("shoulder", "elbow", "hip", "knee", "ankle", "pelvis", "foot")


def normative(data: Json) -> Section:
    drawn = sorted((data["curves"][place] for place in data["drawn"]["curves"]), key=_order)
    findings = [finding["text"].capitalize() + "." for finding in data["findings"] if finding["decides"]]
    if not data["outside_normal"]:
        findings = [f"Largest difference: {finding[0].lower()}{finding[1:]}" for finding in findings[:1]]
    about = " ".join([f"Reference {data['reference']}: {data['about']}", data["speed"], *data["notes"]])
    meaning = ["About 1 healthy person in 20 exceeds the limit."] * (data["outside_normal"] is not None)
    blocks: list[Text | Table | Grid] = [Text(" ".join([_verdict(data), *meaning, *data["cautions"]]))]
    if data["findings"]:
        blocks.append(Table(["Finding", "SDs from normal"], [_row(finding) for finding in data["findings"]]))
    blocks += [
        Text(_caption(data), small=True),
        Grid([_joint(curve) for curve in _single(drawn, data["findings"])]),
        Grid([_map(drawn), _severity(drawn)]),
        Text(about, small=True),
    ]
    bands = {f"{c['side']}_{c['angle']}": Band(c["mean"], c["sd"]) for c in data["curves"] if c["pooled"]}
    headlines = [_verdict(data), *findings[:FINDINGS_IN_SUMMARY], *data["cautions"]]
    return Section("Comparison with healthy people", blocks, headlines, bands)


def _verdict(data: Json) -> str:
    angles = _judged(data["curves"]) if data["movement"] == WALKING else "Joint angles"
    against = f"{data['reference']} ({data['people']} people)"
    if data["outside_normal"] is None:
        return f"{angles} score {data['score']:.1f} against {against}. No verdict: {data['no_verdict']}."
    digits = 1 if abs(data["score"] - data["limit"]) > 0.1 else 2
    where = "outside" if data["outside_normal"] else "within"
    return (
        f"{angles} are {where} the normal range of {against}: score {data['score']:.{digits}f}, "
        f"limit {data['limit']:.{digits}f}."
    )


def _judged(curves: Sequence[Json]) -> str:
    """Such as "Left hip and knee angles"."""
    deciding = sorted((curve for curve in curves if curve["decides"]), key=_order)
    *first, last = dict.fromkeys(curve["angle"].partition("_")[0] for curve in deciding)
    sides = {curve["side"] for curve in deciding}
    joints = f"{', '.join(first)} and {last}" if first else last
    return f"{sides.pop() if len(sides) == 1 else ''} {joints} angles".strip().capitalize()


def _row(finding: Json) -> list[str]:
    asides = ["far limb"] * (finding["limb"] == "far") + ["not part of the verdict"] * (
        not finding["decides"]
    )
    aside = f" ({'; '.join(asides)})" if asides else ""
    return [finding["text"].capitalize() + aside, f"{finding['distance_sd']:.1f}"]


def _caption(data: Json) -> str:
    cycle = " All angles run from one left foot strike to the next." * (data["drawn"]["cycle"] == "left")
    return (
        "Grey: the reference's mean ± 1 SD. Blue: within it. Red: beyond it, as up to a third of any "
        f"healthy person's curves are, so colour alone is no finding.{cycle}"
    )


def _order(curve: Json) -> tuple[bool, int, str, str]:
    joint = curve["angle"].partition("_")[0]
    place = JOINTS.index(joint) if joint in JOINTS else len(JOINTS)
    return not curve["angle"].endswith(("flexion", "angle")), place, curve["angle"], curve["side"]


def _single(drawn: Sequence[Json], findings: Sequence[Json]) -> list[Json]:
    """The legs' sagittal angles, a row for each side; an arm's follows if it has a finding."""
    legs = [c for c in drawn if c["angle"].endswith(("flexion", "angle")) and _order(c)[1] in (2, 3, 4)]
    named = {(finding["side"], finding["angle"]) for finding in findings if finding["decides"]}
    others = [c for c in drawn if (c["side"], c["angle"]) in named and c not in legs]
    return [*sorted(legs, key=lambda curve: curve["side"]), *others[:3]]


def _label(curve: Json) -> str:
    return f"{curve['side'].capitalize()} {panel(curve['angle']).title.lower()}" + " (far)" * (
        curve["limb"] == "far"
    )


def _distances(curve: Json) -> Array:
    return np.abs(np.array(curve["values"]) - curve["mean"]) / curve["sd"]


def _joint(curve: Json) -> Figure:
    colours = np.where(_distances(curve) > 1, BEYOND, WITHIN).tolist()
    points = {"y": curve["values"], "name": "", "mode": "markers", "marker": {"color": colours, "size": 4}}
    least_range = panel(curve["angle"]).least_range
    layout = figures.cycle_layout("degrees", yaxis={"autorangeoptions": {"include": list(least_range)}})
    traces = [figures.band(Band(curve["mean"], curve["sd"])), points | {"hovertemplate": "%{y:.1f}"}]
    return Figure(_label(curve), traces, layout, height_px=165)


def _map(drawn: Sequence[Json]) -> Figure:
    beyond = [(_distances(curve) > 1).astype(int).tolist() for curve in drawn]
    trace = {"z": beyond, "zmax": 1, "colorscale": [[0, WITHIN_AREA], [1, BEYOND]], "showscale": False}
    return _rows("All joints: within or beyond 1 SD", drawn, trace | {"hoverinfo": "skip"})


def _severity(drawn: Sequence[Json]) -> Figure:
    bar = {"thickness": 9, "outlinewidth": 0, "dtick": 1, "ypad": 0, "xpad": 4}
    distances = [_distances(curve).round(1).tolist() for curve in drawn]
    trace = {"z": distances, "zmax": DARKEST_SD, "colorscale": SHADES, "colorbar": bar}
    return _rows("Severity, in SDs", drawn, trace | {"hovertemplate": "%{y}: %{z} SD<extra></extra>"})


def _rows(title: str, drawn: Sequence[Json], trace: Json) -> Figure:
    trace = {
        "type": "heatmap",
        "y": [escape(_label(curve)) for curve in drawn],
        "zmin": 0,
        "ygap": 2,
        **trace,
    }
    yaxis = {"autorange": "reversed", "showgrid": False, "showline": False, "dtick": 1}
    layout = figures.cycle_layout("", yaxis=yaxis, hovermode="closest")
    return Figure(title, [trace], layout, thirds=1.5, height_px=max(48 + ROW_PX * len(drawn), 150))


def gait_profile(data: Json) -> Section:
    legs: Json = {side: data[side] for side in SIDES if data[side]}
    names = [*(panel(angle).title.replace(" ", "<br>") for angle in VARIABLES), "<b>GPS</b>"]
    bars = [
        {
            "type": "bar",
            "name": side,
            "x": names,
            "y": [*(leg["map_deg"][angle] for angle in VARIABLES), leg["gps_deg"]],
            "marker": {"color": figures.COLOURS[side]},
            "texttemplate": "%{y:.1f}",
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
        for side, leg in legs.items()
    ]
    yaxis = {"autorangeoptions": {"include": [0, 20]}}
    layout = figures.layout("", "RMS difference, °", yaxis=yaxis, margin={"l": 46, "r": 12, "t": 14, "b": 30})
    figure = Figure("Movement Analysis Profile", bars, layout, thirds=3, height_px=170)
    return Section(
        "Gait Profile Score", [Text(_scores(data, legs)), Grid([figure]), Text(_limits(data), small=True)]
    )


def _scores(data: Json, legs: Json) -> str:
    each = [f"{side} {leg['gps_deg']:.1f}°" for side, leg in legs.items()]
    text = f"GPS: {', '.join(each)}" + (
        f", overall {data['overall_deg']:.1f}°." if data["overall_deg"] else "."
    )
    if gdis := [
        f"{side} {gdi:.0f}" for side, leg in legs.items() if (gdi := leg["gps_derived_gdi"]) is not None
    ]:
        controls = data["controls"]
        text += (
            f" GPS-derived Gait Deviation Index: {', '.join(gdis)}. A healthy leg typically has "
            f"{controls['gps_deg']:.1f}° and 100 ± 10 ({controls['people']} people)."
        )
    return text


def _limits(data: Json) -> str:
    text = f"After Baker et al. (2009), against {data['reference']} at its usual speed."
    if data["other_system"]:
        text += (
            " The reference is from other labs. Any difference in marker placement, above all in hip "
            "rotation and pelvic tilt, raises the GPS and lowers the index; your own lab's avoids that."
        )
        if gps_deg := data["without_offsets_deg"]:
            text += f" Without the offsets that both legs share, real or not, the GPS is {gps_deg:.1f}°."
    return text
