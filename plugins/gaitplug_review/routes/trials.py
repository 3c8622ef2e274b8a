"""Looking at one trial, and correcting it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from pydantic import NonNegativeInt

from gaitplug import heel_labels
from gaitplug.errors import InputError
from gaitplug.inputs import corrections_file
from gaitplug.landmarks import Side
from gaitplug_review import edits
from gaitplug_review.frames import jpeg
from gaitplug_review.open_visit import Change
from gaitplug_review.routes.common import Edited, Ready, Reviewed, Store, reply
from gaitplug_review.trial_review import TrialReview
from gaitplug_review.views import heels, visit
from gaitplug_review.views import trial as views

router = APIRouter(prefix="/api/visits/{visit_id}")
ENLARGED_PX = (4 * heel_labels.CROP_PX[0], 4 * heel_labels.CROP_PX[1])


@router.get("/trials/{number}")
def view(open_visit: Ready, review: Reviewed) -> Response:
    with open_visit.lock:
        return reply(views.view(open_visit, review))


@router.post("/trials/{number}/edits")
def edit(
    store: Store, open_visit: Edited, review: Reviewed, asked: Annotated[edits.AnyEdit, Body()]
) -> Response:
    with open_visit.lock:
        store.allowed.checked(review.recording.path)
        if corrections_file.load(review.as_read) != review.corrections:
            store.close_visit(open_visit.visit.id)
            raise InputError(review.trial.name, "was corrected somewhere else meanwhile", "Reload this page.")
        if (corrected := edits.corrected(review, asked)) != review.corrections:
            open_visit.change(Change(review, corrected))
    return reply(visit.state(open_visit))


@router.post("/history/{way}")
def step(open_visit: Edited, way: Literal["undo", "redo"]) -> Response:
    """Also says which trial changed, so that the page can show it."""
    with open_visit.lock:
        changes = (open_visit.done if way == "undo" else open_visit.undone)[-1:]
        open_visit.step(back=way == "undo")
        changed = next((open_visit.walks.index(change.review) for change in changes if change.review), None)
    return reply(visit.state(open_visit) | {"changed": changed})


@router.get("/trials/{number}/times")
def times(review: Reviewed) -> Response:
    return reply(review.as_read.times_s.round(6).tolist())


@router.get("/trials/{number}/poses/{chunk}")
def poses(open_visit: Ready, review: Reviewed, chunk: NonNegativeInt) -> Response:
    with open_visit.lock:
        return reply(views.poses(review, chunk))


@router.get("/trials/{number}/frames/{frame}")
def picture(store: Store, review: Reviewed, frame: int, full: bool = False) -> Response:
    _time_s(review, frame)
    cache = store.frame_caches.of(review.as_read)
    content = jpeg(cache.frame(frame).rgb(), 90) if full else cache.picture(frame)
    return Response(content, media_type="image/jpeg")


@router.get("/trials/{number}/heels")
def strikes(store: Store, open_visit: Ready, review: Reviewed) -> Response:
    with open_visit.lock:
        found = heels.strikes(review) if review.as_read.details.video else []
    return reply({"strikes": found, "labels": str(store.training.folder)})


@router.get("/trials/{number}/feet/{side}/{frame}")
def foot(store: Store, review: Reviewed, side: Side, frame: int) -> Response:
    whole = store.frame_caches.of(review.as_read)
    if (window := heel_labels.foot_window(review.shown, side, _time_s(review, frame))) is None:
        raise InputError(review.trial.name, f"the {side} foot was not seen there", "Choose another frame.")
    crop = whole.frame(frame, range(frame, frame + heels.FRAMES)).crop(window, ENLARGED_PX, smooth=True)
    return Response(jpeg(crop, 92), media_type="image/jpeg")


def _time_s(review: TrialReview, frame: int) -> float:
    if not 0 <= frame < len(review.as_read.times_s):
        raise InputError(review.trial.name, f"has no frame {frame}", "Choose another.")
    return float(review.as_read.times_s[frame])
