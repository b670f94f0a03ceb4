"""The set of documents, and one document with its concepts."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from abstrackr_plus.reviews.models import Member
from abstrackr_plus.reviews.permissions import Can
from abstrackr_plus.reviews.queries.citations import tag_names
from abstrackr_plus.reviews.views.base import member_page

from ..actions import documents as actions
from ..actions.annotations import annotate
from ..actions.gathering import follow_citations
from ..models import DocumentSet
from ..queries.dictionaries import classes_of
from ..queries.documents import visible_documents
from ..queries.mentions import mentions_in
from .base import IdField, PassageForm, extract_page, marked, page_of, posted


class DocumentSetForm(forms.Form):
    citations = forms.ChoiceField(choices=DocumentSet.choices)
    tag = forms.CharField(required=False, max_length=100)


class TextForm(forms.Form):
    name = forms.CharField(required=False)
    text = forms.CharField(required=False)
    year = forms.IntegerField(required=False, min_value=1000, max_value=2999)


class AnnotationForm(PassageForm):
    concept = IdField(required=False)


@member_page(post=Can.LEAD)
def documents(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        actions.choose_citations(member, **posted(request, DocumentSetForm))
        return redirect("extract-documents", member.review_id)
    workspace = follow_citations(member.review)
    return extract_page(
        request,
        member,
        "documents",
        workspace,
        workspace=workspace,
        sets=DocumentSet.choices,
        tags=tag_names(member) if member.is_lead else [],
        page=page_of(request, visible_documents(member).defer("text"), 50),
    )


@member_page(Can.SCREEN)
@require_POST
def add_texts(request: HttpRequest, member: Member) -> HttpResponse:
    added = actions.add_texts(member, request.FILES.getlist("file"), **posted(request, TextForm))
    messages.success(request, f"Added “{added[0]}”." if len(added) == 1 else f"Added {len(added):,} texts.")
    return redirect("extract-documents", member.review_id)


@member_page(Can.LEAD)
@require_POST
def remove_text(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    actions.remove_text(member, get_object_or_404(visible_documents(member), pk=document_id))
    return redirect("extract-documents", member.review_id)


@member_page(post=Can.SCREEN)
def document(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    shown = get_object_or_404(visible_documents(member), pk=document_id)
    if request.method == "POST":
        annotate(member, shown, **posted(request, AnnotationForm))
        return redirect("extract-document", member.review_id, document_id)
    concepts = classes_of(member.review)
    mentions = mentions_in(member.review, [document_id]).get(document_id, [])
    names = {concept.pk: concept.name for concept in concepts}
    pieces = [(text, mark, mark and names.get(mark.concept)) for text, mark in marked(shown.text, mentions)]
    return extract_page(request, member, "document", document=shown, concepts=concepts, pieces=pieces)


urlpatterns = [
    path("documents/", documents, name="extract-documents"),
    path("documents/new/", add_texts, name="extract-add-texts"),
    path("documents/<int:document_id>/", document, name="extract-document"),
    path("documents/<int:document_id>/remove/", remove_text, name="extract-remove-text"),
]
