"""BibTeX, as databases write it: with repeated keys and fields, blanks in field names and bare % signs."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..cleaning import build_record
from ..errors import UnreadableFile
from ..limits import MAX_RECORD_CHARACTERS
from ..record import Record, Skipped
from ..text import Upload
from .table import separate_keywords
from .tagged import Tags, first, other_format

SIGNATURE = re.compile(r"^[^\S\n]*+@[A-Za-z]++[^\S\n]*+[{(]", re.M)

# IEEE starts an entry on the line where the last one ends.
_JOINED = re.compile(r"(?<=\})(?=@[A-Za-z]{3,20}\{[^\s{},]{0,200},)")
_OPENING = re.compile(r"[^@]*+@(\w+)\s*+[{(](?:\s*+([^,=]*+),)?")
_FIELD = re.compile(r"(?:[\s,]++|%[^\n]*+)*+([^=,{}\"]{1,100})=\s*+")
_CLOSING = re.compile(r"(?:[\s,]++|%[^\n]*+)*+[})]")
_BARE = re.compile(r"[^\s,#{})\"]*+")
_JOIN = re.compile(r"\s*+#\s*+")
_DELIMITER = re.compile(r'\\.|[{}"]', re.S)
_AND = re.compile(r"\\.|[{}]|(?<=\s)and(?=\s)", re.S | re.I)
_LATEX = re.compile(
    r"""\\(?:[`'^"~=.]|[cvuHkrdb](?=[ {])) ?(?:\{\\?[A-Za-z]\}|\\[ij]\b|[A-Za-z])"""  # an accent
    r"|\$(?=[\\^_<>=])[^$\s]{1,40}\$|\\[A-Za-z]{1,30}(?:\{\}| )?|\\.|[{}]"
)
_SYMBOLS = {
    "{": "", "}": "", r"\par ": "\n", r"\textasciicircum{}": "^", r"\textasciitilde{}": "~",
    r"\textbraceleft{}": "{", r"\textbraceright{}": "}", r"\textbackslash{}": "\\",
}  # fmt: skip
_PARTICLE = re.compile(r"(?<= )(?:van|von|de[lnr]?|d[aiu]|dos|l[ae]|ter|ten) ")


def read(upload: Upload) -> Iterator[Record | Skipped]:
    strings: dict[str, str] = {}
    for line, text in _cut(upload.lines()):
        position = 0
        while opening := _OPENING.match(text, position):
            kind = opening[1].lower()
            if kind in ("comment", "preamble"):
                break
            try:
                tags, position = _parse_fields(text, opening.end(), strings)
            except ValueError:
                yield Skipped(line, "This entry's braces or quotation marks do not pair up.")
                break
            if kind == "string":
                strings |= {name: values[0] for name, values in tags.items()}
            else:
                yield build_record(line, _fields(opening[2] or "", tags))
        else:
            yield from other_format(line + text.count("\n", 0, position), text[position:])


def _cut(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """At each line that opens an entry, so that a missing brace cannot swallow the entries after it."""
    start, size = 0, 0
    entry: list[str] = []
    for number, line in enumerate(lines, start=1):
        for part in _JOINED.split(line) if "}@" in line else [line]:
            if "@" in part and SIGNATURE.match(part):
                if entry:
                    yield start, "\n".join(entry)
                start, size, entry = number, 0, []
            if start:
                entry.append(part)
                size += len(part) + 1
        if size > MAX_RECORD_CHARACTERS:
            raise UnreadableFile(f"The record that starts on line {start} never ends.")
    if entry:
        yield start, "\n".join(entry)


def _parse_fields(text: str, position: int, strings: dict[str, str]) -> tuple[Tags, int]:
    tags: Tags = {}
    while not (closing := _CLOSING.match(text, position)):
        if not (field := _FIELD.match(text, position)):
            raise ValueError
        value, position = _parse_value(text, field.end(), strings)
        while more := _JOIN.match(text, position):
            part, position = _parse_value(text, more.end(), strings)
            if len(value := value + part) > MAX_RECORD_CHARACTERS // 10:
                raise ValueError  # @string definitions can double a text with each line
        tags.setdefault(field[1].strip().lower(), []).append(value)
    return tags, closing.end()


def _parse_value(text: str, start: int, strings: dict[str, str]) -> tuple[str, int]:
    opener = text[start : start + 1]
    if opener not in ("{", '"'):
        word = _BARE.match(text, start)
        name = word[0] if word else ""
        return strings.get(name.lower(), name), start + len(name)
    depth = 0
    for mark in _DELIMITER.finditer(text, start + 1):
        if depth == 0 and mark[0] == ("}" if opener == "{" else '"'):
            return text[start + 1 : mark.start()], mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    raise ValueError


def _fields(key: str, tags: Tags) -> dict[str, str]:
    def text(names: str) -> str:
        return _from_latex(first(tags, names))

    lists = ("keywords", "keyword", "author_keywords", "keywords-plus")
    return {
        "source_id": text("source-id") if "source-id" in tags else key,
        "title": text("title"),
        "abstract": text("abstract"),
        "authors": ";".join(map(_name, _split_names(" ".join(first(tags, "author").split())))),
        "journal": text("journal journaltitle booktitle"),
        "year": text("year date earlyaccessdate"),
        "volume": text("volume"),
        "issue": text("number issue"),
        "pages": text("pages art_number article-number"),
        "doi": text("doi"),
        "pmid": text("pmid pubmed_id pubmed-id")
        or (text("eprint") if text("eprinttype").lower() in ("pubmed", "pmid") else ""),
        "keywords": ";".join(separate_keywords(text(name)) for name in lists),
        "publication_types": text("document_type type"),
        "language": text("language"),
        "url": text("url"),
        "notes": text("note annote"),
    }


def _split_names(names: str) -> Iterator[str]:
    start = depth = 0
    for mark in _AND.finditer(names):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and mark[0].lower() == "and":
            yield names[start : mark.start()].strip()
            start = mark.end()
    if names[start:].strip() != "others":
        yield names[start:].strip()


def _name(raw: str) -> str:
    """BibTeX allows "Ann van Lee" for "van Lee, Ann"; braces around a name keep it whole."""
    name = _from_latex(raw)
    given, _, surname = name.rpartition(" ")
    if (
        "," in name
        or not given
        or (raw[0], raw[-1]) == ("{", "}")
        or (surname.isupper() and len(surname) < 7)
    ):
        return name
    if particle := _PARTICLE.search(name):
        given, surname = name[: particle.start()], name[particle.start() :]
    return f"{surname}, {given}"


def _from_latex(value: str) -> str:
    return _LATEX.sub(lambda found: _character(found[0]), " ".join(value.split()))


@lru_cache(maxsize=4096)
def _character(latex: str) -> str:
    """One command at a time: given a whole abstract, pylatexenc would take "5% of" for a comment."""
    if latex in _SYMBOLS:
        return _SYMBOLS[latex]
    if len(latex) == 2 and latex[1] in "&%$#_{}":
        return latex[1]
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        return str(LatexNodes2Text().latex_to_text(latex))
    except Exception:  # pylatexenc raises all sorts for a command without its arguments
        return ""
