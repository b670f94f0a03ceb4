"""The grid of documents by variables, the document view and the word tree."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from abstrackr_plus.learning.extracting.passages import phrase_key
from abstrackr_plus.learning.extracting.word_tree import WIDTHS
from abstrackr_plus.reviews.models import Member
from abstrackr_plus.reviews.permissions import Can
from abstrackr_plus.reviews.views.base import member_page

from ..actions import variables as actions
from ..actions.gathering import follow_citations
from ..models import Variable
from ..queries.variables import FILTERS, ORDERS, Findings, arrange, distribution, least_certain
from ..queries.word_tree import WIDEST, sentences_with, word_tree
from .base import extract_page, marked, page_of


def variable_of(member: Member, variable_id: int) -> Variable:
    return get_object_or_404(member.review.variables, pk=variable_id)


def grid_url(variable: Variable) -> str:
    return reverse("extract", args=[variable.review_id], query={"variable": variable.pk})


@member_page(post=Can.LEAD)
def grid(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        return redirect(grid_url(actions.add_variable(member, request.POST.get("name", ""))))
    workspace, findings = follow_citations(member.review), Findings(member)
    variables = list(member.review.variables.all())
    if not variables:
        return extract_page(request, member, "grid", workspace, documents=len(findings.ids))
    variable = next((v for v in variables if str(v.pk) == request.GET.get("variable")), variables[0])
    show, order = request.GET.get("show", ""), request.GET.get("order", "")
    [column] = findings.cells([variable])
    page = page_of(request, arrange(column, show if show in FILTERS else "all", order))
    ids = [cell.document for cell in page]
    documents = member.review.documents.defer("text").in_bulk(ids)
    rows = zip(map(documents.get, ids), zip(*findings.cells(variables, ids), strict=True), strict=True)
    return extract_page(
        request,
        member,
        "grid",
        workspace,
        variable,
        documents=len(column),
        variables=variables,
        variable=variable,
        page=page,
        rows=list(rows),
        filters=FILTERS,
        orders=ORDERS,
        counts=distribution(column),
        disputes=len(findings.disputes(variable)),
        next=least_certain(column),
    )


@member_page(Can.LEAD)
@require_POST
def change(request: HttpRequest, member: Member, variable_id: int) -> HttpResponse:
    variable = variable_of(member, variable_id)
    if "delete" in request.POST:
        actions.remove_variable(member, variable)
        return redirect("extract", member.review_id)
    actions.rename_variable(member, variable, request.POST.get("name", ""))
    return redirect(grid_url(variable))


@member_page()
def document(request: HttpRequest, member: Member, variable_id: int, document_id: int) -> HttpResponse:
    variable, findings = variable_of(member, variable_id), Findings(member)
    shown = get_object_or_404(findings.documents, pk=document_id)
    variables = list(member.review.variables.all())
    cells = {v: cell for v, [cell] in zip(variables, findings.cells(variables, [shown.pk]), strict=True)}
    marks = findings.marks(variable, shown.pk)
    indicators = {shown.text[m.start : m.end].lower(): m.value for m in marks if m.kind == "indicator"}
    return extract_page(
        request,
        member,
        "variable_document",
        variable=variable,
        document=shown,
        cell=cells.pop(variable),
        others=cells.items(),
        pieces=marked(shown.text, marks),
        indicators=indicators.items(),
        feedback=[item for item in findings.feedback(variable) if item.document_id == shown.pk],
        next=least_certain(findings.cells([variable])[0], after=shown.pk),
    )


@member_page()
def tree(request: HttpRequest, member: Member, variable_id: int) -> HttpResponse:
    variable, workspace = variable_of(member, variable_id), follow_citations(member.review)
    findings, phrase = Findings(member), request.GET.get("q", "").strip()[: actions.LONGEST_PHRASE]
    found = word_tree(findings, variable, phrase, WIDEST if "wide" in request.GET else WIDTHS[0])
    page = page_of(request, found.documents if found else [], 10)
    return extract_page(
        request,
        member,
        "tree",
        workspace,
        variable=variable,
        phrase=phrase,
        origin=request.GET.get("from", phrase),
        tree=found,
        page=page,
        sentences=sentences_with(findings, phrase, list(page)),
        feedback=[
            item for item in findings.feedback(variable) if phrase and item.phrase == phrase_key(phrase)
        ],
    )


urlpatterns = [
    path("", grid, name="extract"),
    path("variables/<int:variable_id>/change/", change, name="variable-change"),
    path("variables/<int:variable_id>/documents/<int:document_id>/", document, name="variable-document"),
    path("variables/<int:variable_id>/tree/", tree, name="variable-tree"),
]
