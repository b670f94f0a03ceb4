"""One citation's page: its text, its sources, and what the member may see of its screening."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from ..actions.changes import changing
from ..actions.decisions import Answer, decide
from ..actions.remarks import set_tags, write_note
from ..models import Citation, Label, Member, Stage
from ..models.decision import LONGEST_NOTE
from ..permissions import Can
from ..queries.citations import entry, found_by
from ..queries.progress import own_decisions
from ..selecting import cleaned
from .base import member_page, page


class RemarksForm(forms.Form):
    note = forms.CharField(
        label="Your note", required=False, max_length=LONGEST_NOTE, widget=forms.Textarea({"rows": 3})
    )
    tags = forms.CharField(
        label="Your tags", required=False, max_length=2000, help_text="With commas between them."
    )


class DecisionForm(forms.Form):
    label = forms.ChoiceField(choices=Label.choices, required=False)


@member_page()
def citation(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    found = entry(member, citation_id)
    mine = (member.pk, Stage.ABSTRACT)
    own_labels = [one.label for one in found.decisions if (one.member_id, one.stage) == mine]
    own_notes = [note for note in found.notes if (note.member_id, note.stage) == mine]
    own_tags = member.tags.filter(counts_for=citation_id, stage=Stage.ABSTRACT).values_list("name", flat=True)
    remarks = {"note": "\n".join(note.text for note in own_notes), "tags": ", ".join(sorted(set(own_tags)))}
    return page(
        request,
        member,
        "reviews/citations/one.html",
        section="citations",
        entry=found,
        citation=found.citation,
        details=_details(found.citation),
        sources=list(found_by(member, found.citation)),
        labels=Label.choices,
        own_label=own_labels[-1] if own_labels else "",
        other_notes=[note for note in found.notes if note not in own_notes or not member.screens],
        remarks=RemarksForm(initial=remarks),
    )


def _details(citation: Citation) -> dict[str, object]:
    return {
        "Authors": "; ".join(citation.authors),
        "Volume": citation.volume,
        "Issue": citation.issue,
        "Pages": citation.pages,
        "Type": "; ".join(citation.publication_types),
        "Language": citation.language,
        "DOI": citation.doi,
        "PubMed ID": citation.pmid,
        "ID in its file": citation.source_id,
        "ID in this review": str(citation.pk),
    }


@member_page(Can.SCREEN)
@require_POST
def decide_by_hand(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    label = cleaned(DecisionForm(request.POST))["label"]
    own = own_decisions(member, Stage.ABSTRACT).filter(counts_for=citation_id)
    with changing(member.review):
        # A double click must not turn a blind reading into a second thought.
        if not label or set(own.values_list("label", flat=True)) != {label}:
            decide(member, Answer(citation_id, label))
    messages.success(request, f"Saved as {label}." if label else "Your decision is undone.")
    return redirect("citation", member.review_id, citation_id)


@member_page(Can.SCREEN)
@require_POST
def remark(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    sent = cleaned(RemarksForm(request.POST))
    # The note first and on its own, so that a refused tag does not cost it.
    write_note(member, citation_id, sent["note"])
    set_tags(member, citation_id, [name for name in sent["tags"].split(",") if name.strip()])
    messages.success(request, "Your note and tags are saved.")
    return redirect("citation", member.review_id, citation_id)


ONE = "reviews/<int:review_id>/citations/<int:citation_id>/"
urlpatterns = [
    path(ONE, citation, name="citation"),
    path(f"{ONE}decide/", decide_by_hand, name="decide-citation"),
    path(f"{ONE}remark/", remark, name="remark-citation"),
]
