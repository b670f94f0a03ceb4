"""Giving, withdrawing and reconciling feedback on a variable, and retraining with it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from abstrackr_plus.refusals import Clash
from abstrackr_plus.reviews.models import Member
from abstrackr_plus.reviews.permissions import Can
from abstrackr_plus.reviews.views.base import member_page

from ..actions import variables as actions
from ..actions.gathering import follow_citations
from ..models import Feedback, FeedbackKind, Variable
from ..queries.documents import visible_documents
from ..queries.variables import Findings, visible_feedback
from .base import AnswerField, IdField, PassageForm, extract_page, page_of, posted
from .variables import grid_url, variable_of

NAMED_DOCUMENTS = 10


class FeedbackForm(PassageForm):
    """The buttons give the value. The kind follows from what else is filled in."""

    value = AnswerField(required=False)
    document = IdField(required=False)
    phrase = forms.CharField(required=False)


class ResolutionForm(forms.Form):
    value = AnswerField()
    documents = forms.RegexField(r"^[0-9]{1,18}( [0-9]{1,18})*$")


def subject_url(variable: Variable, item: Feedback) -> str:
    ids = [variable.review_id, variable.pk]
    if item.document_id:
        return reverse("variable-document", args=[*ids, item.document_id])
    return reverse("variable-tree", args=ids, query={"q": item.quote})


@member_page(post=Can.SCREEN)
def feedback(request: HttpRequest, member: Member, variable_id: int) -> HttpResponse:
    variable = variable_of(member, variable_id)
    if request.method == "POST":
        return _give(request, member, variable)
    workspace, findings = follow_citations(member.review), Findings(member)
    names = dict(findings.documents.values_list("pk", "name"))
    page = page_of(request, findings.feedback(variable)[::-1], 50)
    disputes = [
        (dispute, [(pk, names.get(pk)) for pk in dispute.documents[:NAMED_DOCUMENTS]])
        for dispute in findings.disputes(variable)
    ]
    rows = [(item, names.get(item.document_id or 0)) for item in page]
    return extract_page(
        request, member, "feedback", workspace, variable=variable, page=page, rows=rows, disputes=disputes
    )


def _give(request: HttpRequest, member: Member, variable: Variable) -> HttpResponse:
    sent = posted(request, FeedbackForm)
    document = sent["document"] = sent["document"] and get_object_or_404(
        visible_documents(member), pk=sent["document"]
    )
    if sent["value"] is None:
        kind, sent["phrase"] = FeedbackKind.NO_EVIDENCE, sent["phrase"] or sent["quote"]
    elif document:
        kind = FeedbackKind.RATIONALE if sent["quote"] else FeedbackKind.LABEL
    else:
        kind = FeedbackKind.BRANCH
    item = actions.give_feedback(member, variable, kind, **sent)
    if kind == FeedbackKind.NO_EVIDENCE:
        messages.success(request, f"From the next training on, “{item.quote}” is no evidence either way.")
    if document:
        return redirect("variable-document", member.review_id, variable.pk, document.pk)
    return redirect(subject_url(variable, item))


@member_page(Can.SCREEN)
@require_POST
def withdraw(request: HttpRequest, member: Member, variable_id: int, feedback_id: int) -> HttpResponse:
    variable = variable_of(member, variable_id)
    item = get_object_or_404(visible_feedback(member, variable), pk=feedback_id)
    actions.withdraw(member, item)
    if "stay" in request.POST:
        return redirect(subject_url(variable, item))
    return redirect("variable-feedback", member.review_id, variable_id)


@member_page(Can.SCREEN)
@require_POST
def resolve(request: HttpRequest, member: Member, variable_id: int) -> HttpResponse:
    variable, sent = variable_of(member, variable_id), posted(request, ResolutionForm)
    actions.resolve(member, variable, [int(pk) for pk in sent["documents"].split()], sent["value"])
    return redirect("variable-feedback", member.review_id, variable_id)


@member_page(Can.SCREEN)
@require_POST
def retrain(request: HttpRequest, member: Member, variable_id: int) -> HttpResponse:
    variable = variable_of(member, variable_id)
    try:
        actions.retrain(member, variable)
    except Clash as clash:
        messages.warning(request, str(clash))
        return redirect("variable-feedback", member.review_id, variable_id)
    return redirect(grid_url(variable))


urlpatterns = [
    path("variables/<int:variable_id>/feedback/", feedback, name="variable-feedback"),
    path(
        "variables/<int:variable_id>/feedback/<int:feedback_id>/withdraw/", withdraw, name="feedback-withdraw"
    ),
    path("variables/<int:variable_id>/resolve/", resolve, name="variable-resolve"),
    path("variables/<int:variable_id>/retrain/", retrain, name="variable-retrain"),
]
