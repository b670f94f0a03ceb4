"""PubMed IDs, on lines of their own or with commas, semicolons or spaces between them."""

import re
from collections.abc import Iterator

from ..cleaning import clean_pmid
from ..record import Record, Skipped
from ..text import Upload

_LABEL = re.compile(r"\b(?:PMIDs?|PubMed ?IDs?)\b:?|\[(?:pmid|uid)\]|\bOR\b", re.I)
_WORD = re.compile(r"[^\s,;|\"']+")


def is_pmid_list(head: str) -> bool:
    header, _, below = head.strip().partition("\n")
    if not any(map(clean_pmid, _words(header))):
        if len(re.findall(r"[^,;|\t]+", header)) > 1 and len(_words(below.strip().partition("\n")[0])) > 1:
            return False  # a table of numbers
        head = below
    lines = [words for line in head.split("\n") if (words := _words(line))]
    # By lines, since a mistyped line may be many words; and by words, since a table's rows also hold numbers.
    whole = sum(all(map(clean_pmid, words)) for words in lines)
    found = [bool(clean_pmid(word)) for words in lines for word in words]
    return bool(found) and (whole >= 0.6 * len(lines) or sum(found) >= 0.75 * len(found))


def read(upload: Upload) -> Iterator[Record | Skipped]:
    for number, line in enumerate(upload.lines(), start=1):
        words = _words(line)
        if sum(not clean_pmid(word) for word in words) * 2 > len(words):
            words = [line.strip()]  # "Search of 3 May 2024" holds no IDs
        for word in words:
            if pmid := clean_pmid(word):
                yield Record(source_id=pmid, pmid=pmid, line=number)
            else:
                yield Skipped(number, f"“{word[:40]}” is not a PubMed ID.")


def _words(line: str) -> list[str]:
    return [word.rstrip(".") or word for word in _WORD.findall(_LABEL.sub(" ", line))]
