"""Adding, listing, changing and deleting visits."""

import dataclasses

from fastapi import APIRouter, BackgroundTasks, Request, Response

from gaitplug.errors import InputError, OptionError
from gaitplug.trial import Json
from gaitplug_review import messages, uploads, visits
from gaitplug_review.routes.common import Ready, Store, reply
from gaitplug_review.views import visit as views
from gaitplug_review.visit_store import VisitStore
from gaitplug_review.visits import OF_RECORD, UPLOADS, Visit

router = APIRouter(prefix="/api")


@router.get("/home")
def home(store: Store) -> Response:
    return reply(
        {
            "visits": [views.listed(store, visit_id) for visit_id in store.ids()],
            "protocols": [protocol.name for protocol in store.host.protocols],
            "max_bytes": uploads.MAX_BYTES,
            "workspace": str(store.allowed.workspace),
        }
    )


@router.get("/given")
def given(store: Store) -> Response:
    place = store.allowed.given
    try:
        return reply({"name": place and place.name, "recordings": list(store.allowed.offered(store.host))})
    except InputError as error:
        return reply({"name": messages.of(error), "recordings": []})


@router.post("/visits")
def create(store: Store, options: Json) -> Response:
    return reply({"id": store.create(options).id})


@router.put("/visits/{visit_id}/files")
async def upload(store: Store, visit_id: str, name: str, request: Request) -> Response:
    path = uploads.target(_unstarted(store, visit_id).folder / UPLOADS, name)
    await uploads.receive(path, request.stream(), int(request.headers.get("content-length", 0)))
    return reply({})


@router.post("/visits/{visit_id}/start")
def start(store: Store, visit_id: str, names: list[str]) -> Response:
    """With what was uploaded, and these recordings of the given folder."""
    visit = _unstarted(store, visit_id)
    offered = store.allowed.offered(store.host) if names else {}
    if unknown := [name for name in names if name not in offered]:
        raise InputError(unknown[0], "is not among the recordings on offer", "Choose one from the list.")
    inputs = [UPLOADS] * (visit.folder / UPLOADS).is_dir() + [str(offered[name]) for name in names]
    if not inputs:
        raise OptionError("Add at least one recording.")
    dataclasses.replace(visit, inputs=tuple(inputs)).write()
    return state(store, visit_id)


@router.get("/visits/{visit_id}")
def state(store: Store, visit_id: str) -> Response:
    return reply(views.state(store.open(visit_id)))


@router.patch("/visits/{visit_id}")
def amend(store: Store, open_visit: Ready, changes: Json, later: BackgroundTasks) -> Response:
    with open_visit.lock:
        visit = open_visit.visit
        if visit.result.exists() and not open_visit.reviews:
            raise OptionError(" ".join(["This visit cannot be changed now.", *open_visit.errors]))
        options = visits.parsed(visit.options | changes, store.host)
        changed = {name for name in changes if options.get(name) != visit.options.get(name)}
        dataclasses.replace(visit, options=options).write()
        if changed.difference(OF_RECORD) or not open_visit.reviews:
            open_visit.discard_result()
            store.close_visit(visit.id)
        elif changed:
            open_visit.relabel(options)
            later.add_task(store.training.update, open_visit)
    return state(store, visit.id)


@router.post("/visits/{visit_id}/retry")
def retry(store: Store, visit_id: str) -> Response:
    store.close_visit(visit_id)
    return state(store, visit_id)


@router.delete("/visits/{visit_id}")
def delete(store: Store, visit_id: str) -> Response:
    store.delete(visit_id)
    return reply({})


def _unstarted(store: VisitStore, visit_id: str) -> Visit:
    if (visit := store.visit(visit_id)).inputs:
        raise OptionError("This visit has its recordings already.")
    return visit
