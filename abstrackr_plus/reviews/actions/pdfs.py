"""Upload PDFs, and put each on its report. The log names no report, because a blind lead reads it too."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet
from django.template.defaultfilters import filesizeformat

from abstrackr_plus.importers.pdf import MAX_PDF_BYTES, PAGE_BREAK, UnreadablePdf, looks_like_pdf, read_pages
from abstrackr_plus.importers.pdf_matching import Match, Pdf, match_pdf
from abstrackr_plus.importers.record import Record
from abstrackr_plus.refusals import Clash, Refusal

from .. import background
from ..models import Citation, Member, Standing
from ..models.full_text import FullText, PossibleMatch
from ..permissions import Can, require
from ..queries.full_texts import pdfs_of, report_standing, unattached_pdfs, visible_pdfs, visible_reports
from .changes import changing, log
from .reports import seek_again


@dataclass
class Uploaded:
    pdfs: list[FullText] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def upload_pdf(member: Member, file: "File[Any]", citation_id: int) -> FullText:
    """A PDF that the report had before is kept, unattached."""
    require(member, Can.SCREEN)
    report_standing(member, citation_id)
    pdf = _keep(member, file, only=Q(citation=None) | Q(citation=citation_id), by_hand=True)
    attach_pdf(member, pdf, citation_id)
    return pdf


def upload_pdfs(member: Member, files: Sequence["File[Any]"]) -> Uploaded:
    """Each is matched in the background. A bad file does not hold up the others."""
    require(member, Can.SCREEN)
    if not files:
        raise Refusal("Choose one or more PDFs.")
    uploaded = Uploaded()
    for file in files:
        try:
            uploaded.pdfs.append(_keep(member, file, only=Q(), by_hand=False))
        except Refusal as refusal:
            uploaded.refused.append(str(refusal))
    if not uploaded.pdfs:
        raise Refusal(" ".join(uploaded.refused[:10]))
    return uploaded


def attach_pdf(member: Member, pdf: FullText, citation_id: int) -> None:
    require(member, Can.SCREEN)
    with changing(member.review):
        standing = report_standing(member, citation_id)
        _take_off(member, citation_id)
        if not _row(pdf).update(member=member, by_hand=True):
            raise Clash("Somebody has just deleted this PDF.")
        _attach(pdf, standing, matched_by="")


def detach_pdf(member: Member, citation_id: int) -> None:
    require(member, Can.SCREEN)
    with changing(member.review):
        report_standing(member, citation_id)
        if not _take_off(member, citation_id):
            raise Clash("This report has no PDF.")


def delete_pdf(member: Member, pdf: FullText) -> None:
    require(member, Can.SCREEN)
    with changing(member.review):
        if not _row(pdf).filter(citation=None).delete()[0]:
            raise Clash("This PDF is attached to a report. Take it off the report first.")
        log(member.review, member, "full_text", "Deleted a PDF.")
        transaction.on_commit(partial(pdf.file.delete, save=False))


def match_again(member: Member) -> int:
    """For when more reports are sought than at the upload, or this member may know of more."""
    require(member, Can.SCREEN)
    waiting = list(unattached_pdfs(member).values_list("pk", flat=True))
    for pk in waiting:
        with transaction.atomic():
            FullText.objects.filter(pk=pk, citation=None).update(member=member)
            background.request(FullText, pk)
    return len(waiting)


def read_and_match(pdf: FullText) -> None:
    fault = ""
    if not pdf.pages:
        try:
            _read(pdf)
        except UnreadablePdf as error:
            fault = str(error)
    if pdf.citation_id is None:
        matches = match_pdf(Pdf(pdf.name, pdf.text.partition(PAGE_BREAK)[0]), _sought_records(pdf.member))
        _act_on(pdf, matches, may_attach=not fault)
    if fault:
        raise Refusal(fault)


def _keep(member: Member, file: "File[Any]", *, only: Q, by_hand: bool) -> FullText:
    """Store the file, unless it is here already among those that meet `only`."""
    digest = _checked_digest(file)
    if same := visible_pdfs(member).filter(only, digest=digest).first():
        if same.citation_id is None and not by_hand:
            _row(same).update(name=file.name or same.name, member=member)
            background.request(FullText, same.pk)
        return same
    name = file.name or "Unnamed.pdf"
    pdf = FullText(
        review=member.review, member=member, name=name, size=file.size, digest=digest, by_hand=by_hand
    )
    pdf.file.save(name, file, save=False)
    with transaction.atomic():
        pdf.save()
        background.start(pdf)
    return pdf


def _checked_digest(file: "File[Any]") -> str:
    if file.size > MAX_PDF_BYTES:
        raise Refusal(f"{file.name} is larger than {filesizeformat(MAX_PDF_BYTES)}.")
    if not looks_like_pdf(file.read(1024)):
        raise Refusal(f"{file.name} is not a PDF. Publishers sometimes send their sign-in page in its place.")
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def _read(pdf: FullText) -> None:
    if not pdf.file:
        raise Refusal("This PDF was not in the archive. Upload it again.")
    with pdf.file.open("rb") as file:
        pages = read_pages(file.read())
    pdf.pages, pdf.text = len(pages), PAGE_BREAK.join(pages) if any(pages) else ""
    _row(pdf).update(pages=pdf.pages, text=pdf.text)


def _sought_records(member: Member) -> dict[int, Record]:
    sought = Citation.objects.filter(pk__in=visible_reports(member).values("citation"))
    rows = sought.values_list("id", "title", "authors", "doi", "pmid")
    return {
        pk: Record(title=title, authors=authors, doi=doi, pmid=pmid) for pk, title, authors, doi, pmid in rows
    }


def _act_on(pdf: FullText, matches: list[Match], *, may_attach: bool) -> None:
    with changing(pdf.review):
        background.report_progress(pdf, 0.9)
        pdf.refresh_from_db(fields=["citation", "by_hand"])
        if pdf.citation_id:
            return
        ids = [match.citation for match in matches]
        sought = {row.citation_id: row for row in visible_reports(pdf.member).filter(citation__in=ids)}
        matches, taken = [match for match in matches if match.citation in sought], pdfs_of(ids)
        if (
            matches
            and matches[0].certain
            and may_attach
            and not pdf.by_hand
            and matches[0].citation not in taken
        ):
            _attach(pdf, sought[matches[0].citation], matches[0].reason)
            return
        pdf.possible_matches.all().delete()
        for match in matches:
            reason = match.reason + ("; that report has a PDF already" if match.citation in taken else "")
            pdf.possible_matches.create(citation_id=match.citation, reason=reason)


def _attach(pdf: FullText, standing: Standing, matched_by: str) -> None:
    _row(pdf).update(citation=standing.citation_id, matched_by=matched_by)
    PossibleMatch.objects.filter(pdf=pdf).delete()
    pdf.refresh_from_db(fields=["citation", "matched_by"])
    seek_again(pdf.member, standing)


def _take_off(member: Member, citation_id: int) -> int:
    attached = member.review.full_texts.filter(
        Q(citation=citation_id) | Q(citation__duplicate_of=citation_id)
    )
    return attached.update(citation=None, member=member, by_hand=True, matched_by="")


def _row(pdf: FullText) -> QuerySet[FullText]:
    return FullText.objects.filter(pk=pdf.pk)
