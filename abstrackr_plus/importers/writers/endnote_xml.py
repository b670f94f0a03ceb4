"""EndNote XML."""

from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape

from ..record import Record


def write(records: Iterable[Record]) -> Iterator[bytes]:
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<xml><records>\n'
    for record in records:
        yield f"<record>{''.join(_elements(record))}</record>\n".encode()
    yield b"</records></xml>\n"


def _elements(record: Record) -> list[str]:
    return [
        '<source-app name="Abstrackr Plus">Abstrackr Plus</source-app>',
        f"<rec-number>{escape(record.source_id)}</rec-number>",
        '<ref-type name="Journal Article">17</ref-type>',
        _inside("contributors/authors", *(_text("author", author) for author in record.authors)),
        _inside("titles", _text("title", record.title), _text("secondary-title", record.journal)),
        _inside("periodical", _text("full-title", record.journal)),
        _text("pages", record.pages),
        _text("volume", record.volume),
        _text("number", record.issue),
        _inside("keywords", *(_text("keyword", keyword) for keyword in record.keywords)),
        _inside("dates", _text("year", str(record.year or ""))),
        _text("accession-num", record.pmid),
        _text("electronic-resource-num", record.doi),
        _text("abstract", record.abstract),
        _text("notes", record.notes),
        _text("work-type", "; ".join(record.publication_types)),
        _inside("urls/related-urls", _text("url", record.url)),
        _text("remote-database-provider", "NLM" if record.pmid else ""),
        _text("language", record.language),
    ]


def _text(name: str, text: str) -> str:
    styled = '<style face="normal" font="default" size="100%">' + escape(text, {"\n": "&#xD;"}) + "</style>"
    return f"<{name}>{styled}</{name}>" if text else ""


def _inside(path: str, *children: str) -> str:
    content = "".join(children)
    for name in reversed(path.split("/")):
        content = content and f"<{name}>{content}</{name}>"
    return content
