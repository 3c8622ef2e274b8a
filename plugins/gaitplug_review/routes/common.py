"""What the routes share."""

import json
from typing import Annotated, Any

from fastapi import BackgroundTasks, Depends, Request, Response

from gaitplug.errors import InputError
from gaitplug_review.open_visit import OpenVisit
from gaitplug_review.trial_review import TrialReview
from gaitplug_review.visit_store import VisitStore


def reply(data: Any, status: int = 200) -> Response:
    """In ASCII, which carries even a file name that is not valid Unicode."""
    return Response(json.dumps(data, allow_nan=False), status, media_type="application/json")


async def _store(request: Request) -> VisitStore:
    return request.app.state.store


Store = Annotated[VisitStore, Depends(_store)]


def _ready(store: Store, visit_id: str) -> OpenVisit:
    if (open_visit := store.open(visit_id)).working:
        raise InputError("This visit", "is still being read", "Try again in a moment.")
    return open_visit


Ready = Annotated[OpenVisit, Depends(_ready)]


async def _edited(store: Store, open_visit: Ready, later: BackgroundTasks) -> OpenVisit:
    """Once the reply is sent, the table of heel labels is brought into step with the edit."""
    later.add_task(store.training.update, open_visit)
    return open_visit


Edited = Annotated[OpenVisit, Depends(_edited)]


async def _review(open_visit: Ready, number: int) -> TrialReview:
    if not 0 <= number < len(open_visit.walks):
        raise InputError("This visit", f"has no recording {number}", "Open it again.")
    return open_visit.walks[number]


Reviewed = Annotated[TrialReview, Depends(_review)]
