"""The one place where the raw text of a file's fields becomes a Record.

Cleaning a clean record changes nothing, which is why what we write reads back equal.
"""

import html
import re
import unicodedata
from collections.abc import Mapping
from urllib.parse import unquote

from .limits import MAX_FIELD_CHARACTERS
from .record import Record, Skipped

# Only known tags with well-formed attributes are markup, so "p < 0.05" and "a<b and c>d" stay as they are.
_ATTRIBUTES = r"""(?:\s++[\w:-]++=(?:"[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++))*+\s*+/?>"""
_BREAK = re.compile(rf"</?(?:p|br|div|li|ul|ol|h[1-6]|(?:jats:)?(?:p|sec|title)){_ATTRIBUTES}", re.I)
_INLINE = re.compile(
    rf"</?(?:[abiu]|em|strong|su[bp]|inf|span|font|scp?|italic|bold|(?:jats|mml):[\w-]++){_ATTRIBUTES}", re.I
)
_REFERENCE = re.compile(r"&(?:amp;)*+(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});|&(?:amp;)++")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_WRAPPED = re.compile(r"\n(?=[a-z]{2,}\b)")
_PLACEHOLDERS = {"NA", "N/A", "n/a", "#N/A", "nan", "NaN", "NULL", "null", "None"}
_NO_ABSTRACT = re.compile(r"\W*(?:no abstract(?: is)?(?: available)?|(?:abstract )?not available)\W*", re.I)
_DASH = re.compile(r" ?[-–—][-–— ]*")
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_DOI = re.compile(r"(?<!\d)10\.\d{4,9}/[^\s\"]*[^\s\".,;]")
_PMID = re.compile(r"(?:PMID|PUBMED|MEDLINE)?[: ]*0*([1-9][0-9]{0,8})(?:[.,]0+)?", re.I)
_EXPONENT = re.compile(r"([1-9])[.,]([0-9]{1,8})E\+?0?([1-8])", re.I)
PUBMED_LINK = re.compile(
    r"(?:pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/|europepmc\.org/(?:abstract|article)/med/"
    r"|db=pubmed\S{0,60}list_uids=)(?:\?term=)?([1-9][0-9]{0,8})(?![\w%+,-])",
    re.I,
)
# As Zotero, CINAHL and Ovid's MEDLINE leave it in the notes.
_NOTED_PMID = re.compile(
    r"(?:^PMID: ?(?=\d+$)|\bPMID: NLM|\bDB +- +(?:Ovid )?MEDLINE(?s:.{0,200}?)UI +- +)"
    r"([1-9][0-9]{0,8})(?!\d)",
    re.M,
)
_NOT_A_TYPE = re.compile(r"\[\d{4}\]|10\.\d+/")
_LINK = re.compile(r"https?://[^\s<>]*[^\s<>;]", re.I)
_INITIALS = re.compile(r"(.*[^\W\d_]) ((?:[A-ZÀ-Þ][.-]{0,2} ?){1,4}(?: (?:Jr|Sr|2nd|3rd)\.?)?)")
GROUP_AUTHOR = re.compile(
    r"\b(?:group|committee|consortium|collaborat\w+|investigators|society|association|institutes?|"
    r"organi[sz]ation|network|cent(?:er|re)s?|council|team|trial|study|ministry|university)\b",
    re.I,
)
_MARKUP_DEPTH = 5
_PRINTABLE = bytes(range(32, 127))


def build_record(line: int, fields: Mapping[str, str], *, keep_blank: bool = False) -> Record | Skipped:
    """Clean fields named like Record's. Authors, keywords and types are each one text, split at `;`."""
    for name, value in fields.items():
        if len(value) > MAX_FIELD_CHARACTERS:
            return Skipped(line, f"Its {name} field is longer than {MAX_FIELD_CHARACTERS:,} characters.")
    record = Record(line=line)
    for name, value in fields.items():
        if value:
            setattr(record, name, _CLEANERS[name](value))
    if record.url and not record.pmid and (link := PUBMED_LINK.search(record.url)):
        record.pmid = link[1]
    if record.notes and not record.pmid:
        record.pmid = noted_pmid(record.notes)
    if record.url and not record.doi and "doi.org/10." in record.url[:30]:
        record.doi = clean_doi(record.url)
    cited = record.authors and (record.journal or record.year)
    if keep_blank or record.title or record.abstract or record.doi or record.pmid or cited:
        return record
    return Skipped(line, "It has no title, abstract, DOI or PubMed ID.")


def clean_line(text: str) -> str:
    text = text.strip() if _is_tidy(text) else " ".join(_plain(text).split())
    return "" if text in _PLACEHOLDERS else text


def clean_paragraphs(text: str) -> str:
    """One paragraph a line."""
    if _is_tidy(text.replace("\n", " ")):
        text = text.strip()
    else:
        text = "\n".join([" ".join(words) for line in _plain(text).splitlines() if (words := line.split())])
    return "" if text in _PLACEHOLDERS else text


