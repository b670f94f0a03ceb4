"""Taking an import back: its citations leave the review at once, and their rows go in the background."""

from collections import defaultdict
from typing import Any

from django.db import models
from django.utils import timezone

from abstrackr_plus.refusals import Clash

from .. import background
from ..bulk import update_rows
from ..models import Citation, Decision, Import, Member, ServedAs, Standing
from ..models.imports import PubmedFill
from ..models.merges import Merge
from ..permissions import Can, require
from .borrowing import refresh_fields
from .changes import changing, log, renew_corpus
from .outcomes import BATCH, follow_merges


def undo_import(member: Member, source: Import) -> None:
    """Undo a finished import, cancel one that is under way, or remove one that failed."""
    require(member, Can.LEAD)
    review = member.review
    with changing(review):
        # A write, so that a running import stops at its next checkpoint and is not admitted meanwhile.
        if not review.imports.listed().filter(pk=source.pk).update(undone_at=timezone.now()):
            raise Clash("This import has been undone already.")
        source.refresh_from_db()
        if source.admitted_at:
            _refuse_if_in_use(source)
            _withdraw(source)
            log(review, member, "import", f"Undid the import of {source}.")
            renew_corpus(review)
        review.imports.filter(pk=source.pk).update(admitted_at=None, turn=None)
        background.request(Import, source.pk)
        if following := review.imports.in_line().first():
            background.start(following)


def purge(source: Import) -> None:
    PubmedFill.objects.filter(source=source).delete()
    delete_citations(source)
    source.file.delete(save=False)
    source.delete()


def delete_citations(source: Import) -> None:
    """Delete an import's unseen rows, and take back what they lent to other citations."""
    changed = False
    while rows := list(source.citations.order_by("pk").values_list("pk", "duplicate_of")[:BATCH]):
        with changing(source.review):
            background.report_progress(source, 0)
            Citation.objects.filter(pk__in=[citation_id for citation_id, _ in rows]).only("pk").delete()
            borrowers = Citation.objects.admitted().filter(pk__in={root for _, root in rows if root})
            changed |= refresh_fields(list(borrowers.values_list("pk", flat=True)))
    if changed:
        with changing(source.review):
            renew_corpus(source.review)


def _refuse_if_in_use(source: Import) -> None:
    if source.review.imports.in_line().exists():
        raise Clash("Wait until the imports that are under way have finished.")
    decided = source.review.decisions.filter(citation__imported_by=source).exclude(
        served_as=ServedAs.IMPORTED
    )
    if decided.exists():
        raise Clash("This import cannot be undone, because some of its citations have been screened.")
    for relation in _relations(Citation):
        kept = (
            relation.on_delete in (models.RESTRICT, models.PROTECT) and relation.related_model is not Decision
        )
        if kept and _related(relation, source.citations.all()).exists():
            what = relation.related_model._meta.verbose_name_plural
            raise Clash(f"This import cannot be undone, because some of its citations have {what}.")


def _withdraw(source: Import) -> None:
    imported = source.review.decisions.filter(citation__imported_by=source)
    elsewhere = imported.exclude(counts_for__imported_by=source).values_list("counts_for", flat=True)
    affected = {*elsewhere, *_hand_on_clusters(source)}
    imported.only("pk").delete()
    standings = Standing.objects.filter(citation__imported_by=source)
    for relation in _relations(Standing):
        _related(relation, standings).delete()
    # Without loading them, which for 400,000 would hold the review for a minute.
    standings._raw_delete(standings.db)
    follow_merges(source.review, affected)


def _hand_on_clusters(source: Import) -> list[int]:
    """Where a leaving citation stands for others' citations, the earliest of these takes its place."""
    staying = Citation.objects.filter(imported_by__in=source.review.imports.admitted().exclude(pk=source.pk))
    orphans = defaultdict(list)
    for citation_id, root in staying.filter(duplicate_of__imported_by=source).values_list(
        "pk", "duplicate_of"
    ):
        orphans[root].append(citation_id)
    heirs = {root: min(members) for root, members in orphans.items()}
    moves = [(heirs[root], member) for root, members in orphans.items() for member in (root, *members)]
    update_rows(Citation, ["duplicate_of"], [(None if heir == at else heir, at) for heir, at in moves])
    Merge.objects.filter(citation__in=staying.filter(duplicate_of=None)).delete()
    loose = Merge.objects.filter(citation__in=staying, into__imported_by=source)
    update_rows(Merge, ["into"], loose.values_list("citation__duplicate_of", "pk"))
    return [member for members in orphans.values() for member in members]


def _relations(model: type[models.Model]) -> list[Any]:
    """Every foreign key to the model, those of the apps above this one too."""
    return [
        field
        for field in model._meta.get_fields(include_hidden=True)
        if field.auto_created and not field.concrete and not field.many_to_many
    ]


def _related(relation: Any, rows: models.QuerySet[Any]) -> models.QuerySet[Any]:
    return relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": rows})
