import pytest

from abstrackr_plus.importers.cleaning import build_record


@pytest.mark.parametrize(
    ("field", "raw", "clean"),
    [
        ("title", " CO<sub>2</sub>\xa0 and\n<i>E. coli</i>\0 ", "CO2 and E. coli"),
        ("title", "M&amp;#252;ller &amp;amp; R&D &notes; Cafe\u0301", "Müller & R&D &notes; Café"),
        ("abstract", "p < 0.05, a<b and c>d, <5 or >9, p<p0", "p < 0.05, a<b and c>d, <5 or >9, p<p0"),
        (
            "abstract",
            '<h4>Aim</h4><p class="x">One.</p>\r\n\r\n<p>Two.<br/>Three.</p>',
            "Aim\nOne.\nTwo.\nThree.",
        ),
        ("abstract", "AIM: A line that\nwraps.\nRESULTS: Two.", "AIM: A line that wraps.\nRESULTS: Two."),
        ("abstract", "[No abstract available]", ""),
        ("abstract", "NA", ""),
        ("year", "2009/9", 2009),
        ("year", "20090915", 2009),
        ("year", "n.d.", None),
        ("doi", "http://dx.doi.org/10.1000%2FA.b.", "10.1000/A.b"),
        ("doi", "10.1000/x     LK  - https://example.org/?id=doi:10.1000%2Fx", "10.1000/x"),
        (
            "doi",
            "10.1002/(SICI)1097(1999)1:4&lt;4::AID-X&gt;3.0.CO;2-A",
            "10.1002/(SICI)1097(1999)1:4<4::AID-X>3.0.CO;2-A",
        ),
        ("doi", "S0140-6736", ""),
        ("pmid", "0", ""),
        ("pmid", "PMC123", ""),
        ("pmid", "1.23457E+07", ""),
        ("pmid", "2214991469", ""),
        ("pages", "45 -- 52", "45-52"),
        ("keywords", "Na; Aged, 80 and over;;Na\nRats", ["Na", "Aged, 80 and over", "Rats"]),
        ("url", "javascript:alert(1)", ""),
    ],
)
def test_fields(field, raw, clean):
    assert getattr(build_record(1, {field: raw}, keep_blank=True), field) == clean
