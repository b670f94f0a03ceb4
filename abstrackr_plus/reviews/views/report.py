"""The flow diagram, the methods paragraph and the tables of studies."""

from base64 import b64encode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from abstrackr_plus.refusals import Refusal

from ..actions.updates import move_search, search_name
from ..models import Member, Stage
from ..permissions import Can
from ..queries.blinding import is_blind
from ..queries.imports import find_import
from ..reporting.boxes import boxes_of
from ..reporting.diagram import as_svg
from ..reporting.document import HEADINGS
from ..reporting.flow import admitted_imports, count_flow
from ..reporting.layout import lay_out
from ..reporting.methods import methods_paragraph
from ..reporting.studies import study_tables
from .base import member_page, page

MOST_STUDIES_SHOWN = 300


@member_page()
def report(request: HttpRequest, member: Member) -> HttpResponse:
    prisma = count_flow(member)
    latest = max(prisma.searches, default=0)
    search = request.GET.get("search") or (str(latest) if prisma.searches else "")
    boxes = boxes_of(prisma, search)
    figure, imports = lay_out(boxes), admitted_imports(member)
    tables = [
        (f"{name}-csv", *HEADINGS[name], len(entries), entries[:MOST_STUDIES_SHOWN])
        for name, entries in study_tables(member).items()
    ]
    return page(
        request,
        member,
        "reviews/report/report.html",
        prisma=prisma,
        blind_stage=Stage.ABSTRACT if is_blind(member) else Stage.FULL_TEXT,
        flow=prisma.flow(),
        search=search,
        searches=[(str(number), search_name(number)) for number in prisma.searches],
        choices=[(number, search_name(number)) for number in sorted({0, *prisma.searches, latest + 1})],
        # In the page itself, so that the picture and the words come from the same count.
        diagram=b64encode(as_svg(boxes)).decode(),
        size=(round(figure.width * 1.5), round(figure.height * 1.5)),
        counts=list(boxes.rows()),
        methods=methods_paragraph(member, prisma),
        imports=imports,
        undescribed=any(not source.database for source in imports),
        tables=tables,
    )


@member_page(Can.LEAD)
@require_POST
def count_in(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    number = request.POST.get("update_number", "")
    if not number.isdecimal() or len(number) > 4:
        raise Refusal("Choose the search that this import belongs to.")
    move_search(member, find_import(member, import_id), int(number))
    return redirect("report", member.review_id)


urlpatterns = [
    path("reviews/<int:review_id>/report/", report, name="report"),
    path("reviews/<int:review_id>/imports/<int:import_id>/update/", count_in, name="count-import-in"),
]
