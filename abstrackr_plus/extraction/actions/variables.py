"""Define yes/no variables and teach them."""

from typing import Any

from django.db.models import F, Q

from abstrackr_plus.learning.extracting.passages import phrase_key
from abstrackr_plus.refusals import Clash, NotAllowed, Refusal
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.changes import changing, log
from abstrackr_plus.reviews.models import Member, Status
from abstrackr_plus.reviews.permissions import Can, require, settles_for_others

from ..models import Document, Feedback, FeedbackKind, Variable
from ..queries.variables import Findings
from .documents import locate
from .names import free_name

MOST_VARIABLES = 100
LONGEST_PHRASE = 500


def add_variable(lead: Member, name: str) -> Variable:
    require(lead, Can.LEAD)
    review = lead.review
    with changing(review):
        if review.variables.count() >= MOST_VARIABLES:
            raise Refusal(f"A review can have at most {MOST_VARIABLES} variables.")
        name = free_name(name, review.variables.all())
        log(review, lead, "extract", f"Added the variable “{name}”.")
        return review.variables.create(name=name, status=Status.DONE, requested=False)


def rename_variable(lead: Member, variable: Variable, name: str) -> None:
    require(lead, Can.LEAD)
    with changing(lead.review):
        name = free_name(name, lead.review.variables.exclude(pk=variable.pk))
        log(lead.review, lead, "extract", f"Renamed the variable “{variable}” to “{name}”.")
        variable.name = name
        variable.save(update_fields=["name"])


def remove_variable(lead: Member, variable: Variable) -> None:
    require(lead, Can.LEAD)
    with changing(lead.review):
        log(lead.review, lead, "extract", f"Deleted the variable “{variable}” and its feedback.")
        variable.delete()


def give_feedback(
    member: Member,
    variable: Variable,
    kind: str,
    value: bool | None = None,
    document: Document | None = None,
    phrase: str = "",
    **passage: Any,
) -> Feedback:
    """It replaces the member's own of that kind on the same thing. Other clashes are left to resolve."""
    require(member, Can.SCREEN)
    if kind not in FeedbackKind.values:
        raise Refusal(f"Feedback is of one of these kinds: {', '.join(FeedbackKind.values)}.")
    if (value is None) != (kind == FeedbackKind.NO_EVIDENCE):
        raise Refusal("Say Yes or No, unless you mark a phrase as no evidence.")
    with changing(member.review):
        _revise(variable)
        quote, subject = _subject(kind, document, phrase, passage)
        earlier = variable.feedback.filter(member=member, kind=kind, **subject).first()
        item = earlier or Feedback(variable=variable, member=member, kind=kind, **subject)
        item.settles = item.settles and item.value == value
        item.value, item.quote = value, quote
        item.save()
    return item


def _subject(
    kind: str, document: Document | None, phrase: str, passage: dict[str, Any]
) -> tuple[str, dict[str, Any]]:
    """The words that feedback is about, and the fields that say where they are."""
    if kind in (FeedbackKind.BRANCH, FeedbackKind.NO_EVIDENCE):
        phrase = " ".join(phrase.split())
        if not any(map(str.isalnum, phrase)) or len(phrase) > LONGEST_PHRASE:
            raise Refusal(f"Give a word, or a phrase of at most {LONGEST_PHRASE} characters.")
        return phrase, {"phrase": phrase_key(phrase)}
    if document is None:
        raise Refusal("Say which document this is about.")
    if kind == FeedbackKind.LABEL:
        return "", {"document": document}
    start, end = locate(document, **passage)
    return document.text[start:end], {"document": document, "start": start, "end": end}


def withdraw(member: Member, item: Feedback) -> None:
    require(member, Can.SCREEN)
    if item.member_id != member.pk and not settles_for_others(member):
        raise NotAllowed("Only its author or a lead can withdraw this feedback.")
    with changing(member.review):
        _revise(item.variable)
        if item.member_id != member.pk:
            log(member.review, member, "extract", f"Withdrew feedback by {item.member} on “{item.variable}”.")
        item.delete()


def resolve(member: Member, variable: Variable, document_ids: list[int], value: bool) -> None:
    """Labels and rationales that say otherwise go, and phrases no longer answer for these documents."""
    require(member, Can.SCREEN)
    disputes = Findings(member).disputes(variable)
    authors = {pk: {item.member_id for item in d.feedback} for d in disputes for pk in d.documents}
    if not document_ids or not authors.keys() >= set(document_ids):
        raise Clash("There is no contradiction there. Someone may have resolved it meanwhile.")
    if not settles_for_others(member) and any(member.pk not in authors[pk] for pk in document_ids):
        raise NotAllowed("Only someone who gave this feedback, or a lead, can resolve it.")
    with changing(member.review):
        _revise(variable)
        replaced = Q(value=not value) | Q(member=member, kind=FeedbackKind.LABEL)
        variable.feedback.filter(replaced, document__in=document_ids).delete()
        settled = {"member": member, "kind": FeedbackKind.LABEL, "value": value, "settles": True}
        Feedback.objects.bulk_create(
            Feedback(variable=variable, document_id=pk, **settled) for pk in sorted(set(document_ids))
        )
        log(member.review, member, "extract", f"Resolved contradictory feedback on “{variable}”.")


def retrain(member: Member, variable: Variable) -> None:
    require(member, Can.SCREEN)
    findings = Findings(member)
    if findings.disputes(variable):
        raise Clash("Some feedback contradicts other feedback. Resolve that first, and then retrain.")
    [column] = findings.cells([variable])
    if len({cell.value for cell in column if cell.by_person}) < 2:
        raise Refusal("The model needs at least one Yes and one No to learn from. Answer more documents.")
    background.request(Variable, variable.pk)


def _revise(variable: Variable) -> None:
    if not Variable.objects.filter(pk=variable.pk).update(revision=F("revision") + 1):
        raise Clash("This variable has been deleted meanwhile.")
