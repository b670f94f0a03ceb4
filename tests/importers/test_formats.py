"""The faults that users of other tools report, format by format."""

import pytest

from abstrackr_plus.importers.errors import UnreadableFile
from abstrackr_plus.importers.record import Record

from .helpers import format_of, read, titles


def ris(*lines):
    [record] = read("\n".join(["TY  - JOUR", "TI  - One", *lines, "ER  - "]))
    return record


@pytest.mark.parametrize("end", ["ER  - \n", ""])
def test_lines_between_ris_records_are_in_no_field(end):
    record = (
        "Record #{0} of 2\nProvider: Wiley\n\n{0}.\nTY  - JOUR\nTI  - Study {0}\n{1}\nLink to the text: x\n\n"
    )
    assert read(record.format(1, end) + record.format(2, end)) == [
        Record(title="Study 1"),
        Record(title="Study 2"),
    ]


@pytest.mark.parametrize(
    "stray", ["N1  - coffee.ti,ab\n", "N1  - coffee\n\n", "TI  - Search\n\n", "TI  - Search\n"]
)
def test_a_tagged_line_outside_any_record_is_ignored(stray):
    assert read(f"{stray}TY  - JOUR\nTI  - One\nER  - \n{stray}") == [Record(title="One")]


def test_tags_before_ty_and_empty_tags():
    content = "TI  - One\nAB  - Text\nTY  - JOUR\nT1  - \nN2  -\nER  - \n"
    assert read(content * 2) == [Record(title="One", abstract="Text")] * 2


def test_records_without_er_ty_or_an_empty_line_stay_apart():
    assert titles(
        "TY  - JOUR\nTI  - One\nTY  - JOUR\nTI  - Two\n\nTI  - Three\nER  - \nTY  - BOOK\nTI  - Four"
    ) == [*("One", "Two", "Three", "Four")]
    assert titles("PMID- 1\nTI  - One\nPMID- 2\nTI  - Two\n\nOWN - NLM\nTI  - Three\n") == [
        "One",
        "Two",
        "Three",
    ]
    assert titles("%T One\n%0 Book\n%D 2020\n\n%T Two\n%D 2020\n\n%0 Book\n%T Three\n%0 Book\n%T Four") == [
        *("One", "Two", "Three", "Four")
    ]


def test_ris_with_other_spacing_and_letter_case():
    assert titles("ty - jour\nti - One\ner -\nTY- JOUR\nTI- Two\nER-\n") == ["One", "Two"]


def test_a_line_of_an_abstract_may_look_like_a_tag():
    assert ris("AB  - Terms:", "ER - estrogen receptor").abstract == "Terms:\nER - estrogen receptor"


def test_ovid_tags():
    [record] = read(
        "TY  - JOUR\nT1  - One\nA1  - Lee, A\nN2  - Text\nY1  - 2019//\nSP  - No\nEP  - Specified\nER  -"
    )
    assert record == Record(title="One", authors=["Lee, A"], abstract="Text", year=2019)


def test_precedence_does_not_depend_on_order():
    lines = ["Y1  - 2001", "DA  - 2002/05", "T2  - Short", "JF  - Full"]
    assert ris(*lines) == ris(*reversed(lines)) == Record(title="One", year=2002, journal="Full")
    assert ris("DA  - SEP 22", "Y1  - 2001").year == 2001


def test_repeated_abstracts_are_kept_but_for_the_copyright_notice():
    record = ris(
        "AB  - Text.", "AB  - Texte.", "AB  - Copyright of X is the property of Y", "L3  - 10.1000/x"
    )
    assert (record.abstract, record.doi) == ("Text.\nTexte.", "10.1000/x")


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        (["DB  - Embase", "C5  - 123"], "123"),
        (["DB  - Scopus", "C2  - 123", "C7  - 9"], "123"),
        (["C3  - PUBMED 123,EMBASE 9"], "123"),
        (["DP  - NLM", "AN  - 123", "C2  - 9"], "123"),
        (["DB  - Ovid MEDLINE(R)", "T1  - One", "ID  - 123"], "123"),
        (["UR  - https://pubmed.ncbi.nlm.nih.gov/123/"], "123"),
        (["N1  - Publisher: X", "PMID: 123"], "123"),
        (["DB  - Scopus", "C7  - 9"], ""),
        (["AN  - 9", "C2  - 9", "C5  - 9", "ID  - 9"], ""),
        (["DB  - Embase", "Medline", "AN  - 9"], ""),
        (["DB  - MEDLINE", "AN  - 9", "UR  - https://search.proquest.com/docview/9"], ""),
        (["DB  - Ovid MEDLINE(R)", "ID  - 9"], ""),
        (["N1  - Comment on PMID: 9"], ""),
    ],
)
def test_a_number_is_a_pmid_only_where_its_vendor_puts_one(lines, pmid):
    assert ris(*lines).pmid == pmid


