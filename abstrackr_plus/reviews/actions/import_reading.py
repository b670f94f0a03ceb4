"""An import's first step: from its file, and from PubMed, to rows that nobody sees yet."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from operator import attrgetter
from typing import Any

from django.conf import settings

from abstrackr_plus.importers.cleaning import FIELDS
from abstrackr_plus.importers.errors import MappingNeeded, UnreadableFile
from abstrackr_plus.importers.pubmed import PubMed, PubMedUnavailable
from abstrackr_plus.importers.reading import CitationFile, open_citations, preview
from abstrackr_plus.importers.record import Record, Skipped
from abstrackr_plus.refusals import Refusal

from ..bulk import insert_rows
from ..models import Citation, Import, Label
from ..models.imports import PendingDecision, SkippedRecord
from .import_steps import MERGING, checkpoint, unseen_step
from .import_undoing import delete_citations

BATCH_RECORDS = 500
BATCH_CHARACTERS = 2_000_000
BATCH_FETCHES = 200
KNOWN_RELEVANT = "Known relevant"

Item = Record | Skipped


def pubmed() -> PubMed:
    return PubMed(settings.PUBMED_URL, settings.CACHE_DIR, settings.PUBMED_API_KEY, settings.PUBMED_EMAIL)


def read_file(source: Import) -> None:
    if source.needs_mapping and (table := _first_rows(source)):
        checkpoint(source, 0, preview=table)
        raise Refusal("Say which column holds what.")
    if not source.seen:
        delete_citations(source)
        source.skipped.all().delete()
        checkpoint(source, 0, skipped_count=0, needs_mapping=False)
    try:
        _read(source)
    except PubMedUnavailable as error:
        raise Refusal(f"{error} What has come so far is kept, so trying again goes on from there.") from error
    except UnreadableFile as error:
        # A mapping that was given may be the cause, so it can be given again.
        table = _first_rows(source) if isinstance(error, MappingNeeded) else source.preview
        checkpoint(source, 0, seen=0, preview=table, needs_mapping=bool(table))
        delete_citations(source)
        raise Refusal(str(error)) from error


def _first_rows(source: Import) -> dict[str, Any]:
    with suppress(UnreadableFile), source.file.open("rb") as upload:
        if table := preview(upload):
            return {"columns": table.columns, "rows": table.rows, "mapping": table.mapping}
    return {}


def _read(source: Import) -> None:
    client = pubmed()
    with (
        source.file.open("rb") as upload,
        open_citations(
            upload,
            mapping=source.mapping,
            decisions=source.with_decisions,
            decision_columns=source.decision_columns,
        ) as file,
    ):
        opening = list(islice(file, BATCH_FETCHES))
        # A search export with a stray untitled record must not depend on PubMed. It can be filled later.
        lists_ids = 2 * len(_bare_ids(opening)) >= sum(isinstance(item, Record) for item in opening)
        for items in _batches(islice(chain(opening, file), source.seen, None)):
            _save(source, _fetched(items, client) if lists_ids else items, file)
    if source.seen == source.skipped_count:
        raise UnreadableFile(f"None of the records could be imported. {source.skipped.first()}")


def _bare_ids(items: list[Item]) -> list[str]:
    return [item.pmid for item in items if isinstance(item, Record) and item.needs_fetching]


def _batches(remaining: Iterator[Item]) -> Iterator[list[Item]]:
    items: list[Item] = []
    characters = fetches = 0
    for item in remaining:
        items.append(item)
        if isinstance(item, Record):
            characters += len(item.title) + len(item.abstract) + len(item.notes)
            fetches += item.needs_fetching
        if len(items) == BATCH_RECORDS or characters > BATCH_CHARACTERS or fetches == BATCH_FETCHES:
            yield items
            items, characters, fetches = [], 0, 0
    if items:
        yield items


def _fetched(items: list[Item], client: PubMed) -> list[Item]:
    found = {record.pmid: record for batch in client.fetch(_bare_ids(items)) for record in batch.records}

    def complete(item: Item) -> Item:
        if isinstance(item, Skipped) or not item.needs_fetching:
            return item
        if item.pmid not in found:
            return Skipped(item.line, f"PubMed has no record with the ID {item.pmid}.")
        record = found[item.pmid]
        own_id = item.source_id or record.source_id
        return replace(record, source_id=own_id, notes=item.notes or record.notes, decisions=item.decisions)

    return [complete(item) for item in items]


def _save(source: Import, items: list[Item], file: CitationFile) -> None:
    records = [item for item in items if isinstance(item, Record)]
    skipped = [(source.pk, item.line, item.reason) for item in items if isinstance(item, Skipped)]
    values = attrgetter(*FIELDS)
    rows = [(source.review_id, source.pk, *values(record)) for record in records]
    counts = {"seen": source.seen + len(items), "skipped_count": source.skipped_count + len(skipped)}
    with unseen_step(source, MERGING * file.progress(), format=file.format, **counts):
        insert_rows(Citation, ["review", "imported_by", *FIELDS], rows)
        insert_rows(SkippedRecord, ["source", "line", "reason"], skipped)
        _hold_decisions(source, records)


def _hold_decisions(source: Import, records: list[Record]) -> None:
    known = {KNOWN_RELEVANT: Label.RELEVANT.value} if source.known_relevant else {}
    if not (known or any(record.decisions for record in records)):
        return
    newest = source.citations.order_by("-pk").values_list("pk", flat=True)[: len(records)]
    rows = [
        (source.pk, citation_id, screener, label)
        for citation_id, record in zip(sorted(newest), records, strict=True)
        for screener, label in (record.decisions | known).items()
    ]
    insert_rows(PendingDecision, ["source", "citation", "screener", "label"], rows)
