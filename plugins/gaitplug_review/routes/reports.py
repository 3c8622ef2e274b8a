"""The report of a visit and the comparison of several, as a page or as PDF."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from gaitplug.errors import InputError
from gaitplug.report import pdf
from gaitplug.session import Result
from gaitplug.session.visits import compare
from gaitplug_review.desk import Desk
from gaitplug_review.guard import POLICY, REPORT_POLICY
from gaitplug_review.routes.common import Ready, TheDesk, reply
from gaitplug_review.visits import Visit

router = APIRouter(prefix="/api")
Form = Literal["html", "pdf"]
Ids = Annotated[list[str], Query(alias="visit")]


@router.get("/visits/{visit_id}/report.{form}")
def report(desk: TheDesk, opened: Ready, form: Form) -> Response:
    with opened.lock:
        result = opened.result or _saved(desk, opened.visit)  # its recordings may be out of reach today
    return _served(result.to_html(), form)


@router.get("/comparison")
def comparable(desk: TheDesk, ids: Ids) -> Response:
    return reply({"visits": compare(_in_order(desk, ids)).data["visits"]})


@router.get("/comparison.{form}")
def comparison(desk: TheDesk, ids: Ids, form: Form) -> Response:
    return _served(compare(_in_order(desk, ids)).to_html(), form)


def _in_order(desk: Desk, ids: list[str]) -> list[Result]:
    visits = sorted(map(desk.visit, ids), key=lambda visit: (visit.options.get("date", ""), visit.id))
    return [_saved(desk, visit) for visit in visits]


def _saved(desk: Desk, visit: Visit) -> Result:
    if not visit.result.exists():
        raise InputError("This visit", "has no results", "Open it to see why.")
    return Result(Result.open(visit.result).data, context=visit.context(desk.host))


def _served(html: str, form: Form) -> Response:
    if form == "pdf":
        return Response(pdf.of_page(html), media_type="application/pdf")
    return Response(html.encode(errors="replace"), media_type="text/html", headers={POLICY: REPORT_POLICY})
