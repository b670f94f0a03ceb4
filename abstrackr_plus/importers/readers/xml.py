"""Cuts XML into records and parses each alone.

So a damaged record costs only itself, memory does not grow with the file, and the parser never sees a
document type: there is no entity to expand and nothing to fetch.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from lxml import etree

from ..cleaning import build_record
from ..errors import UnreadableFile
from ..limits import MAX_RECORD_CHARACTERS
from ..record import Record, Skipped

Element = etree._Element

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_TAG = 40
_WRAPPER = '<w xmlns:mml="mml" xmlns:xlink="xlink" xmlns:xsi="xsi">{}</w>'


def read_elements(
    blocks: Iterable[str], names: str, fields: Callable[[Element], dict[str, str]]
) -> Iterator[Record | Skipped]:
    """A record from each element whose name matches the pattern `names`."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    for line, text in _cut(blocks, re.compile(rf"<(?:{names})(?=[\s>/])|</(?:{names})\s{{0,9}}>|<!ENTITY")):
        if text is None:
            yield Skipped(line, "Its XML is damaged: the record's start or end is missing.")
            continue
        # References are left to the cleaning, which also knows HTML's and does not mind a bare ampersand.
        text = _CONTROL.sub(" ", text).replace("&", "&amp;")
        try:
            element = etree.fromstring(_WRAPPER.format(text), parser)[0]
        except etree.XMLSyntaxError as error:
            yield Skipped(line, f"Its XML is damaged: {error.msg.split(', line')[0]}.")
        else:
            yield build_record(line, fields(element))


def _cut(blocks: Iterable[str], tags: re.Pattern[str]) -> Iterator[tuple[int, str | None]]:
    """The line and text of each element; None for one that lacks a start or an end tag."""
    text, line, searched, inside = "", 1, 0, False
    for block in blocks:
        text += block
        start = 0
        for tag in tags.finditer(text, searched):
            if tag[0] == "<!ENTITY":
                raise UnreadableFile("This XML declares entities, which no search export does.")
            closes, searched = tag[0].startswith("</"), tag.end()
            if inside:
                yield line, text[start : tag.end()] if closes else None
            line += text.count("\n", start, tag.start())
            if closes and not inside:
                yield line, None
            start, inside = tag.start(), not closes
        searched = max(searched, len(text) - _LONGEST_TAG)
        if not inside:
            line += text.count("\n", start, searched)
            start = searched
        text, searched = text[start:], searched - start
        if len(text) > MAX_RECORD_CHARACTERS:
            raise UnreadableFile(f"The record that starts on line {line} never ends.")
    if inside:
        yield line, None


def text_of(element: Element) -> str:
    """With the text inside any markup, such as <i> or <style>."""
    return "".join(element.itertext()) if len(element) else element.text or ""  # type: ignore[arg-type]


def texts(element: Element, path: str) -> list[str]:
    return [text_of(found) for found in element.iterfind(path)]


def first_text(element: Element, *paths: str) -> str:
    return next((text for path in paths for text in texts(element, path) if text.strip()), "")
