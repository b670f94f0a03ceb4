"""XLSX as a stream. The libraries that write it give no byte before the last row is in."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from string import ascii_uppercase
from xml.sax.saxutils import escape

from ..delimited import FORMULA_START

LONGEST_CELL = 32_767
SHEET_ROWS = 1_048_576
# Below 2 GB a part needs no ZIP64, with which Excel is fussy.
SHEET_BYTES = 1_900_000_000

_COLUMNS = ["".join(name) for width in (1, 2, 3) for name in product(ascii_uppercase, repeat=width)]
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_SHEET_START = (
    f'{_XML}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    '<sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/><sheetData>'
)


class _Pipe(io.RawIOBase):
    """It cannot seek, so zipfile never goes back to what it has written."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.parts.append(bytes(data))
        return len(data)

    def drain(self) -> Iterator[bytes]:
        parts, self.parts = self.parts, []
        return filter(None, parts)


def write_xlsx(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Text is never a formula. A cell is cut at Excel's limit, and a full sheet goes on in the next."""
    pipe, remaining, sheets = _Pipe(), iter(rows), 0
    held: list[Sequence[object]] = []
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        while held or not sheets:
            sheets += 1
            with archive.open(f"xl/worksheets/sheet{sheets}.xml", "w") as sheet:
                size = sheet.write(_SHEET_START.encode())
                sheet_rows, held = chain([header], held, remaining), []
                for number, row in enumerate(sheet_rows, start=1):
                    if number > SHEET_ROWS or size > SHEET_BYTES:
                        held = [row]
                        break
                    size += sheet.write(_row(number, row).encode())
                    yield from pipe.drain()
                sheet.write(b"</sheetData></worksheet>")
        for name, content in _frame(range(1, sheets + 1)).items():
            archive.writestr(name, _XML + content)
    yield from pipe.drain()


def _row(number: int, row: Sequence[object]) -> str:
    cells = [_cell(f"{_COLUMNS[at]}{number}", cell) for at, cell in enumerate(row) if cell not in (None, "")]
    return f'<row r="{number}">{"".join(cells)}</row>'


def _cell(place: str, cell: object) -> str:
    if isinstance(cell, bool):
        return f'<c r="{place}" t="b"><v>{cell:d}</v></c>'
    if isinstance(cell, int | float) and abs(cell) < 1e15:
        return f'<c r="{place}"><v>{cell}</v></c>'
    text = str(cell)
    if text.startswith("'") and FORMULA_START.match(text):  # readers take one apostrophe off
        text = f"'{text}"
    if len(text) > LONGEST_CELL // 2:  # Excel counts in UTF-16
        text = text.encode("utf-16-le", "replace")[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
    if "_x" in text or not text.isprintable():
        text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is></c>'


def _frame(sheets: range) -> dict[str, str]:
    """The parts that make the sheets a workbook."""

    def each(template: str) -> str:
        return "".join(template.replace("#", str(number)) for number in sheets)

    relationships = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{{}}</Relationships>'
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        + each(f'<Override PartName="/xl/worksheets/sheet#.xml" ContentType="{_TYPE}.worksheet+xml"/>')
        + "</Types>",
        "_rels/.rels": relationships.format(
            f'<Relationship Id="rId1" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
        ),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}">'
        "<bookViews><workbookView/></bookViews><sheets>"
        + each('<sheet name="Sheet#" sheetId="#" r:id="rId#"/>')
        + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": relationships.format(
            each(f'<Relationship Id="rId#" Type="{_LINKS}/worksheet" Target="worksheets/sheet#.xml"/>')
        ),
    }