@pytest.mark.parametrize(("database", "pmid"), [("Ovid MEDLINE(R)", "123"), ("EMBASE", "")])
def test_reference_manager_keeps_the_pmid_in_notes_too(database, pmid):
    notes = f"<notes>DB - {database}UI - 123IN - A hospital</notes>"
    assert read(f"<xml><records><record><title>One</title>{notes}</record></records></xml>")[0].pmid == pmid


XML = """<xml><records>
<record><title>One</title></record>
{}
<record><title>Three</title></record></records></xml>"""
BIBTEX = "@article{{a, title={{One}}}}\n\n{}\n@article{{a, title={{Three}}}}"


@pytest.mark.parametrize(
    "content",
    [
        "TY  - JOUR\nTI  - One\nTY  - JOUR\nVL  - 4\nER  - \nTY  - JOUR\nTI  - Three\nER  - ",
        XML.format("<record><title>Two</record>"),
        XML.format("<record><title>Two</title>"),
        XML.format("<title>Two</title></record>"),
        XML.format("<record/>"),
        BIBTEX.format("@article{b, title={Two {, year=2020}"),
        BIBTEX.format('@article{b, title="Two}'),
        '{"title": "One"}\n\n[[[\n{"title": "Three"}',
    ],
)
def test_a_damaged_record_is_reported_with_its_line_and_the_rest_are_read(content):
    assert titles(content) == ["One", 3, "Three"]


def test_xml_that_breaks_off_reports_its_last_record():
    assert titles(XML.format("")[:-30]) == ["One", 4]


def test_xml_with_bare_ampersands_html_entities_and_control_characters():
    assert titles(XML.format("<record><title>R&D&nbsp;\x0bnews&#x1;</title></record>"))[1] == "R&D news"


def test_xml_entities_are_never_expanded(tmp_path):
    (tmp_path / "entities.dtd").write_text('<!ENTITY x "expanded">')
    record = XML.format("<record><title>&x;</title></record>")
    assert titles(f'<!DOCTYPE xml SYSTEM "{tmp_path}/entities.dtd">{record}')[1] == "&x;"
    with pytest.raises(UnreadableFile, match="declares entities"):
        read(f'<!DOCTYPE xml [<!ENTITY x SYSTEM "{tmp_path}/entities.dtd">]>{record}')


def test_a_pubmed_chapter_is_one_record_with_all_its_labelled_sections():
    [record] = read(
        """<PubmedBookArticle><BookDocument><PMID>5</PMID><Book><BookTitle>The Book</BookTitle>
        <PubDate><Year>1993</Year></PubDate>
        <AuthorList Type="editors"><Author><LastName>Editor</LastName></Author></AuthorList></Book>
        <ArticleTitle><i>ABC1</i> and CO<sub>2</sub></ArticleTitle>
        <AuthorList Type="authors"><Author><CollectiveName>ABC Group</CollectiveName></Author></AuthorList>
        <Abstract><AbstractText Label="AIM">First <mml:math><mml:mi>x</mml:mi></mml:math>.</AbstractText>
        <AbstractText Label="RESULTS">Second.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"""
    )
    assert record == Record(
        "5", "ABC1 and CO2", "AIM: First x.\nRESULTS: Second.", ["ABC Group"], "The Book", 1993, pmid="5"
    )


def test_pubmeds_abstract_text_export():
    content = (
        "1. Inv Med. 2019 Mar;12(3):45-52. doi: 10.1000/x.\n\nCoffee for night\nshifts.\n\n"
        "Lee A(1), Chen BO(1)(2).\n\nAuthor information:\n(1)A hospital.\n\nComment in\n  J. 2020.\n\n"
        "AIM: To stay\nawake.\n\nCopyright 2019.\n\nDOI: 10.1000/x\nPMID: 5 [Indexed for MEDLINE]\n\n"
        "Conflict of interest statement: None.\n\n\n2. Inv Med. 2020;1:7.\n\nTea.\n\n[No authors listed]\n\n"
        "PMID: 6\n\n3. Inv Med. 2021."
    )
    first, second, broken = read(content)
    assert format_of(content) == "PubMed abstracts"
    assert first == Record(
        *("5", "Coffee for night shifts.", "AIM: To stay awake.", ["Lee, A", "Chen, BO"], "Inv Med", 2019),
        *("12", "3", "45-52", "10.1000/x", "5"),
    )
    assert (second.title, second.abstract, second.authors, second.pmid) == ("Tea.", "", [], "6")
    assert broken.line == 33


def test_bibtex_keeps_percent_signs_and_reads_latex():
    [record] = read(
        r"@comment{ignored}" "\n"
        r"@article{a, title={5% of $5 \& \emph{more}: $\alpha$-\v{C}ech na\"{\i}ve},"
        r" author={{Food and Drug Agency} and Stra{\ss}e, J.}}"
    )  # fmt: skip
    assert record.title == "5% of $5 & more: α-Čech naïve"
    assert record.authors == ["Food and Drug Agency", "Straße, J."]
