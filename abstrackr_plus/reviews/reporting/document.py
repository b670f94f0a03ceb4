"""The whole report as a Word document, to paste from into a manuscript."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

from ..models import Member
from .boxes import Boxes, boxes_of
from .diagram import TITLE, as_png
from .flow import count_flow, source_of
from .fonts import printable
from .layout import lay_out
from .methods import methods_paragraph
from .studies import study_tables
from .wording import day

PAGE_POINTS = (595, 842)
MARGIN_POINTS = 60
CAPTIONS_POINTS = 110
CREDIT = "After the PRISMA 2020 statement: Page MJ, et al. BMJ 2021;372:n71. doi:10.1136/bmj.n71"
HEADINGS = {
    "included": ("Included studies", ""),
    "excluded": ("Reports excluded on full text", "Reason"),
    "not-retrieved": ("Reports not retrieved", "What was tried"),
}


def report_docx(member: Member, search: str = "") -> bytes:
    from docx import Document

    prisma = count_flow(member)
    boxes = boxes_of(prisma, search)
    document, file = Document(), io.BytesIO()
    document.core_properties.author = document.core_properties.comments = ""
    _set_page(document.sections[0], landscape=False)
    document.add_heading(printable(member.review.title), 0)
    if boxes.note:
        document.add_paragraph().add_run(boxes.note).bold = True
    document.add_heading("Methods: search and selection of studies")
    document.add_paragraph(printable(methods_paragraph(member, prisma)) or "Nothing has been imported yet.")
    _add_diagram(document, boxes)
    _add_studies(document, member)
    _add_searches(document, member)
    document.save(file)
    return file.getvalue()


def _set_page(section: Any, *, landscape: bool) -> list[int]:
    """Return the room inside the margins."""
    from docx.enum.section import WD_ORIENT
    from docx.shared import Pt

    sides = sorted(PAGE_POINTS, reverse=landscape)
    section.orientation = WD_ORIENT.LANDSCAPE if landscape else WD_ORIENT.PORTRAIT
    section.page_width, section.page_height = map(Pt, sides)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(
        MARGIN_POINTS
    )
    return [side - 2 * MARGIN_POINTS for side in sides]


def _add_diagram(document: Any, boxes: Boxes) -> None:
    """On a page of its own, which is turned for a wide one."""
    from docx.shared import Pt

    figure = lay_out(boxes)
    width, height = _set_page(document.add_section(), landscape=figure.width > 1.4 * figure.height)
    scale = min(width / figure.width, (height - CAPTIONS_POINTS) / figure.height)
    document.add_heading(TITLE)
    document.add_picture(io.BytesIO(as_png(boxes)), width=Pt(figure.width * scale))
    document.add_paragraph(CREDIT, "Caption")
    _set_page(document.add_section(), landscape=False)


def _add_studies(document: Any, member: Member) -> None:
    for table, entries in study_tables(member).items():
        heading, reason = HEADINGS[table]
        document.add_heading(heading)
        if not entries:
            document.add_paragraph("None.")
            continue
        columns = {"Study": 90, "Reports": 275, reason: 110} if reason else {"Study": 90, "Reports": 385}
        rows = ([[entry.name], entry.references, [entry.reason]] for entry in entries)
        _add_table(document, columns, rows)


def _add_table(document: Any, columns: dict[str, int], rows: Iterable[Sequence[list[str]]]) -> None:
    """Each cell is a list of paragraphs."""
    from docx.shared import Pt

    table = document.add_table(0, len(columns), "Table Grid")
    table.autofit = False
    for column, points in zip(table.columns, columns.values(), strict=True):
        column.width = Pt(points)
    for cell, name in zip(table.add_row().cells, columns, strict=True):
        cell.paragraphs[0].add_run(name).bold = True
    for row in rows:
        for cell, (first, *more) in zip(table.add_row().cells, row, strict=False):
            cell.text = printable(first)
            for paragraph in more:
                cell.add_paragraph(printable(paragraph)).paragraph_format.space_before = Pt(6)


def _add_searches(document: Any, member: Member) -> None:
    imports = list(member.review.imports.admitted().order_by("pk"))
    names = source_of(imports)
    searches = dict.fromkeys(
        (names[one.pk].name, one.search_date, one.search_string) for one in imports if one.search_string
    )
    if searches:
        document.add_heading("Search strategies")
    for name, when, string in searches:
        document.add_heading(printable(f"{name}, {day(when)}" if when else name), 2)
        document.add_paragraph("\n".join(map(printable, string.splitlines())))
