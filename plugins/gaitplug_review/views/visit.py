"""A visit in the list, and at the head of its screens."""

from gaitplug.errors import InputError
from gaitplug.inputs.corrections_file import SUFFIX
from gaitplug.system import files
from gaitplug.trial import Json
from gaitplug_review import messages
from gaitplug_review.desk import Desk
from gaitplug_review.opened import Opened
from gaitplug_review.views import cycles
from gaitplug_review.visits import UPLOADS, Visit


def listed(desk: Desk, visit_id: str) -> Json:
    try:
        visit = desk.visit(visit_id)
    except InputError as error:
        return {"id": visit_id, "options": {}, "recordings": [messages.of(error)], "analysed": False}
    return _facts(visit)


def state(opened: Opened) -> Json:
    if opened.working:
        return _facts(opened.visit) | {"working": True, "progress": opened.progress}
    with opened.lock:
        takes = [
            {
                "name": take.shown.name,
                "video": bool(take.as_read.details.video),
                "to_check": sum(bool(cycle["doubt"]) for cycle in cycles.judged(take)),
                "failed": bool(take.error),
            }
            for take in opened.walks
        ]
        return _facts(opened.visit) | {
            "working": False,
            "revision": opened.revision,
            "errors": opened.errors,
            "takes": takes,
            "has_floor": opened.visit.floor.exists(),
            "can_undo": bool(opened.done),
            "can_redo": bool(opened.undone),
            "command": opened.visit.command(),
        }


def _facts(visit: Visit) -> Json:
    uploads = visit.folder / UPLOADS
    paths = files.visible(uploads) if uploads.is_dir() else visit.paths
    names = [path.name for path in paths if not path.name.endswith(SUFFIX)]
    return {"id": visit.id, "options": visit.options, "recordings": names, "analysed": visit.result.exists()}
