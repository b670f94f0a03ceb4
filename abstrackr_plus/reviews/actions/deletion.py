"""Delete a review, bring it back within 30 days, and then remove it for good."""

import shutil
from datetime import datetime, timedelta

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from abstrackr_plus.accounts.models import User
from abstrackr_plus.refusals import Clash, Refusal

from .. import background
from ..archive.tables import Table, review_tables
from ..bulk import batches
from ..models import Member, Review, Role, Status
from ..models.archives import Purge
from ..models.team import MemberQuerySet
from ..permissions import Can, require
from .changes import changing, log, renew_corpus

GRACE = timedelta(days=30)


def delete_review(lead: Member, title: str) -> None:
    require(lead, Can.LEAD)
    review = lead.review
    with changing(review):
        if title.casefold().split() != review.title.casefold().split():
            raise Refusal("That is not the review’s name, so nothing was deleted.")
        review.deleted_at = review.deleted_at or timezone.now()
        review.save(update_fields=["deleted_at"])
        log(review, lead, "review", "Deleted the review.")


def purged_on(review: Review) -> datetime | None:
    return review.deleted_at + GRACE if review.deleted_at else None


def restorable(user: User) -> MemberQuerySet:
    """The person's memberships as lead of reviews that can still be brought back."""
    led = Member.objects.present().filter(user=user, role=Role.LEAD).select_related("review")
    return led.filter(review__deleted_at__gt=timezone.now() - GRACE).order_by("-review__deleted_at")


def restore_review(user: User, review_id: int) -> Review:
    lead = get_object_or_404(restorable(user), review=review_id)
    review = lead.review
    with changing(review):
        if not restorable(user).filter(pk=lead.pk).exists() or Purge.objects.filter(review=review).exists():
            raise Clash("This review is no longer waiting to be brought back.")
        review.deleted_at = None
        review.save(update_fields=["deleted_at"])
        log(review, lead, "review", "Brought the deleted review back.")
        renew_corpus(review)
    return review


def purge_expired(**_: object) -> None:
    expired = Review.objects.filter(deleted_at__lte=timezone.now() - GRACE)
    for review in expired.filter(purge=None):
        with changing(review):
            if review.deleted_at and (made := Purge.objects.get_or_create(review=review))[1]:
                background.start(made[0])
    for pk in Purge.objects.filter(status=Status.FAILED).values_list("pk", flat=True):
        background.request(Purge, pk)


def run_purge(work: Purge) -> None:
    purge(work.review)


def purge(review: Review) -> None:
    """Remove its rows, files, caches and placeholders. Killed midway, it can be run again."""
    placeholders = list(review.members.filter(user__is_placeholder=True).values_list("user", flat=True))
    # A few rows stay for the last transaction, so that a second run still finds the placeholders.
    for table in reversed(review_tables()):
        if table.model not in (Review, Member, Purge):
            _empty(table, review.pk)
    shutil.rmtree(settings.CACHE_DIR / "reviews" / str(review.pk), ignore_errors=True)
    with transaction.atomic():
        Review.objects.filter(pk=review.pk).delete()
        for batch in batches(placeholders):
            User.objects.filter(pk__in=batch).delete()


def remove_orphaned_caches(**_: object) -> None:
    """A purge runs on one host. Each of the others finds out here."""
    folders = {
        int(folder.name): folder for folder in settings.CACHE_DIR.glob("reviews/*") if folder.name.isdecimal()
    }
    for pk in folders.keys() - set(Review.objects.values_list("pk", flat=True)):
        shutil.rmtree(folders[pk], ignore_errors=True)


def _empty(table: Table, review_id: int) -> None:
    for name in table.self_references:
        referring = table.rows_of(review_id).filter(**{f"{name}__isnull": False})
        for batch in batches(referring.values_list("pk", flat=True)):
            table.rows_with(batch).update(**{name: None})
    for batch in batches(table.ids_in(review_id)):
        rows = table.rows_with(batch)
        for name in table.file_fields:
            for stored in filter(None, rows.values_list(name, flat=True)):
                default_storage.delete(stored)
        rows._raw_delete(rows.db)
