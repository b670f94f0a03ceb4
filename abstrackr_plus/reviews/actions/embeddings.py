"""Embed a review's citations in the background. The ranker goes on without them until all are there."""

from datetime import timedelta
from itertools import islice

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.embeddings import BATCH, Embedder, digest, is_off

from .. import background
from ..models import Citation, Review, Status
from ..models.learning import Embedding, EmbeddingRun
from ..queries.features import documents_of, protocol_of
from .changes import request_ranking

RETRY_AFTER = timedelta(minutes=10)
# After this many, the work goes to the back of the queue, so that a huge review holds up no other.
TURN = 2000
AFRESH = {"last_citation": 0, "embedded": 0, "ready": False}


def request_embeddings(review: Review) -> None:
    """Have whatever is missing embedded. When nothing is, this costs one query."""
    if is_off(settings.EMBEDDING_MODEL):
        return
    wanted = {"model": settings.EMBEDDING_MODEL, "corpus_key": review.corpus_key}
    protocol = protocol_of(review)
    run = EmbeddingRun.objects.filter(review=review).first()
    is_current = run and all(getattr(run, name) == value for name, value in wanted.items())
    if run and is_current and run.protocol == protocol and not _is_due_again(run):
        return
    changes = {**wanted, "protocol": protocol, **({} if is_current else AFRESH)}
    with transaction.atomic():
        run, created = EmbeddingRun.objects.update_or_create(review=review, defaults=changes)
        if created:
            background.start(run)
        else:
            background.request(EmbeddingRun, run.pk)


def _is_due_again(run: EmbeddingRun) -> bool:
    return run.status == Status.FAILED and timezone.now() - (run.finished_at or run.created_at) > RETRY_AFTER


def embed_citations(work: EmbeddingRun) -> None:
    if work.review.deleted_at or is_off(settings.EMBEDDING_MODEL):
        return
    embedder = Embedder(work.model)
    if work.fingerprint != embedder.fingerprint:
        EmbeddingRun.objects.filter(pk=work.pk).update(fingerprint=embedder.fingerprint, **AFRESH)
        work.last_citation = 0
    _unchanged(work).update(protocol_vector=embedder.embed(work.protocol))
    documents, made = documents_of(work.review, after=work.last_citation), 0
    while batch := dict(islice(documents, BATCH)):
        new = _embed_missing(embedder, batch)
        with transaction.atomic():
            if not _unchanged(work).update(last_citation=max(batch), embedded=F("embedded") + len(batch)):
                return
            _save(new)
        work.last_citation, made = max(batch), made + len(new)
        if made >= TURN:
            background.request(EmbeddingRun, work.pk)
            return
    with transaction.atomic():
        _unchanged(work).update(ready=True)
        request_ranking(work.review)


def _unchanged(work: EmbeddingRun) -> QuerySet[EmbeddingRun]:
    """The run's row, unless the ranker has since asked for something else or another worker took over."""
    same = ("pk", "claim", "model", "corpus_key", "last_citation")
    return EmbeddingRun.objects.filter(**{name: getattr(work, name) for name in same})


def _embed_missing(embedder: Embedder, documents: dict[int, Document]) -> list[Embedding]:
    known = dict(Embedding.objects.filter(citation__in=documents).values_list("citation", "digest"))
    new = []
    for citation_id, document in documents.items():
        key = digest(f"{embedder.fingerprint} {document.passage}".encode(errors="replace"))
        if bytes(known.get(citation_id, b"")) != key:
            new.append(
                Embedding(citation_id=citation_id, digest=key, vector=embedder.embed(document.passage))
            )
    return new


def _save(embeddings: list[Embedding]) -> None:
    # An import may have been undone while its citations were being embedded.
    present = set(Citation.objects.filter(pk__in=[new.pk for new in embeddings]).values_list("id", flat=True))
    Embedding.objects.bulk_create(
        [new for new in embeddings if new.pk in present],
        update_conflicts=True,
        unique_fields=["citation"],
        update_fields=["digest", "vector"],
    )
