"""An evaluation as a table, the paper's box plots (figure 6) and its pictures of crops (figures 4 and 5)."""

import io
import json
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from gaitplug import heel_labels
from gaitplug.heel_labels import CROP_PX
from gaitplug.report import Figure, Grid, Picture, Section, Table, Text, figures
from gaitplug.report.page import page
from gaitplug.system.files import staged
from gaitplug.trial import Array
from gaitplug.video.frame import Pixels
from gaitplug_heel.evaluation import AXES, JUDGED_ON, LANDMARK, Comparison, statistics
from gaitplug_heel.settings import SPOT_SD_PX

SCHEMA = 1
COLUMNS = ("Labels", "Method", "Error", "Crops", "Median", "First quartile", "Third quartile", "Largest")
GOAL_CM = 0.5
ZOOM = 2
SHOWN = {"Median": 0.5, "Third quartile": 0.75, "Largest": 1.0}
KEY = (
    "Red is the label, blue the prediction, and yellow the pose model's heel. "
    "The middle picture is the label's heat map, and the right one the network's."
)


def rows(comparisons: Sequence[Comparison]) -> list[list[str]]:
    found = []
    for comparison in comparisons:
        for method in comparison.points_px:
            for axis, errors in comparison.errors(method).items():
                crops, q1, median, q3, most = statistics(errors).values()
                numbers = ("-" if v is None else f"{v:.2f}" for v in (median, q1, q3, most))
                found.append([_title(comparison), method, AXES[axis], str(crops), *numbers])
    return found


def save(comparisons: Sequence[Comparison], folder: Path, *, crops: bool = True) -> Path:
    data = {"schema": SCHEMA, "comparisons": [comparison.facts() for comparison in comparisons]}
    sections = [_section(comparison, crops) for comparison in comparisons]
    html = page("base.html", heading="Heel points", title="People not trained on", sections=sections)
    with staged(folder) as scratch:
        (scratch / "evaluation.json").write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")
        (scratch / "evaluation.html").write_text(html, encoding="utf-8")
    return folder / "evaluation.html"


def _title(comparison: Comparison) -> str:
    return f"{comparison.view}, {comparison.labeller}"


def _section(comparison: Comparison, crops: bool) -> Section:
    facts = f"{len(comparison.labels)} crops of {comparison.facts()['people']} people."
    if np.isnan(comparison.points_px[LANDMARK]).all():
        facts += " These labels have no landmark from a pose model."
    axes = [
        axis for axis in AXES if any(np.isfinite(comparison.errors(m)[axis]).any() for m in comparison.models)
    ]
    if len(axes) == 1:
        facts += " They have no floor, so errors are in pixels only."
    ranked_by = JUDGED_ON[comparison.view] if JUDGED_ON[comparison.view] in axes else axes[0]
    blocks: list[Text | Table | Grid] = [
        Text(facts),
        Table(COLUMNS[1:], [row[1:] for row in rows([comparison])], text_columns=2),
        Grid([_boxes(comparison, axis) for axis in axes]),
    ]
    if crops:
        blocks.append(Text(KEY, small=True))
        blocks += [Grid(list(_examples(comparison, name, ranked_by)), name) for name in comparison.models]
    return Section(f"From the {_title(comparison)}", blocks)


def _boxes(comparison: Comparison, axis: str) -> Figure:
    traces = [
        {
            "type": "box",
            "name": escape(method),
            "x": errors[np.isfinite(errors)].round(3).tolist(),
            "marker": {"size": 3},
        }
        for method in reversed(list(comparison.points_px))
        for errors in [comparison.errors(method)[axis]]
    ]
    goal = [figures.upright_mark(GOAL_CM, figures.COLOURS["right"])] if axis.endswith("_cm") else []
    layout = figures.layout(AXES[axis], "", shapes=goal)
    return Figure(f"Error {AXES[axis]}", traces, layout, thirds=3, height_px=70 + 35 * len(traces))


def _examples(comparison: Comparison, name: str, axis: str) -> Iterator[Picture]:
    errors = comparison.errors(name)[axis]
    order = np.argsort(errors)[: np.isfinite(errors).sum()]
    for title, share in SHOWN.items():
        label = comparison.labels[number := order[round(share * (len(order) - 1))]]
        point_px, heat = comparison.models[name](crop := heel_labels.read_crop(label))
        panels = [crop] if heat is None else [crop, _grey(_spot(label.point_px)), _grey(heat)]
        image = Image.fromarray(np.hstack(panels))
        draw = ImageDraw.Draw(image := image.resize((ZOOM * image.width, ZOOM * image.height)))
        marks = {"gold": label.landmark_px, "red": label.point_px, "dodgerblue": point_px}
        for panel in range(len(panels)):
            for ink, pixel in marks.items():
                x, y = ZOOM * (pixel[0] + panel * CROP_PX[0]), ZOOM * pixel[1]
                if np.isfinite(x + y):
                    draw.ellipse((x - 3, y - 3, x + 3, y + 3), ink)
        image.save(stream := io.BytesIO(), "JPEG", quality=90, subsampling=0)
        yield Picture(f"{title}: {errors[number]:.2f} {AXES[axis][-2:]}", stream.getvalue(), len(panels))


def _spot(point_px: Array) -> Array:
    rows_px, columns_px = np.mgrid[: CROP_PX[1], : CROP_PX[0]] + 0.5
    return np.exp(-0.5 * (np.hypot(columns_px - point_px[0], rows_px - point_px[1]) / SPOT_SD_PX) ** 2)


def _grey(heat: Array) -> Pixels:
    return np.repeat(255 * heat.clip(0)[..., None] / max(heat.max(), 1e-9), 3, axis=2).astype(np.uint8)
