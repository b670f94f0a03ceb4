import csv
import io
import itertools
import zipfile

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from abstrackr_plus.importers.cleaning import FIELDS, build_record
from abstrackr_plus.importers.record import Record
from abstrackr_plus.importers.tables import read_columns
from abstrackr_plus.importers.writers import WRITERS, workbook
from abstrackr_plus.importers.writers.tables import write_csv

from .helpers import as_file, read
from .samples import STUDY

AWKWARD = [
    *"\n\t\"',;|{}\\%$&#_^~<>=+-@. ",
    *[
        "\nER  - \n",
        "\nTY  - JOUR",
        "\n@article{",
        " and ",
        "others",
        "<r>",
        "</r>",
        "</record>",
        "&amp;",
        "_x0041_",
    ],
    *["Lee AB", "word", "NA", "10.1000/", "2019", "https://", "UI - 5", "[1234]", "é", "漢", "😀", "['"],
]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=6).map("".join)
RECORDS = (
    st.fixed_dictionaries({"title": TEXT}, optional={name: TEXT for name in FIELDS if name != "title"})
    .map(lambda fields: build_record(0, fields))
    .filter(lambda record: isinstance(record, Record))
)


@pytest.mark.parametrize("extension", WRITERS)
@given(records=st.lists(RECORDS, min_size=1, max_size=3))
@example(records=[STUDY, STUDY])
@example(records=[Record(title="No authors", pages="e12, S3-4-", notes="Two\nER -\nlines")])
@example(
    records=[Record(title="<r>=1</r>", authors=["Food and Drug Agency"], keywords=["Aged, 80 and over"])]
)
def test_what_we_write_reads_back_equal(extension, records):
    assert read(b"".join(WRITERS[extension].write(records))) == records


@pytest.mark.parametrize("extension", WRITERS)
def test_writing_starts_before_the_records_end(extension):
    assert all(itertools.islice(WRITERS[extension].write(itertools.repeat(STUDY)), 3))


FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "{=1}", "'=1"]


def test_text_stays_text_in_a_csv_and_numbers_stay_numbers():
    content = b"".join(write_csv(["=name"], [[cell] for cell in [*FORMULAS, -1]]))
    cells = [cell for (cell,) in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))]
    assert cells == ["'=name", "'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", "'\t=1", "{=1}", "''=1", "-1"]


def test_text_stays_text_in_a_workbook():
    cells = [*FORMULAS, "<r></r></is><f>1</f><is><r></r>", "https://example.org"]
    content = b"".join(workbook.write_xlsx(["name"], [[cell] for cell in cells]))
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet and b"hyperlink" not in sheet
    assert [row.cells[0] for row in read_columns(as_file(content), ["name"])] == [
        cell.strip() for cell in cells
    ]


def test_another_library_reads_our_workbook_and_a_full_sheet_goes_on_in_the_next(monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    rows = [[0, "a & <b>"], [1.5, None], [True, "😀" * 20_000], [float("nan"), "\x01"]]
    book = openpyxl.load_workbook(io.BytesIO(b"".join(workbook.write_xlsx(["a", "b"], rows))))
    assert [list(sheet.values) for sheet in book] == [
        [("a", "b"), (0, "a & <b>"), (1.5, None)],
        [("a", "b"), (True, "😀" * 16_383), ("nan", "_x0001_")],
    ]
