"""Taking an import back: its citations leave the review at once, and their rows go in the background."""

import shutil
from typing import Any

from django.db import models, transaction
from django.db.models import F, Q
from django.utils import timezone

from abstrackr_plus.refusals import Clash

from .. import background
from ..bulk import batches, update_rows
from ..models import Citation, Decision, Import, Member, ServedAs, Standing
from ..models.imports import PubmedFill
from ..models.merges import Merge, Pair
from ..permissions import Can, require
from ..queries.likely_copies import keys_folder
from .borrowing import BORROWERS_AT_ONCE, refresh_fields
from .changes import changing, log, renew_corpus
from .imports import start_next_in_line
from .outcomes import follow_merges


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
            shutil.rmtree(keys_folder(source), ignore_errors=True)
        review.imports.filter(pk=source.pk).update(admitted_at=None, turn=None)
        background.request(Import, source.pk)
        start_next_in_line(review)


def purge(source: Import) -> None:
    PubmedFill.objects.filter(source=source).delete()
    delete_citations(source)
    source.file.delete(save=False)
    Import.objects.filter(pk=source.pk).delete()


def delete_citations(source: Import) -> None:
    """Delete an import's unseen rows, after giving the copies that stay their right fields."""
    lenders = source.citations.filter(duplicate_of__isnull=False)
    borrowers = set(lenders.exclude(duplicate_of__imported_by=source).values_list("duplicate_of", flat=True))
    for batch in batches(sorted(borrowers), BORROWERS_AT_ONCE):
        with changing(source.review):
            background.report_progress(source, 0)
            if refresh_fields(batch):
                renew_corpus(source.review)
    for batch in batches(source.citations.order_by("-pk").values_list("pk", flat=True)):
        with transaction.atomic():
            background.report_progress(source, 0)
            _delete_unloaded(source.citations.filter(pk__range=(batch[-1], batch[0])))


def _refuse_if_in_use(source: Import) -> None:
    if source.review.imports.in_line().exclude(pk=source.pk).exists():
        raise Clash("Wait until the imports that are under way have finished.")
    decided = source.review.decisions.filter(citation__imported_by=source).exclude(
        served_as=ServedAs.IMPORTED
    )
    if decided.exists():
        raise Clash("This import cannot be undone, because some of its citations have been screened.")
    if what := _work_on(source.citations.all()):
        raise Clash(f"This import cannot be undone, because some of its citations have {what}.")


def _work_on(rows: models.QuerySet[Any]) -> str:
    """The name of what members have made that would go with the rows, such as notes or annotations."""
    for relation in _relations(rows.model):
        model, related = relation.related_model, _related(relation, rows)
        if model is Decision or relation.on_delete is models.SET_NULL:
            continue
        # What is worth keeping also keeps its author from being deleted.
        authors = [field for field in model._meta.fields if field.related_model is Member]
        if any(field.remote_field.on_delete is models.RESTRICT for field in authors) and related.exists():
            return str(model._meta.verbose_name_plural)
        if what := _work_on(related):
            return what
    return ""


def _withdraw(source: Import) -> None:
    imported = source.review.decisions.filter(citation__imported_by=source)
    elsewhere = imported.exclude(counts_for__imported_by=source).values_list("counts_for", flat=True)
    affected = {*elsewhere, *_hand_on_clusters(source)}
    _hand_on_pairs(source)
    _delete_unloaded(imported)
    _delete_unloaded(Standing.objects.filter(citation__imported_by=source))
    follow_merges(source.review, affected)


def _delete_unloaded(rows: models.QuerySet[Any]) -> None:
    """Django would load each row first, which for 400,000 holds the review for a minute."""
    for relation in _relations(rows.model):
        if relation.on_delete is models.CASCADE:
            _related(relation, rows).delete()
        elif relation.on_delete is models.SET_NULL:
            _related(relation, rows).update(**{relation.field.name: None})
    rows._raw_delete(rows.db)


def _hand_on_clusters(source: Import) -> list[int]:
    """Where a leaving citation stands for others' citations, the earliest of these takes its place."""
    others = source.review.imports.admitted().exclude(pk=source.pk)
    staying = Citation.objects.filter(imported_by__in=others)
    orphans = dict(staying.filter(duplicate_of__imported_by=source).values_list("pk", "duplicate_of"))
    heirs = {orphans[citation_id]: citation_id for citation_id in sorted(orphans, reverse=True)}
    # With the leaving ones, so that what refers to them can find the heir.
    members = Citation.objects.filter(duplicate_of__imported_by=source).values_list("pk", "duplicate_of")
    moves = [(heirs[root], at) for at, root in [*members, *zip(heirs, heirs, strict=True)] if root in heirs]
    update_rows(Citation, ["duplicate_of"], [(None if heir == at else heir, at) for heir, at in moves])
    for batch in batches(heirs.values()):
        Merge.objects.filter(citation__in=batch).delete()
    loose = Merge.objects.filter(into__imported_by=source, citation__imported_by__in=others)
    update_rows(Merge, ["into"], loose.values_list("citation__duplicate_of", "pk"))
    return list(orphans)


def _hand_on_pairs(source: Import) -> None:
    """A doubt or a verdict about a publication stays as long as a copy of it does."""
    # Not a doubt that only this import's copy of an earlier citation has raised.
    pairs = source.review.pairs.filter(
        ~Q(later__imported_by=source) | Q(different=True) | Q(later__duplicate_of__gt=F("later"))
    )
    for side in ("earlier", "later"):
        leaving = pairs.filter(**{f"{side}__imported_by": source, f"{side}__duplicate_of__isnull": False})
        update_rows(Pair, [side], leaving.values_list(f"{side}__duplicate_of", "pk"))


def _relations(model: type[models.Model]) -> list[Any]:
    """Every foreign key to the model, those of the apps above this one too."""
    return [
        field
        for field in model._meta.get_fields(include_hidden=True)
        if field.auto_created and not field.concrete and not field.many_to_many
    ]


def _related(relation: Any, rows: models.QuerySet[Any]) -> models.QuerySet[Any]:
    return relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": rows})
