"""Filling an import's missing abstracts and MeSH terms from PubMed."""

from dataclasses import replace

from abstrackr_plus.importers.duplicates import missing_fields, same_publication
from abstrackr_plus.importers.pubmed import PubMed, PubMedUnavailable
from abstrackr_plus.importers.record import Record
from abstrackr_plus.refusals import Clash, Refusal

from .. import background
from ..models import Citation, Import, Member, Status
from ..models.imports import PubmedFill
from ..permissions import Can, require
from ..queries.likely_copies import Compared
from .borrowing import own_records, replace_own_fields
from .changes import changing, log, renew_corpus
from .import_reading import BATCH_FETCHES, pubmed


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
    with_pmid = fill.source.citations.exclude(pmid="").order_by("pk").values_list("pk", flat=True)
    total = with_pmid.count()
    try:
        while batch := list(with_pmid.filter(pk__gt=fill.last_citation_id)[:BATCH_FETCHES]):
            found = _look_up(batch, client)
            with changing(review):
                background.report_progress(fill, min(fill.looked_up / total, 1))
                _fill(fill, batch, found)
    except PubMedUnavailable as error:
        raise Refusal(str(error)) from error
    finally:
        if fill.looked_up > fill.not_found:
            with changing(review):
                renew_corpus(review)


def _fill(fill: PubmedFill, citation_ids: list[int], found: dict[int, Record]) -> None:
    filled = {}
    for citation_id, own in own_records(list(found)).items():
        if gains := missing_fields(own, found[citation_id]):
            filled[citation_id] = replace(own, **gains)
            fill.abstracts_filled += "abstract" in gains
            fill.keywords_filled += "keywords" in gains
    replace_own_fields(filled)
    fill.last_citation_id = citation_ids[-1]
    fill.looked_up += len(citation_ids)
    fill.not_found += len(citation_ids) - len(found)
    fill.save(
        update_fields=["last_citation_id", "looked_up", "not_found", "abstracts_filled", "keywords_filled"]
    )


def _look_up(citation_ids: list[int], client: PubMed) -> dict[int, Record]:
    ours = Compared().load(Citation.objects.filter(pk__in=citation_ids)).records
    replies = client.fetch(record.pmid for record in ours.values())
    theirs = {record.pmid: record for reply in replies for record in reply.records}
    # An export's PubMed ID can be wrong, and another paper's abstract is worse than none.
    return {
        citation_id: theirs[record.pmid]
        for citation_id, record in ours.items()
        if record.pmid in theirs and same_publication(record, theirs[record.pmid])
    }
