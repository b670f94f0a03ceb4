"""Classes and their dictionaries, the annotating page, agreement and rules."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from abstrackr_plus.reviews.charts import Chart, bar_chart
from abstrackr_plus.reviews.models import Member, Strength
from abstrackr_plus.reviews.permissions import Can, memberships
from abstrackr_plus.reviews.views.base import member_page

from ..actions import concepts as actions
from ..actions.gathering import follow_citations
from ..actions.spreading import catch_up
from ..models import Concept
from ..queries.dictionaries import alike_pairs, annotator_agreement, classes_of, entries_of
from ..queries.documents import visible_documents
from ..queries.mentions import Prevalence, YearShare
from .base import IdField, extract_page, page_of, posted

YEARS_CHARTED = 60
GUESSES_SHOWN = 20


class AlikeForm(forms.Form):
    first = IdField()
    second = IdField()
    alike = forms.BooleanField(required=False)


class ReuseForm(forms.Form):
    review_id = IdField(required=False)
    file = forms.FileField(required=False)


class StrengthForm(forms.Form):
    strength = forms.TypedChoiceField(choices=Strength.choices, coerce=int)


def concept_of(member: Member, concept_id: int) -> Concept:
    return get_object_or_404(member.review.concepts, pk=concept_id)


def year_chart(name: str, shares: list[YearShare]) -> Chart | None:
    if not shares:
        return None
    percents = {share.year: 100 * share.share for share in shares}
    years = range(max(shares[0].year, shares[-1].year - YEARS_CHARTED + 1), shares[-1].year + 1)
    description = f"The share of each year's documents that mention {name}, from {years[0]} to {years[-1]}"
    bars = [(str(year), percents.get(year, 0)) for year in years]
    return bar_chart(description, bars, x_label="Year", y_label="% of the year’s documents")


@member_page(post=Can.LEAD)
def concepts(request: HttpRequest, member: Member) -> HttpResponse:
    review = member.review
    if request.method == "POST":
        actions.add_class(
            member, request.POST.get("name", ""), actions.split_terms(request.POST.get("seeds", ""))
        )
        return redirect("concepts", review.pk)
    work, prevalence = (follow_citations(review), catch_up(review)), Prevalence(member)
    classes = [
        (c, prevalence.documents(c), year_chart(c.name, prevalence.by_year(c))) for c in classes_of(review)
    ]
    others = memberships(member.user).filter(review__concepts__isnull=False).exclude(review=review).distinct()
    return extract_page(
        request,
        member,
        "concepts",
        *work,
        classes=classes,
        others=others,
        documents=visible_documents(member).count(),
    )


@member_page(post=Can.LEAD)
def concept(request: HttpRequest, member: Member, concept_id: int) -> HttpResponse:
    shown = concept_of(member, concept_id)
    if request.method == "POST":
        return _change(request, member, shown)
    work, prevalence = (follow_citations(member.review), catch_up(member.review)), Prevalence(member)
    term = request.GET.get("term", "").strip()
    found = {key: years.total() for key, years in prevalence.terms(shown).items()}
    entries = sorted(shown.entries.all(), key=lambda entry: -found.get(entry.term, 0))
    guessed = sorted(found.keys() - {entry.term for entry in entries}, key=lambda key: (-found[key], key))
    page, shares = page_of(request, entries, 50), prevalence.by_year(shown, term)
    return extract_page(
        request,
        member,
        "concept",
        *work,
        concept=shown,
        term=term,
        shares=shares,
        chart=year_chart(term or shown.name, shares),
        page=page,
        rows=[(entry, found.get(entry.term, 0)) for entry in page],
        guessed=[(key.replace(" - ", "-"), found[key]) for key in guessed[:GUESSES_SHOWN]],
        strengths=Strength.choices,
    )


def _change(request: HttpRequest, member: Member, shown: Concept) -> HttpResponse:
    if "delete" in request.POST:
        actions.remove_class(member, shown)
        return redirect("concepts", member.review_id)
    if "name" in request.POST:
        actions.rename_class(member, shown, request.POST["name"])
    else:
        added = actions.add_seeds(member, shown, actions.split_terms(request.POST.get("seeds", "")))
        messages.success(request, f"New seed terms: {added:,}.")
    return redirect("concept", member.review_id, shown.pk)


@member_page(Can.LEAD)
@require_POST
def remove_entry(request: HttpRequest, member: Member, concept_id: int, entry_id: int) -> HttpResponse:
    actions.remove_entry(member, get_object_or_404(concept_of(member, concept_id).entries, pk=entry_id))
    return redirect("concept", member.review_id, concept_id)


@member_page(Can.SCREEN)
@require_POST
def use_for_screening(request: HttpRequest, member: Member, concept_id: int) -> HttpResponse:
    added = actions.use_for_screening(member, concept_of(member, concept_id), **posted(request, StrengthForm))
    messages.success(request, f"New labelled terms for screening: {added:,}. They are under Terms.")
    return redirect("concept", member.review_id, concept_id)


@member_page(Can.LEAD)
@require_POST
def reuse(request: HttpRequest, member: Member) -> HttpResponse:
    added = actions.reuse_dictionary(member, **posted(request, ReuseForm))
    messages.success(request, f"New terms in the dictionary: {added:,}.")
    return redirect("concepts", member.review_id)


@member_page(Can.SCREEN)
def annotate(request: HttpRequest, member: Member) -> HttpResponse:
    review = member.review
    return extract_page(
        request,
        member,
        "annotate",
        follow_citations(review),
        concepts=classes_of(review),
        seeded=entries_of(review).exists(),
    )


@member_page(post=Can.LEAD)
def agreement(request: HttpRequest, member: Member) -> HttpResponse:
    review = member.review
    if request.method == "POST":
        actions.set_alike(member, **posted(request, AlikeForm))
        return redirect("concept-agreement", review.pk)
    found = annotator_agreement(member)
    return extract_page(
        request,
        member,
        "agreement",
        tallies=[("All answers", found.overall), ("Leaving out None and Garbage", found.without_none)],
        kappa=found.kappa,
        concepts=review.concepts.all(),
        pairs=alike_pairs(review),
    )


@member_page()
def rules(request: HttpRequest, member: Member) -> HttpResponse:
    work = catch_up(member.review)
    return extract_page(
        request,
        member,
        "rules",
        work,
        page=page_of(request, member.review.rules.select_related("concept"), 100),
    )


urlpatterns = [
    path("concepts/", concepts, name="concepts"),
    path("concepts/reuse/", reuse, name="concepts-reuse"),
    path("concepts/agreement/", agreement, name="concept-agreement"),
    path("concepts/rules/", rules, name="concept-rules"),
    path("concepts/<int:concept_id>/", concept, name="concept"),
    path("concepts/<int:concept_id>/screening-terms/", use_for_screening, name="concept-screening-terms"),
    path("concepts/<int:concept_id>/terms/<int:entry_id>/remove/", remove_entry, name="concept-remove-term"),
    path("annotate/", annotate, name="annotate"),
]
