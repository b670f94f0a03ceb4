"""Create a review and change its settings."""

from typing import Any

from django.db import models, transaction
from django.utils import timezone

from abstrackr_plus.accounts.models import User

from ..models import ExclusionReason, Lease, Member, Policy, Reranking, Review, Role, Stage, Status
from .changes import changing, log, request_ranking
from .leases import release
from .outcomes import refresh_all_outcomes

CRITERIA = ("question", "inclusion", "exclusion")
USUAL_REASONS = (
    "Wrong population",
    "Wrong intervention or exposure",
    "Wrong comparator",
    "Wrong outcomes",
    "Wrong study design",
)


@transaction.atomic
def create_review(user: User, **settings: Any) -> Member:
    """Return the creator's membership, as lead."""
    review = Review.objects.create(**settings)
    lead = Member.objects.create(review=review, user=user, role=Role.LEAD, expertise=user.experience)
    Reranking.objects.create(review=review, status=Status.DONE, requested=False)
    ExclusionReason.objects.bulk_create(
        ExclusionReason(review=review, text=text, position=position)
        for position, text in enumerate(USUAL_REASONS)
    )
    _keep_criteria(review)
    log(review, lead, "review", f"Created the review, with {review.policy} screening.")
    return lead


def change_review(lead: Member, **settings: Any) -> None:
    review = lead.review
    with changing(review):
        policies = {stage: review.policy_at(stage) for stage in Stage.values}
        changed = apply_changes(review, settings)
        for name, description in changed.items():
            if name not in CRITERIA:
                log(review, lead, "settings", f"Changed {description}.")
        if changed.keys() & set(CRITERIA):
            log(
                review,
                lead,
                "criteria",
                f"Edited the question and criteria (version {_keep_criteria(review)}).",
            )
        if changed.keys() & {"policy", "full_text_policy"}:
            refresh_all_outcomes(review)
            release(Lease.objects.filter(member__review=review))
        if any(was == Policy.SINGLE != review.policy_at(stage) for stage, was in policies.items()):
            review.members.update(sighted_until=timezone.now())
        if changed:
            request_ranking(review)


def apply_changes(row: models.Model, values: dict[str, Any]) -> dict[str, str]:
    """Save the values that differ, and return a description of each change for the log."""
    changed = {}
    for name, value in values.items():
        if (before := getattr(row, name)) != value:
            field = next(field for field in row._meta.fields if field.name == name)
            changed[name] = f"{field.verbose_name} from {_in_words(before)} to {_in_words(value)}"
            setattr(row, name, value)
    row.save(update_fields=changed)
    return changed


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else f"“{value}”"


def _keep_criteria(review: Review) -> int:
    version = review.criteria_versions.count() + 1
    review.criteria_versions.create(version=version, **{name: getattr(review, name) for name in CRITERIA})
    return version
