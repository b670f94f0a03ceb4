"""The page for pasting, editing and removing labelled terms."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from abstrackr_plus.importers.term_lists import read_terms
from abstrackr_plus.refusals import Refusal

from ..actions.terms import edit_term, label_terms, remove_term
from ..models import Member, Strength
from ..permissions import Can
from ..queries.suggestions import suggested_terms
from .base import member_page, page, shown_on


class TermsForm(forms.Form):
    text = forms.CharField(
        label="Words or phrases",
        help_text="One to a line, or between commas. A line may end in its strength: 2, 1, -1 or -2.",
        widget=forms.Textarea({"rows": 5}),
    )
    strength = forms.TypedChoiceField(choices=Strength, coerce=int, initial=Strength.RELEVANT)


@member_page(post=Can.SCREEN)
def terms(request: HttpRequest, member: Member) -> HttpResponse:
    form = TermsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with shown_on(form, "text"):
            pasted = read_terms(form.cleaned_data["text"], form.cleaned_data["strength"])
            count = len(label_terms(member, pasted))
            messages.success(request, f"Labelled {count} term{pluralize(count)}.")
            return redirect("terms", member.review_id)
    shown = Paginator(member.review.terms.all(), 200).get_page(request.GET.get("page"))
    return page(request, member, "reviews/terms.html", form=form, page=shown, strengths=Strength.choices)


@member_page(Can.SCREEN)
@require_POST
def change(request: HttpRequest, member: Member, term_id: int) -> HttpResponse:
    term = get_object_or_404(member.review.terms, pk=term_id)
    form = TermsForm(request.POST)
    if "remove" in request.POST:
        remove_term(member, term)
        messages.success(request, f"Removed “{term}”.")
    elif form.is_valid():
        saved = edit_term(member, term, **form.cleaned_data)
        messages.success(request, f"“{saved}” is {saved.get_strength_display().lower()}.")
    else:
        raise Refusal("A term needs its text and a strength.")
    return redirect(reverse("terms", args=[member.review_id], query=request.GET))


@member_page(Can.SCREEN)
def suggestions(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "reviews/term_suggestions.html", suggestions=suggested_terms(member))


urlpatterns = [
    path("reviews/<int:review_id>/terms/", terms, name="terms"),
    path("reviews/<int:review_id>/terms/suggestions/", suggestions, name="term-suggestions"),
    path("reviews/<int:review_id>/terms/<int:term_id>/", change, name="term"),
]
