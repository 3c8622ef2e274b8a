"""Calibrating a visit's floor."""

import tempfile
from pathlib import Path

from fastapi import APIRouter, BackgroundTasks, Response
from pydantic import BaseModel, FiniteFloat, PositiveInt

from gaitplug.errors import InputError
from gaitplug.floor import Floor
from gaitplug.trial import Json
from gaitplug_review.open_visit import Change, OpenVisit
from gaitplug_review.routes.common import Ready, Store, reply
from gaitplug_review.views import floor as views
from gaitplug_review.views import visit
from gaitplug_review.visit_store import VisitStore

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
def save(store: Store, open_visit: Ready, marks: Marks, later: BackgroundTasks) -> Response:
    with tempfile.TemporaryDirectory(dir=open_visit.visit.folder, prefix=".") as scratch:
        marks.floor().write(path := Path(scratch, "floor.json"))
        content = {"text": path.read_text(encoding="utf-8")}
    return _changed(store, open_visit, content, later)


@router.delete("/visits/{visit_id}/floor")
def remove(store: Store, open_visit: Ready, later: BackgroundTasks) -> Response:
    return _changed(store, open_visit, {}, later)


def _changed(store: VisitStore, open_visit: OpenVisit, content: Json, later: BackgroundTasks) -> Response:
    with open_visit.lock:
        open_visit.change(Change(None, content))
    later.add_task(store.training.update, open_visit)
    return reply(visit.state(open_visit))
