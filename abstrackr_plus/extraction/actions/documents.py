"""Choose the citations to extract from, and add or remove plain texts."""

import hashlib
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count, Sum

from abstrackr_plus.importers.errors import UnreadableFile
from abstrackr_plus.importers.text import open_upload
from abstrackr_plus.learning.extracting.passages import find_quote, whole_tokens
from abstrackr_plus.refusals import Clash, Refusal
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.changes import changing, log
from abstrackr_plus.reviews.models import Member
from abstrackr_plus.reviews.permissions import Can, require

from ..models import Document, DocumentSet, Workspace
from ..models.documents import LONGEST_DOCUMENT, MOST_CHARACTERS, MOST_DOCUMENTS
from ..queries.documents import chosen_citations, workspace_of

LONGEST_PASSAGE = 5000
TOO_MUCH = (
    f"Extract works on at most {MOST_DOCUMENTS:,} documents, with {MOST_CHARACTERS // 10**6} million "
    "characters in all. Choose a smaller set, such as the included citations or those with a tag."
)


def choose_citations(lead: Member, citations: str, tag: str = "") -> None:
    require(lead, Can.LEAD)
    tag = " ".join(tag.lower().split()) if citations == DocumentSet.TAGGED else ""
    if citations == DocumentSet.TAGGED and not tag:
        raise Refusal("Say which tag the citations should have.")
    with changing(lead.review):
        workspace = workspace_of(lead.review)
        workspace.citations, workspace.tag, workspace.fingerprint = citations, tag, ""
        if len(chosen_citations(workspace)) > MOST_DOCUMENTS:
            raise Refusal(TOO_MUCH)
        workspace.save(update_fields=["citations", "tag", "fingerprint"])
        log(lead.review, lead, "extract", f"Chose to extract from: {DocumentSet(citations).label.lower()}.")


def _read(file: UploadedFile) -> str:
    text = ""
    try:
        with open_upload(file) as upload:
            if any(map(upload.starts_with, (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", rb"{\rtf"))):
                raise UnreadableFile(
                    "Save it as plain text, or attach a PDF to its citation under Full text."
                )
            for block in upload.blocks():
                if len(text := text + block) > LONGEST_DOCUMENT:
                    break
    except UnreadableFile as error:
        raise Refusal(f"“{file.name}” is not a plain text. {error}") from error
    return text


def add_texts(
    member: Member,
    files: Iterable[UploadedFile] = (),
    name: str = "",
    text: str = "",
    year: int | None = None,
) -> list[Document]:
    """Adds the files and the named text, all or none. A text that is there already is not added again."""
    require(member, Can.SCREEN)
    fields, characters = [_fields(name, text)] if text.strip() else [], 0
    for file in files:
        fields.append(_fields(PurePath(file.name or "").stem, _read(file)))
        if (characters := characters + fields[-1]["length"]) > MOST_CHARACTERS:
            raise Refusal(TOO_MUCH)
    if not fields:
        raise Refusal("Choose a file, or paste a text.")
    review = member.review
    with changing(review):
        added = review.documents.filter(citation=None)
        documents = [
            added.filter(digest=own["digest"]).first() or review.documents.create(year=year, **own)
            for own in fields
        ]
        size = review.documents.filter(active=True).aggregate(count=Count("pk"), length=Sum("length"))
        if size["count"] > MOST_DOCUMENTS or size["length"] > MOST_CHARACTERS:
            raise Refusal(TOO_MUCH)
        log(review, member, "extract", f"Added texts to extract from ({len(documents):,}).")
        background.request(Workspace, workspace_of(review).pk)
    return documents


def _fields(name: str, text: str) -> dict[str, Any]:
    name = " ".join(name.split())[:200] or "Untitled text"
    # A browser turns every line end into this one, and offsets must mean the same there.
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    if not text:
        raise Refusal(f"“{name}” is empty.")
    if len(text) > LONGEST_DOCUMENT:
        raise Refusal(f"“{name}” is longer than {LONGEST_DOCUMENT:,} characters. Split it into parts.")
    return {"name": name, "text": text, "length": len(text), "digest": digest_of(text)}


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def remove_text(lead: Member, document: Document) -> None:
    require(lead, Can.LEAD)
    if document.citation_id:
        raise Refusal("Only an added text can be removed. A citation leaves when it is no longer in the set.")
    with changing(lead.review):
        log(lead.review, lead, "extract", f"Removed the text “{document}”.")
        document.delete()
        background.request(Workspace, workspace_of(lead.review).pk)


def locate(
    document: Document, start: int | None = None, end: int | None = None, quote: str = ""
) -> tuple[int, int]:
    """The whole words that someone means, by offsets, by a quote, or by both. Call it within `changing`."""
    document.refresh_from_db(fields=["text"])
    text, quote = document.text, quote.strip()
    if max(len(quote), (end or 0) - (start or 0)) > LONGEST_PASSAGE:
        raise Refusal(f"A passage can have at most {LONGEST_PASSAGE:,} characters. Select less.")
    if start is not None and end is not None and (not quote or text[start:end].split() == quote.split()):
        if end <= len(text) and (span := whole_tokens(text, start, end)):
            return span
        raise Refusal("There are no words at that place in the document.")
    if not quote:
        raise Refusal("Select a passage in the document first.")
    if not (spans := find_quote(text, quote)):
        raise Clash(f"The document does not have the words “{quote[:80]}”. Select them in its text.")
    return min(spans, key=lambda span: abs(span[0] - (start or 0)))
