"""What every action does around its change: take the review's turn, log, and ask for a new ranking."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import Http404

from abstrackr_plus.prepared import first, prepared

from .. import background
from ..models import Event, Member, Reranking, Review
from ..signals import citations_changed


@contextmanager
def changing(review: Review) -> Iterator[None]:
    """One transaction in which nobody else changes the review. `review` is brought up to date first."""
    with transaction.atomic():
        if (current := first(_locked(review.pk))) is None:
            raise Http404("There is no such review.")
        vars(review).update(current)
        yield


@prepared
def _locked(review_id: int) -> QuerySet[Review, Any]:
    # On SQLite the transaction is already the one writer. "No key" lets imports go on adding rows.
    locked = Review.objects.select_for_update(no_key=connection.features.has_select_for_no_key_update)
    return locked.filter(pk=review_id).values()


def log(review: Review, member: Member | None, kind: str, text: str) -> None:
    Event.objects.create(review=review, member=member, kind=kind, text=text)


def request_ranking(review: Review) -> None:
    background.request(Reranking, review.pk)


def renew_corpus(review: Review) -> None:
    """Call after citations were admitted, removed, merged or given other text."""
    review.corpus_key = uuid4()
    review.save(update_fields=["corpus_key"])
    request_ranking(review)
    citations_changed.send(Review, review=review)
