"""Export a review to an archive, and make a new review from one."""

from typing import Any

from django.core.files import File
from django.db import transaction
from django.http import HttpResponseBase
from django.utils import timezone
from django.utils.text import slugify

from abstrackr_plus.accounts.models import User
from abstrackr_plus.refusals import Clash, NotAllowed, Refusal

from .. import background
from ..archive.loading import Loader
from ..archive.reading import Archive
from ..archive.tables import archived_tables
from ..archive.writing import write_archive
from ..downloads import download
from ..models import BackgroundWork, Member, Reranking, Review, Role, Status
from ..models.archives import ArchiveImport
from ..permissions import Can, require
from ..queries.blinding import visible_decisions, visible_notes, visible_tags
from .changes import changing, log, renew_corpus
from .deletion import purge


def would_unblind(lead: Member) -> bool:
    review = lead.review
    pairs = (
        (review.decisions, visible_decisions),
        (review.notes, visible_notes),
        (review.tags, visible_tags),
    )
    return any(every.count() > visible(lead).count() for every, visible in pairs)


def export_archive(lead: Member, *, unblind: bool = False) -> HttpResponseBase:
    require(lead, Can.LEAD)
    review = lead.review
    hidden = would_unblind(lead)
    if hidden and not unblind:
        raise NotAllowed(
            "The archive holds decisions that you are blinded to. To export it, confirm that you may see "
            "them (`unblind` in the API). That is written in the audit log."
        )
    with changing(review):
        if review.imports.filter(status__in=[Status.QUEUED, Status.RUNNING]).exists():
            raise Clash("Wait until the imports that are under way have finished.")
        if hidden:
            review.members.filter(pk=lead.pk).update(sighted_until=timezone.now())
            log(
                review,
                lead,
                "blinding",
                "Exported an archive while blinded, and so could see others' decisions.",
            )
        else:
            log(review, lead, "review", "Exported an archive.")
    name = f"{slugify(review.title)[:60] or 'review'}-{timezone.localdate()}.abstrackr.zip"
    return download(name, write_archive(review))


def start_archive_import(user: User, file: "File[Any]") -> ArchiveImport:
    """What can be refused at a glance is refused here, and the rest in the background."""
    Archive(file, file.size)
    work = ArchiveImport(user=user, name=file.name or "Unnamed archive")
    work.file.save(work.name, file, save=False)
    with transaction.atomic():
        work.save()
        background.start(work)
    return work


def run_archive_import(work: ArchiveImport) -> None:
    _purge_unfinished(work)
    if not work.review_id:
        if not work.file:
            raise Refusal("This archive is no longer here. Upload it again.")
        try:
            _import(work)
        except Refusal:
            _forget_file(work)
            raise
    _forget_file(work)


def _import(work: ArchiveImport) -> None:
    with work.file.open("rb") as file:
        loader = Loader(Archive(file, work.file.size), work)
        try:
            _open_to_importer(loader.load(), work)
        except background.ClaimLost:
            raise
        except Exception:
            _purge_unfinished(work)
            loader.discard()
            raise


def _open_to_importer(review: Review, work: ArchiveImport) -> None:
    with changing(review):
        background.report_progress(work, 1)
        review.deleted_at = None
        review.save(update_fields=["deleted_at"])
        lead = review.members.create(user=work.user, role=Role.LEAD, expertise=work.user.experience)
        log(review, lead, "review", f"Imported the review from the archive {work.name}.")
        Reranking.objects.create(review=review, status=Status.DONE, requested=False)
        for table in archived_tables():
            if issubclass(table.model, BackgroundWork):
                for pk in list(table.rows_of(review.pk).filter(requested=True).values_list("pk", flat=True)):
                    background.request(table.model, pk)
        renew_corpus(review)


def _purge_unfinished(work: ArchiveImport) -> None:
    work.refresh_from_db(fields=["review"])
    if work.review and not work.review.members.filter(user=work.user).exists():
        purge(work.review)
        work.review = None


def _forget_file(work: ArchiveImport) -> None:
    work.file.delete(save=False)
    ArchiveImport.objects.filter(pk=work.pk).update(file="")
