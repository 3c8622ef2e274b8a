"""Looking at one take, and correcting it."""

from typing import Annotated, Literal

from fastapi import APIRouter, BackgroundTasks, Body, Response
from pydantic import NonNegativeInt

from gaitplug import heel_labels
from gaitplug.errors import InputError
from gaitplug.inputs import corrections_file
from gaitplug.landmarks import Side
from gaitplug_review import edits
from gaitplug_review.frames import jpeg
from gaitplug_review.opened import Change
from gaitplug_review.routes.common import Ready, TheDesk, TheTake, reply
from gaitplug_review.takes import Take
from gaitplug_review.views import heels, visit
from gaitplug_review.views import take as views

router = APIRouter(prefix="/api/visits/{visit_id}")
ENLARGED_PX = (4 * heel_labels.CROP_PX[0], 4 * heel_labels.CROP_PX[1])


@router.get("/takes/{number}")
def view(opened: Ready, take: TheTake) -> Response:
    with opened.lock:
        return reply(views.view(opened, take))


@router.post("/takes/{number}/edits")
def edit(
    desk: TheDesk,
    opened: Ready,
    take: TheTake,
    asked: Annotated[edits.AnyEdit, Body()],
    later: BackgroundTasks,
) -> Response:
    with opened.lock:
        desk.places.checked(take.recording.path)
        if corrections_file.load(take.as_read) != take.corrections:
            desk.put_away(opened.visit.id)
            raise InputError(take.trial.name, "was corrected somewhere else meanwhile", "Reload this page.")
        if (corrected := edits.corrected(take, asked)) != take.corrections:
            opened.change(Change(take, corrected))
    later.add_task(desk.training.update, opened)
    return reply(visit.state(opened))


@router.post("/history/{way}")
def step(desk: TheDesk, opened: Ready, way: Literal["undo", "redo"], later: BackgroundTasks) -> Response:
    """Also says which take changed, so that the page can show it."""
    with opened.lock:
        changes = (opened.done if way == "undo" else opened.undone)[-1:]
        opened.step(back=way == "undo")
        changed = next((opened.walks.index(change.take) for change in changes if change.take), None)
    later.add_task(desk.training.update, opened)
    return reply(visit.state(opened) | {"changed": changed})


@router.get("/takes/{number}/times")
def times(take: TheTake) -> Response:
    return reply(take.as_read.times_s.round(6).tolist())


@router.get("/takes/{number}/poses/{chunk}")
def poses(opened: Ready, take: TheTake, chunk: NonNegativeInt) -> Response:
    with opened.lock:
        return reply(views.poses(take, chunk))


@router.get("/takes/{number}/frames/{frame}")
def picture(desk: TheDesk, take: TheTake, frame: int, full: bool = False) -> Response:
    _time_s(take, frame)
    reel = desk.reels.of(take.as_read)
    content = jpeg(reel.frame(frame).rgb(), 90) if full else reel.picture(frame)
    return Response(content, media_type="image/jpeg")


@router.get("/takes/{number}/heels")
def strikes(desk: TheDesk, opened: Ready, take: TheTake) -> Response:
    with opened.lock:
        found = heels.strikes(take) if take.as_read.details.video else []
    return reply({"strikes": found, "labels": str(desk.training.folder)})


@router.get("/takes/{number}/feet/{side}/{frame}")
def foot(desk: TheDesk, take: TheTake, side: Side, frame: int) -> Response:
    whole = desk.reels.of(take.as_read)
    if (window := heel_labels.foot_window(take.shown, side, _time_s(take, frame))) is None:
        raise InputError(take.trial.name, f"the {side} foot was not seen there", "Choose another frame.")
    crop = whole.frame(frame, range(frame, frame + heels.FRAMES)).crop(window, ENLARGED_PX, smooth=True)
    return Response(jpeg(crop, 92), media_type="image/jpeg")


def _time_s(take: Take, frame: int) -> float:
    if not 0 <= frame < len(take.as_read.times_s):
        raise InputError(take.trial.name, f"has no frame {frame}", "Choose another.")
    return float(take.as_read.times_s[frame])
