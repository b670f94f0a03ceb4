"""Filling an import's missing abstracts and MeSH terms from PubMed."""

from abstrackr_plus.importers.duplicates import find_duplicates, richest_fields
from abstrackr_plus.importers.pubmed import PubMedUnavailable
from abstrackr_plus.importers.record import Record
from abstrackr_plus.refusals import Clash, Refusal

from .. import background
from ..models import Citation, Import, Member, Status
from ..models.imports import PubmedFill
from ..models.merges import BorrowedFields
from ..permissions import Can, require
from .borrowing import own_records, refresh_fields
from .changes import changing, log, renew_corpus
from .import_reading import BATCH_FETCHES, pubmed

FILLED = ("abstract", "keywords", "publication_types")


def fill_from_pubmed(member: Member, source: Import) -> None:
    """Start the look-up, or go on with one that failed."""
    require(member, Can.LEAD)
    with changing(member.review):
        if not member.review.imports.admitted().filter(pk=source.pk).exists():
            raise Clash("Only a finished import can be filled from PubMed.")
        if not source.citations.exclude(pmid="").exists():
            raise Refusal("None of this import's citations has a PubMed ID to look up.")
        PubmedFill.objects.filter(source=source, status=Status.DONE).delete()
        fill, created = PubmedFill.objects.get_or_create(source=source)
        if created:
            background.start(fill)
        else:
            background.request(PubmedFill, fill.pk)
        log(member.review, member, "import", f"Asked PubMed for what is missing in {source}.")


def run_fill(fill: PubmedFill) -> None:
    review, client = fill.source.review, pubmed()
    with_pmid = fill.source.citations.exclude(pmid="").order_by("pk").values_list("pk", "pmid")
    total = with_pmid.count()
    try:
        while pmids := dict(with_pmid.filter(pk__gt=fill.last_citation_id)[:BATCH_FETCHES]):
            replies = client.fetch(sorted(set(pmids.values())))
            found = {record.pmid: record for reply in replies for record in reply.records}
            with changing(review):
                background.report_progress(fill, min(fill.looked_up / total, 1))
                _fill(fill, pmids, found)
    except PubMedUnavailable as error:
        raise Refusal(str(error)) from error
    finally:
        if fill.abstracts_filled or fill.keywords_filled:
            with changing(review):
                renew_corpus(review)


def _fill(fill: PubmedFill, pmids: dict[int, str], found: dict[str, Record]) -> None:
    filled = []
    for citation_id, own in own_records(list(pmids)).items():
        own.pmid = pmids[citation_id]
        record = found.get(own.pmid)
        # An export's PubMed ID can be wrong, and another paper's abstract is worse than none.
        if not record or not find_duplicates([own, record]).certain:
            fill.not_found += 1
            continue
        gains = {name: value for name, value in richest_fields([own, record]).items() if name in FILLED}
        if own.abstract:
            gains.pop("abstract", None)
        if gains:
            _make_own(citation_id, gains)
            filled.append(citation_id)
            fill.abstracts_filled += "abstract" in gains
            fill.keywords_filled += "keywords" in gains
    roots = Citation.objects.filter(pk__in=filled).values_list("pk", "duplicate_of")
    refresh_fields(sorted({root or citation_id for citation_id, root in roots}))
    fill.last_citation_id = max(pmids)
    fill.looked_up += len(pmids)
    fill.save(
        update_fields=["last_citation_id", "looked_up", "not_found", "abstracts_filled", "keywords_filled"]
    )


def _make_own(citation_id: int, fields: dict[str, object]) -> None:
    Citation.objects.filter(pk=citation_id).update(**fields)
    for borrowed in BorrowedFields.objects.filter(citation=citation_id):
        borrowed.own = {name: fields.get(name, value) for name, value in borrowed.own.items()}
        borrowed.save()