def clean_abstract(text: str) -> str:
    text = clean_paragraphs(text)
    if "\n" in text:
        text = _WRAPPED.sub(" ", text)
    return "" if len(text) < 40 and _NO_ABSTRACT.fullmatch(text) else text


def clean_list(text: str) -> list[str]:
    return list(dict.fromkeys(_items(text)))


def clean_types(text: str) -> list[str]:
    """Some vendors put a DOI or a date where others put the type."""
    return [kind for kind in clean_list(text) if not _NOT_A_TYPE.search(kind)]


def clean_authors(text: str) -> list[str]:
    return [name for item in _items(text) if (name := _surname_first(item))]


def clean_year(text: str) -> int | None:
    found = _YEAR.search(text)
    return int(found[1]) if found else None


def clean_doi(text: str) -> str:
    text = _plain(text)
    if "%2f" in text.lower() or "doi.org/" in text:
        text = _plain(unquote(text))
    doi = found[0] if (found := _DOI.search(text)) else ""
    if doi.endswith((")", "]")) and "(" not in doi and "[" not in doi:  # from "(doi: 10.1000/x)"
        return clean_doi(doi.rstrip(")].,;"))
    return doi


def clean_pmid(text: str) -> str:
    """The PubMed ID that the whole text is, or nothing: a wrong one would merge different studies."""
    text = clean_line(text)
    if (power := _EXPONENT.fullmatch(text)) and len(power[2]) == int(power[3]):  # no digit was rounded away
        return power[1] + power[2]
    found = _PMID.fullmatch(text) or PUBMED_LINK.search(text)
    return found[1] if found else ""


def noted_pmid(notes: str) -> str:
    found = ("PMID" in notes or "MEDLINE" in notes) and _NOTED_PMID.search(notes)
    return found[1] if found else ""


def clean_url(text: str) -> str:
    """The first web link. Other schemes are dropped, so that a page can link to it."""
    found = _LINK.search(_plain(text))
    return found[0] if found else ""


def clean_pages(text: str) -> str:
    return _DASH.sub("-", clean_line(text))


def page_range(first: str, last: str) -> str:
    first, last = first.strip(), last.strip()
    if (first, last) == ("No", "Specified"):  # what Ovid leaves of "No Pagination Specified"
        return ""
    return f"{first}-{last}" if first and last and "-" not in first else first or last


def _is_tidy(text: str) -> bool:
    """Most fields are, and this takes a fraction of the time that cleaning does."""
    if "&" in text or "<" in text or "  " in text:
        return False
    if text.isascii():
        return not text.encode().translate(None, _PRINTABLE)
    return text.isprintable() and unicodedata.is_normalized("NFC", text)


def _plain(text: str) -> str:
    """Without markup, character references (some vendors escape them twice) or control characters."""
    for _ in range(_MARKUP_DEPTH):
        before = text
        if not text.isprintable():
            text = _CONTROL.sub("", text)
        if "&" in text:
            text = _REFERENCE.sub(_character, text)
        if "<" in text:
            text = _INLINE.sub("", _BREAK.sub("\n", text))
        if not text.isascii():
            text = unicodedata.normalize("NFC", text)
        if text == before:
            break
    return text


def _character(reference: re.Match[str]) -> str:
    if not reference[1]:
        return "&"
    name = f"&{reference[1]};"
    character = html.unescape(name)
    # html.unescape also expands a known prefix, as in "&notes;".
    return character if len(character) <= 2 else name


def _items(text: str) -> list[str]:
    items = map(str.strip, clean_paragraphs(text).replace("\n", ";").split(";"))
    return [item for item in items if item and item not in _PLACEHOLDERS]


def _surname_first(name: str) -> str:
    surname, comma, given = name.partition(",")
    if comma:
        surname, given = surname.rstrip(), given.strip(", ")
        if surname and given and given != "null":  # RefWorks; "NA" is somebody's initials
            return f"{surname}, {given}"
        name = surname or given.replace(",", "")
    if len(name) < 100 and (found := _INITIALS.fullmatch(name)) and not GROUP_AUTHOR.search(name):
        return f"{found[1]}, {found[2]}"
    return name


_CLEANERS = {
    "source_id": clean_line,
    "title": clean_line,
    "abstract": clean_abstract,
    "authors": clean_authors,
    "journal": clean_line,
    "year": clean_year,
    "volume": clean_line,
    "issue": clean_line,
    "pages": clean_pages,
    "doi": clean_doi,
    "pmid": clean_pmid,
    "keywords": clean_list,
    "publication_types": clean_types,
    "language": clean_line,
    "url": clean_url,
    "notes": clean_paragraphs,
}
FIELDS = tuple(_CLEANERS)
