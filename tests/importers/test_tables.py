import io
import zipfile

import pytest

from abstrackr_plus.importers import workbooks
from abstrackr_plus.importers.errors import MappingNeeded, UnreadableFile
from abstrackr_plus.importers.reading import preview, read_labelled
from abstrackr_plus.importers.record import Record
from abstrackr_plus.importers.tables import read_columns

from .helpers import as_file, read, titles, workbook

ROWS = [
    ["id", "title", "abstract", "year"],
    ["1", "One, two; three", "A.\nB.", "2020"],
    ["2", "Four", "", ""],
]
RECORDS = [Record("1", "One, two; three", "A.\nB.", year=2020), Record("2", "Four")]


def delimited(rows, separator=","):
    return "".join(separator.join(f'"{cell}"' for cell in row) + "\n" for row in rows)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["SEARCH QUERY", "coffee:ti"], ["-----"], [], *ROWS],
        [["Title", "My review", "", ""], *ROWS],
        [[" ID", "TITLE ", "Abstract", "Publication_Year"], [], ROWS[1], ["", "", "", ""], ROWS[2], []],
        [["", *reversed(row), ""] for row in ROWS],
        [*ROWS[:2], ["2", "Four"]],
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out(rows, separator):
    assert read(delimited(rows, separator)) == RECORDS
    if separator == ",":
        assert read(workbook(Results=rows)) == RECORDS


@pytest.mark.parametrize("title", ['"Open quote', 'A 5" nail', '"Quoted" start', 'Closing quote"'])
@pytest.mark.parametrize("later", ["Two", '"Two"'])
def test_a_stray_quote_swallows_no_rows(title, later):
    assert titles(f"id,title,year\n1,{title},2020\n2,{later},2021\n3,Three,2022\n") == [title, "Two", "Three"]


def test_undoubled_quotes_inside_a_quoted_cell():
    first, second = read('id,title,abstract\n1,"A "new" drug, tried",x\n2,Two,"A, b.\nThe "end" at last"\n')
    assert (first.title, second.abstract) == ('A "new" drug, tried', 'A, b.\nThe "end" at last')


def test_rows_that_cannot_be_read_are_reported_with_their_line():
    content = (
        'id,title,year\n1,"Two\nlines",2020\n2,Bare, comma,2020\n3,"Never, closed,2020\n4,,\n5,Last,2020\n'
    )
    assert titles(content) == ["Two lines", 4, 5, 6, "Last"]


def test_a_single_column_of_titles_keeps_its_commas():
    assert titles("Title\nCoffee, tea\nMilk\n") == ["Coffee, tea", "Milk"]


def test_unknown_headers_ask_for_a_mapping():
    content = "Meine Suche\nTitel;Inhalt;Jahr\nEins;Text;2020\nZwei;Mehr;2021\n"
    with pytest.raises(MappingNeeded) as needed:
        read(content)
    assert needed.value.columns == ["Titel", "Inhalt", "Jahr"]
    assert needed.value.rows == [["Eins", "Text", "2020"], ["Zwei", "Mehr", "2021"]]
    assert read(content, mapping={"title": "Titel", "year": "jahr"})[0] == Record(title="Eins", year=2020)


@pytest.mark.parametrize(
    ("mapping", "reason"),
    [
        ({"title": "Name"}, "no column named “Name”"),
        ({"colour": "id"}, "not a field"),
        ({"year": "year"}, "Say which"),
    ],
)
def test_a_wrong_mapping_is_refused(mapping, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read(delimited(ROWS), mapping=mapping)


def test_preview_shows_a_table_and_nothing_else():
    assert preview(as_file("Article Title,Ann\nOne,yes\n")) == (
        ["Article Title", "Ann"],
        [["One", "yes"]],
        {"title": "Article Title"},
    )
    assert preview(as_file("TY  - JOUR\nTI  - One\nER  - ")) is None


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("Lee A, van Dijk BO.", ["Lee, A", "van Dijk, BO"]),
        ("Lee A., Chen B.-O.", ["Lee, A.", "Chen, B.-O."]),
        ("Lee A.Chen B.O.", ["Lee, A.", "Chen, B.O."]),
        ("Lee, A.\n and Chen, B.\n", ["Lee, A.", "Chen, B."]),
        ("Lee, A., Chen, B.", ["Lee, A.", "Chen, B."]),
        ("Lee,null;Chen,Bo", ["Lee", "Chen, Bo"]),
        ("['Lee, A', 'Chen, B']", ["Lee, A", "Chen, B"]),
        ("Lee NA; Chen, NA", ["Lee, NA", "Chen, NA"]),
        ("A Lee, BO Chen", ["A Lee", "BO Chen"]),
        ("van Dijk, Bo", ["van Dijk, Bo"]),
        ("Society for Sleep and Coffee UK", ["Society for Sleep and Coffee UK"]),
    ],
)
def test_authors_however_they_are_separated(cell, authors):
    assert read(delimited([["title", "authors"], ["One", cell]]))[0].authors == authors


def test_a_workbooks_numbers_and_other_sheets():
    content = workbook(
        About=[["Searched in May"]], Results=[["id", "title"], [7, 1984]], More=[["id", "title"]]
    )
    record, unread = read(content)
    assert record == Record("7", "1984")
    assert "“More”" in unread.reason


def test_a_workbook_that_unpacks_to_a_huge_size_is_refused(monkeypatch):
    with pytest.raises(UnreadableFile, match="too large"):
        read(workbook(Results={0: ["title"], 1_000_000: [None] * 16_000 + ["far away"]}))
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK_BYTES", 1_000_000)
    file = io.BytesIO(workbook(Results=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 1_000_000)
    with pytest.raises(UnreadableFile, match="too large"):
        read(file.getvalue())


def test_a_small_workbook_that_shows_one_long_text_in_many_cells_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK_BYTES", 1_000_000)
    assert len(read(workbook(Results=[["title"], ["x" * 30_000], *[["Short"]] * 100]))) == 101
    with pytest.raises(UnreadableFile, match="too large"):
        read(workbook(Results=[["title"], *[["x" * 30_000]] * 100]))


def test_a_row_of_totals_and_a_code_fence_are_no_citations():
    assert titles("```csv\ntitle,year\nOne,2020\nTotal,2020\n```\n") == ["One", 4]


def test_a_pmid_in_exponent_form_counts_only_with_all_its_digits():
    assert [r.pmid for r in read("title,pmid\nOne,3.1000001E+07\nTwo,3.1E+07\n")] == ["31000001", ""]


def test_named_columns_of_any_table():
    content = "Our terms\n\nStrength;Note;TEXT\n2;;café\n-1;;rats\n".encode("cp1252")
    assert list(read_columns(as_file(content), ["text", "strength"])) == [
        (4, ["café", "2"]),
        (5, ["rats", "-1"]),
    ]
    with pytest.raises(UnreadableFile, match="no column named “vote”"):
        list(read_columns(as_file(content), ["text", "vote"]))


def test_a_labelled_table_loses_no_row():
    records = read_labelled(as_file("title,Label\nOne,1\n,0\nOne,\n"), "label")
    assert [(record.source_id, record.title, record.decisions) for record in records] == [
        ("1", "One", {"label": "relevant"}),
        ("2", "", {"label": "irrelevant"}),
        ("3", "One", {}),
    ]
    with pytest.raises(UnreadableFile, match="Line 2"):
        read_labelled(as_file("title,label\nOne,two,1\n"), "label")
