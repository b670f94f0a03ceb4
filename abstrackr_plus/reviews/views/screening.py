"""The screening page, a member's history, and the conflicts that they may settle."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from abstrackr_plus.refusals import Refusal

from ..actions.conflicts import settle
from ..actions.decisions import Answer, decide
from ..models import Label, Member, Stage
from ..models.decision import LONGEST_NOTE
from ..permissions import Can, settles_for_others
from ..queries.blinding import is_blind
from ..queries.conflicts import disputes, to_settle
from ..queries.progress import own_decisions
from .base import member_page, page


class AnswerForm(forms.Form):
    citation = forms.IntegerField(min_value=1, max_value=2**63 - 1)
    label = forms.ChoiceField(choices=Label, required=False)
    exclusion_reason = forms.IntegerField(min_value=1, max_value=2**63 - 1, required=False)
    rationale = forms.CharField(max_length=LONGEST_NOTE, required=False)
    by_consensus = forms.BooleanField(required=False)

    def answer(self, stage: str) -> Answer:
        if not self.is_valid():
            raise Refusal("The form was not complete. Reload the page and try again.")
        sent = self.cleaned_data
        reason = sent["exclusion_reason"] if sent["label"] == Label.IRRELEVANT else None
        return Answer(sent["citation"], sent["label"], stage, reason)


def at_stage(member: Member, stage: str | None) -> dict[str, Any]:
    if stage == Stage.FULL_TEXT:
        return {"stage": Stage.FULL_TEXT, "reasons": list(member.review.exclusion_reasons.all())}
    return {"stage": Stage.ABSTRACT, "reasons": None}


@member_page(Can.SCREEN)
def screen(request: HttpRequest, member: Member, stage: str = Stage.ABSTRACT) -> HttpResponse:
    abstracts = stage == Stage.ABSTRACT
    return page(
        request,
        member,
        "reviews/screen.html",
        section="screen" if abstracts else "full-text",
        explains=abstracts and not is_blind(member),
        **at_stage(member, stage),
    )


@member_page(Can.SCREEN)
def history(request: HttpRequest, member: Member) -> HttpResponse:
    context = at_stage(member, request.GET.get("stage"))
    if request.method == "POST":
        decision = decide(member, AnswerForm(request.POST).answer(context["stage"]))
        messages.success(request, f"“{decision.counts_for}” is now {decision}.")
        return redirect(request.get_full_path())
    own = own_decisions(member, context["stage"]).select_related("counts_for")
    if label := request.GET.get("label"):
        own = own.filter(label=label)
    if words := request.GET.get("q", "").strip():
        own = own.filter(counts_for__title__icontains=words[:500])
    shown = Paginator(own, 50).get_page(request.GET.get("page"))
    return page(
        request, member, "reviews/history.html", section="screen", page=shown, labels=Label.choices, **context
    )


@member_page(Can.SCREEN)
def conflicts(request: HttpRequest, member: Member) -> HttpResponse:
    context = at_stage(member, request.GET.get("stage"))
    stage = context["stage"]
    if request.method == "POST":
        form = AnswerForm(request.POST)
        answer = form.answer(stage)
        how = {name: form.cleaned_data[name] for name in ("rationale", "by_consensus")}
        decision = settle(member, answer, **how)
        messages.success(request, f"“{decision.counts_for}” is settled as {decision}.")
        return redirect(request.get_full_path())
    shown = Paginator(to_settle(member, stage), 10).get_page(request.GET.get("page"))
    return page(
        request,
        member,
        "reviews/conflicts.html",
        page=shown,
        disputes=[(dispute, dispute.was_read_by(member)) for dispute in disputes(shown, stage)],
        settles=settles_for_others(member),
        **context,
    )


urlpatterns = [
    path("reviews/<int:review_id>/screen/", screen, name="screen"),
    path("reviews/<int:review_id>/screen/full-text/", screen, {"stage": Stage.FULL_TEXT}, "screen-full-text"),
    path("reviews/<int:review_id>/history/", history, name="history"),
    path("reviews/<int:review_id>/conflicts/", conflicts, name="conflicts"),
]
