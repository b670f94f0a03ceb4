"""Invented records in the layouts of vendors that the samples do not cover."""

import pytest

from abstrackr_plus.importers.errors import MappingNeeded

from .helpers import format_of, read, titles

LAYOUTS = {
    "Ovid tagged text": """<1>
VN  - Ovid Technologies
DB  - Ovid MEDLINE(R)
UI  - 123
AU  - Lee A
AU  - Chen BO
TI  - Coffee at night
SO  - Invented Medicine. 12(3):1945-52, 2019 Mar.
IS  - 0000-0000
AB  - It helped.
DO  - https://dx.doi.org/10.1000/x

""",
    "Cochrane Library plain text": """Record #1 of 2
ID: CN-1
AU: Lee A
AU: Chen BO
TI: Coffee at night
SO: Invented Medicine
YR: 2019
PM: PUBMED 123
DOI: 10.1000/x
AB: It helped.

""",
    "RefWorks tagged text": """RT Journal Article
A1 Lee,A
A1 Chen,BO
T1 Coffee at night
JF Invented Medicine
YR 2019
AB It helped.
NO PMID: 123
DO 10.1000/x

""",
    "Embase CSV by rows": """"TITLE","Coffee at night"
"AUTHOR NAMES","Lee A","Chen BO"
"SOURCE","Invented Medicine (2019) 12:3"
"SOURCE TITLE","Invented Medicine"
"PUBLICATION YEAR","2019"
"ABSTRACT","It helped."
"MEDLINE PMID","123","http://www.ncbi.nlm.nih.gov/pubmed/123"
"DOI","10.1000/x"

""",
    "BibTeX": "@ARTICLE{1,\nauthor={Lee, A and Chen, BO},\ntitle={Coffee at night},\n"
    "journal={Invented Medicine}, year={2019}, abstract={It helped.}, pmid={123}, doi={10.1000/x},}",
}
ROW = 'Coffee at night,It helped.,"{}",Invented Medicine,2019-03-01,10.1000/x,"{}"\n'
TABLES = [
    (
        "Title,Abstract Note,Author,Publication Title,Date,DOI,Extra",
        "Lee, A; Chen, BO",
        "Place: X\nPMID: 123",
    ),
    ("Title,Abstract,Author(s),Source,Year,DOI,PubMed ID", "Lee A, Chen BO", "PUBMED 123"),
    ("title,abstract,contributors,source,publicationDate,doi,PM", "Lee, A ; Chen, BO", "123"),
    (
        "Title,Abstract,Authors,Journal,Year,DOI Link,ids.pmid",
        "Lee, A|Chen, BO",
        "https://pubmed.ncbi.nlm.nih.gov/123",
    ),
]
WANTED = (
    "Coffee at night",
    "It helped.",
    ["Lee, A", "Chen, BO"],
    "Invented Medicine",
    2019,
    "10.1000/x",
    "123",
)


def essentials(content):
    return [(r.title, r.abstract, r.authors, r.journal, r.year, r.doi, r.pmid) for r in read(content)]


@pytest.mark.parametrize("format", LAYOUTS)
def test_other_layouts(format):
    assert (format_of(LAYOUTS[format]), essentials(LAYOUTS[format] * 2)) == (format, [WANTED] * 2)


@pytest.mark.parametrize(("header", "authors", "pmid"), TABLES)
def test_other_tables(header, authors, pmid):
    assert essentials(f"{header}\n{ROW.format(authors, pmid)}") == [WANTED]


@pytest.mark.parametrize(
    ("line", "pmid"),
    [
        ("PM  - 123 [https://www.ncbi.nlm.nih.gov/pubmed/?term=123]", "123"),
        ("AN  - MEDLINE:123", "123"),
        ("UR  - PM:123", "123"),
        ("UR  - http://www.ncbi.nlm.nih.gov/entrez/query.fcgi?db=PubMed&dopt=Citation&list_uids=123", "123"),
        ("N1  - NLM UID: 9. PMID: NLM123.", "123"),
        ("N1  - DB - Ovid MEDLINE(R)\nUI - 123", "123"),
        ("N1  - DB - EMBASE\nUI - 9", ""),
        ("UR  - https://pubmed.ncbi.nlm.nih.gov/?term=2019+coffee", ""),
        ("UR  - https://www.ncbi.nlm.nih.gov/pmc/articles/9", ""),
    ],
)
def test_other_places_for_a_pmid(line, pmid):
    assert read(f"TY  - JOUR\nTI  - One\n{line}\nER  - ")[0].pmid == pmid


def test_eric_writes_medline_without_a_pmid():
    record = "OWN - ERIC\nTI  - Coffee\nAID - http://dx.doi.org/10.1000/x\nOID - EJ1\n\n"
    assert [(r.source_id, r.doi, r.pmid) for r in read(record * 2)] == [("EJ1", "10.1000/x", "")] * 2


def test_a_damaged_entry_does_not_cost_those_that_start_on_its_last_line():
    assert titles("@ARTICLE{1,\ntitle={One {},}@ARTICLE{2,\ntitle={Two},}") == [1, "Two"]


def test_joined_ris_files_may_space_their_tags_differently():
    record = "TY{0}- JOUR\nTI{0}-{1}\nER{0}- \n"
    content = record.format("  ", " One") + record.format(" ", " Two") + record.format("  ", "Three")
    assert titles(content) == ["One", "Two", "Three"]
    assert titles(record.format("  ", " One").rstrip("\n") * 2) == ["One", "One"]


def test_joined_files_of_two_formats_lose_nothing_unreported():
    ris, bibtex = "TY  - JOUR\nTI  - One\nER  - \n", "@article{a,\ntitle={Two}\n}\n"
    assert (titles(ris + bibtex), titles(bibtex + ris)) == (["One", 4], ["Two", 4])


def test_a_doi_loses_only_a_bracket_that_is_not_its_own():
    assert [r.doi for r in read("title,doi\nA,(doi: 10.1000/x).\nB,10.1000/x(1)\n")] == [
        "10.1000/x",
        "10.1000/x(1)",
    ]


def test_a_table_without_a_header_keeps_its_first_row():
    content = "Lee, A\t2019\tOne\nChen, B\t2020\tTwo\n"
    with pytest.raises(MappingNeeded) as needed:
        read(content)
    assert needed.value.columns == ["Column 1", "Column 2", "Column 3"]
    assert titles(content, mapping={"title": "Column 3"}) == ["One", "Two"]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_two_stray_quotes_do_not_swallow_the_rows_between_them(separator):
    content = 'id,title,year\n1,"Open,2020\n2,Two,2021\n3,A nail of 5",2022\n'.replace(",", separator)
    assert titles(content) == ['"Open', "Two", 'A nail of 5"']
