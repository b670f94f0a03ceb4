import pytest

from abstrackr_plus.importers.pdf import UnreadablePdf, read_pages
from abstrackr_plus.importers.pdf_matching import Pdf, match_pdf
from abstrackr_plus.importers.record import Record
from tests.finishing import pdf_bytes

TITLE = "Aspirin for acute migraine: a randomised trial"
RECORDS = {
    1: Record(title=f"{TITLE}.", authors=["Müller, Jo"], doi="10.1016/S0140-6736(05)1", pmid="15967767"),
    2: Record(title="Topiramate prevents chronic headache", authors=["Chen, Li"]),
    3: Record(title="Editorial", authors=["Chen, Li"]),
}


def matches(name, page, records=RECORDS):
    return [(match.citation, match.certain) for match in match_pdf(Pdf(name, page), records)]


@pytest.mark.parametrize(
    ("name", "page", "citation"),
    [
        ("download.pdf", f"The Lancet\n{TITLE}\nJo Muller\nhttps://doi.org/10.1016/s0140-6736(05)1.", 1),
        ("download.pdf", "ASPIRIN FOR ACUTE MIGRAINE:\nA RANDOM ISED TRIAL\nJ. Müller1, K. Lee2", 1),
        ("download.pdf", f"PMID: 15967767\nArticles {TITLE} Jo Müller", 1),
        ("10.1016_S0140-6736(05)1.pdf", "", 1),
        ("10.1016%2FS0140-6736%2805%291.PDF", "", 1),
        ("15967767.pdf", "", 1),
        ("Müller PMID15967767.pdf", TITLE, 1),
        ("Topiramate prevents chronic headache.pdf", "", 2),
        ("x.pdf", "Original article\nTopiramate prevents\nchronic headache\nLi Chen", 2),
    ],
)
def test_agreeing_evidence_is_certain(name, page, citation):
    assert matches(name, page) == [(citation, True)]


@pytest.mark.parametrize(
    ("name", "page", "citation"),
    [
        ("x.pdf", f"Erratum\n{TITLE}\nJo Müller\ndoi:10.1016/S0140-6736(05)1", 1),
        ("x.pdf", f"{TITLE}\nJo Müller\ndoi:10.1111/conference.7", 1),
        ("x.pdf", "Doubts on aspirin\nA. Critic\n1. Müller J. Lancet. doi:10.1016/S0140-6736(05)1", 1),
        ("x.pdf", f"Doubts\nA. Critic\n1. Müller J. {TITLE}. Lancet. doi:10.1016/S0140-6736(05)1", 1),
        ("15967767.pdf", "Soil bacteria of alpine meadows\nB. Evans", 1),
        ("15967767 supplement.pdf", "", 1),
        ("x.pdf", "Topiramate prevents chronic headache\nin children\nLi Chen", 2),
        ("x.pdf", "Topiramate prevents chronic headache:\nTen years on\nLi Chen", 2),
        ("x.pdf", "Topiramate prevents chronic headache\nSomebody Else", 2),
        ("Chen - 2019 - Topiramate prevents chronic headac.pdf", "", 2),
    ],
)
def test_a_doubtful_match_is_only_offered(name, page, citation):
    assert matches(name, page) == [(citation, False)]


def test_two_reports_that_fit_make_both_doubtful():
    twins = {1: RECORDS[2], 2: RECORDS[2]}
    assert matches("x.pdf", f"{RECORDS[2].title}\nLi Chen", twins) == [(1, False), (2, False)]


def test_a_common_heading_or_a_longer_doi_is_never_certain():
    assert (3, True) not in matches("x.pdf", "Editorial\nLi Chen")
    assert matches("x.pdf", "Something else\ndoi:10.1016/S0140-6736(05)12") == []


def test_text_is_read_line_by_line():
    assert read_pages(pdf_bytes("Première ligne", "Second line")) == ["Première ligne\nSecond line"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"%PDF-1.4 and nothing more", "damaged"), (pdf_bytes("Secret", encrypt="word"), "password")],
    ids=["damaged", "locked"],
)
def test_an_unreadable_pdf_names_the_cause(content, cause):
    with pytest.raises(UnreadablePdf, match=cause):
        read_pages(content)
