"""Calibrating a visit's floor."""

import tempfile
from pathlib import Path

from fastapi import APIRouter, Response
from pydantic import BaseModel, FiniteFloat, PositiveInt

from gaitplug.errors import InputError
from gaitplug.floor import Floor
from gaitplug.trial import Json
from gaitplug_review.open_visit import Change, OpenVisit
from gaitplug_review.routes.common import Edited, Ready, Store, reply
from gaitplug_review.views import floor as views
from gaitplug_review.views import visit

router = APIRouter(prefix="/api")


class Mark(BaseModel):
    pixel: tuple[FiniteFloat, FiniteFloat]
    floor_m: tuple[FiniteFloat, FiniteFloat]


class Marks(BaseModel):
    points: list[Mark]
    image_size_px: tuple[PositiveInt, PositiveInt]

    def floor(self) -> Floor:
        pixels, floor_m = [mark.pixel for mark in self.points], [mark.floor_m for mark in self.points]
        return Floor.fit(pixels, floor_m, self.image_size_px, "These marks")


@router.post("/floor-grid")
def grid(marks: Marks) -> Response:
    return reply(views.grid(marks.floor()))


@router.get("/visits/{visit_id}/floor")
def saved(store: Store, open_visit: Ready) -> Response:
    """This visit's marks, and the latest of another visit, for a camera that has not moved."""
    own = open_visit.visit.floor
    others = (own.parents[1] / other / own.name for other in store.ids() if other != open_visit.visit.id)
    found = {"own": own if own.exists() else None, "earlier": next(filter(Path.exists, others), None)}
    return reply({name: path and views.marks(Floor.read(path)) for name, path in found.items()})


@router.get("/visits/{visit_id}/floor.json")
def download(open_visit: Ready) -> Response:
    if not open_visit.visit.floor.exists():
        raise InputError("This visit", "has no floor marks", "Save some first.")
    return Response(open_visit.visit.floor.read_bytes(), media_type="application/json")


@router.put("/visits/{visit_id}/floor")
def save(open_visit: Edited, marks: Marks) -> Response:
    with tempfile.TemporaryDirectory(dir=open_visit.visit.folder, prefix=".") as scratch:
        marks.floor().write(path := Path(scratch, "floor.json"))
        content = {"text": path.read_text(encoding="utf-8")}
    return _changed(open_visit, content)


@router.delete("/visits/{visit_id}/floor")
def remove(open_visit: Edited) -> Response:
    return _changed(open_visit, {})


def _changed(open_visit: OpenVisit, content: Json) -> Response:
    with open_visit.lock:
        open_visit.change(Change(None, content))
    return reply(visit.state(open_visit))
