"""The evidence table."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from abstrackr_plus.reviews.models import Member
from abstrackr_plus.reviews.views.base import member_page

from ..actions.gathering import follow_citations
from ..actions.spreading import catch_up
from ..queries.evidence import EvidenceTable
from .base import extract_page, page_of


@member_page()
def evidence(request: HttpRequest, member: Member) -> HttpResponse:
    work = follow_citations(member.review), catch_up(member.review)
    table = EvidenceTable(member)
    page = page_of(request, table.groups)
    return extract_page(
        request, member, "evidence", *work, table=table, page=page, studies=table.studies(list(page))
    )


urlpatterns = [path("evidence/", evidence, name="evidence")]
