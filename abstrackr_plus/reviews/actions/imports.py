"""What a lead asks of imports. `import_run` does the work in the background."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.db.models import Max
from django.template.defaultfilters import filesizeformat

from abstrackr_plus.importers.cleaning import FIELDS, clean_pmid
from abstrackr_plus.importers.limits import MAX_FILE_BYTES
from abstrackr_plus.refusals import Clash, Refusal

from .. import background
from ..models import Import, Member, Review, Status
from ..models.imports import SourceKind
from ..permissions import Can, require
from .changes import changing, log

PMID_LABEL = re.compile(r"\bPMIDs?\s*:?", re.IGNORECASE)


def start_import(
    member: Member,
    file: "File[Any]",
    *,
    kind: str = SourceKind.DATABASE,
    database: str = "",
    search_date: date | None = None,
    search_string: str = "",
    with_decisions: bool = False,
    known_relevant: bool = False,
    choose_columns: bool = False,
) -> Import:
    """Keep the file and queue it. With `choose_columns`, a table waits for its mapping."""
    require(member, Can.LEAD)
    check_size(file)
    source = Import(
        review=member.review,
        member=member,
        name=file.name or "Unnamed file",
        kind=kind,
        database=database,
        search_date=search_date,
        search_string=search_string,
        with_decisions=with_decisions,
        known_relevant=known_relevant,
        needs_mapping=choose_columns,
    )
    # Before the transaction, because copying a gigabyte must not hold up anyone's decision.
    source.file.save(source.name, file, save=False)
    with changing(member.review):
        source.turn = next_turn(member.review)
        source.save()
        if member.review.imports.in_line().first() == source:
            background.start(source)
    return source


def import_known_relevant(member: Member, *, pmids: str = "", file: "File[Any] | None" = None) -> None:
    if file or pmids.strip():
        # Blind reviewers see a citation's source, so its name must not say that these are relevant.
        details = {"kind": SourceKind.OTHER, "database": "Supplied by the review team"}
        start_imports(member, [file] if file else [], pmids=pmids, known_relevant=True, **details)


def start_imports(
    member: Member, files: Sequence["File[Any]"], pmids: str = "", **options: Any
) -> list[Import]:
    """One import for each file and one for the pasted IDs, or none at all if any is refused."""
    files = [*files, pmid_file(pmids)] if pmids.strip() else files
    if not files:
        raise Refusal("Choose a file, or paste PubMed IDs.")
    for file in files:
        check_size(file)
    return [start_import(member, file, **options) for file in files]


def pmid_file(text: str) -> "ContentFile[bytes]":
    """Pasted IDs as a file with one on each line."""
    entries = re.findall(r"[^\s,;]+", PMID_LABEL.sub(" ", text))
    pmids = [clean_pmid(entry) for entry in entries]
    if not pmids:
        raise Refusal("Paste at least one PubMed ID.")
    if not all(pmids):
        raise Refusal(
            f"“{entries[pmids.index('')][:40]}” is not a PubMed ID. An ID is a number, such as 20102628."
        )
    return ContentFile("\n".join(pmids).encode(), name="Pasted PubMed IDs")


def check_size(file: "File[Any]") -> None:
    if not file.size:
        raise Refusal(f"{file.name} is empty. Export the search again.")
    if file.size > MAX_FILE_BYTES:
        raise Refusal(
            f"{file.name} is larger than {filesizeformat(MAX_FILE_BYTES)}. Export it in several parts."
        )


def describe_import(member: Member, source: Import, **details: Any) -> None:
    """Correct the database's name, the search date or the search string."""
    require(member, Can.LEAD)
    with changing(member.review):
        member.review.imports.filter(pk=source.pk).update(**details)
        log(member.review, member, "import", f"Edited the search details of {source}.")
    source.refresh_from_db()


def retry_import(member: Member, source: Import) -> None:
    """Run a failed import again. One that was interrupted goes on where it stopped."""
    _requeue(member, source)


def map_columns(
    member: Member, source: Import, mapping: Mapping[str, str], decision_columns: Sequence[str] = ()
) -> None:
    columns = {field: column for field, column in mapping.items() if column}
    if not columns.keys() & {"title", "abstract", "doi", "pmid"}:
        raise Refusal("Say which column holds the title, the abstract, the DOI or the PubMed ID.")
    if unknown := sorted(columns.keys() - set(FIELDS)):
        raise Refusal(f"“{unknown[0][:40]}” is not a field. Choose from: {', '.join(FIELDS)}.")
    if not source.awaits_mapping:
        raise Clash("This import is not waiting for its columns.")
    for name in (*columns.values(), *decision_columns):
        if name not in source.preview.get("columns", []):
            raise Refusal(f"The table has no column “{name[:40]}”.")
    if "title" in columns and columns == source.preview["mapping"]:
        columns = {}  # Known headers are read more fully: several keyword columns, first and last page.
    _requeue(member, source, mapping=columns, decision_columns=decision_columns, needs_mapping=False)


def _requeue(member: Member, source: Import, **changes: Any) -> None:
    require(member, Can.LEAD)
    with changing(member.review):
        failed = member.review.imports.listed().filter(pk=source.pk, status=Status.FAILED)
        if not failed.update(turn=next_turn(member.review), error="", progress=0, **changes):
            raise Clash("This import has not failed, or has been started again already.")
        background.request(Import, source.pk)
    source.refresh_from_db()


def start_next_in_line(review: Review) -> None:
    if following := review.imports.in_line().first():
        background.start(following)


def next_turn(review: Review) -> int:
    return int(review.imports.aggregate(last=Max("turn", default=0))["last"]) + 1
