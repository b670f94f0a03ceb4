"""BibTeX in UTF-8, with LaTeX's special characters escaped."""

import re
from collections.abc import Iterable, Iterator

from ..record import Record
from .tables import join_items

_GROUPING = {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "$": r"\$"}
_IN_LINKS = str.maketrans(_GROUPING)
_IN_TEXT = str.maketrans(
    _GROUPING
    | {character: f"\\{character}" for character in "&%#_"}
    | {"^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "\n": r" \par "}
)


def write(records: Iterable[Record]) -> Iterator[bytes]:
    for number, record in enumerate(records, start=1):
        surname = re.sub("[^A-Za-z]", "", record.authors[0].split(",")[0])[:30] if record.authors else ""
        fields = [f"  {name} = {{{value}}}" for name, value in _fields(record).items() if value]
        # Keys must be unique and plain, which ids need not be, so the id has a field of its own.
        fields.append(f"  source-id = {{{record.source_id.translate(_IN_TEXT)}}}")
        key = f"{surname or 'citation'}{record.year or ''}-{number}"
        yield (f"@article{{{key},\n" + ",\n".join(fields) + "\n}\n\n").encode()


def _fields(record: Record) -> dict[str, str]:
    texts = {
        "title": record.title,
        "journal": record.journal,
        "year": str(record.year or ""),
        "volume": record.volume,
        "number": record.issue,
        "pages": record.pages.replace("-", "--"),
        "pmid": record.pmid,
        "abstract": record.abstract,
        "keywords": join_items(record.keywords),
        "type": "; ".join(record.publication_types),
        "language": record.language,
        "note": record.notes,
    }
    return {
        "author": " and ".join(map(_name, record.authors)),
        **{name: text.translate(_IN_TEXT) for name, text in texts.items()},
        "doi": record.doi.translate(_IN_LINKS),
        "url": record.url.translate(_IN_LINKS),
    }


def _name(author: str) -> str:
    """Braces keep BibTeX from taking a group's name apart."""
    name = author.translate(_IN_TEXT)
    return name if name.count(",") == 1 and "and" not in name.lower().split() else f"{{{name}}}"
