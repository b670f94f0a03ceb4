"""Tokens, sentences and marked passages within one text. Offsets count characters."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, islice

TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:['’]\w+)*|[^\w\s]")
STOP = re.compile(r"[.!?][\"”’)\];]*\s+|\n[^\S\n]*\n\s*|[。！？]\s*")
ABBREVIATION = re.compile(r"\b(?:vs|al|cf|ca|figs?|dr|st|approx|ref|[a-z]\.[a-z])\Z", re.IGNORECASE)
REFERENCES = re.compile(
    r"^[\d. ]{0,5}(?:references?(?: cited| list)?|bibliography|(?:literature|works) cited):? ?$", re.I | re.M
)
AFTER_REFERENCES = re.compile(
    r"^(?:appendix\b|supplementary\b|(?:table|figure|fig\.) ?[a-z]?\d)", re.I | re.M
)
# How far a sentence is followed to either side of a passage.
REACH = 400


@dataclass(frozen=True)
class Piece:
    """A stretch of text, and the number of the mark that covers it, if one does."""

    start: int
    text: str
    mark: int | None


def fold(token: str) -> str:
    return token.casefold().replace("’", "'")


def phrase_key(phrase: str) -> str:
    """One spelling for a phrase, whatever its case and spacing: "Double-blind" is "double - blind"."""
    return " ".join(fold(token) for token in TOKEN.findall(phrase))


def sentence_breaks(text: str) -> Iterator[int]:
    """The offsets at which a sentence other than the first begins."""
    for stop in STOP.finditer(text):
        before = text[max(0, stop.start() - 8) : stop.start()]
        if stop[0][0] == "." and stop[0].count("\n") < 2 and not before[-1:].isspace():
            following = text[stop.end() : stop.end() + 3]
            if (following.isalpha() and following.islower()) or ABBREVIATION.search(before):
                continue
        yield stop.end()


def without_references(report: str) -> str:
    """The titles in a report's reference list describe other studies, and must not answer for this one."""
    # A heading early on is an entry in a table of contents, or ends the article before.
    heading = max(REFERENCES.finditer(report, len(report) // 3), key=re.Match.start, default=None)
    if heading is None:
        return report
    resumed = AFTER_REFERENCES.search(report, heading.end())
    return report[: heading.start()].rstrip() + (f"\n\n{report[resumed.start() :]}" if resumed else "")


def whole_tokens(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The span from the first to the last token that a selection touches."""
    tokens = TOKEN.finditer(text, text.rfind(" ", 0, start) + 1, end + REACH)
    touched = [token for token in tokens if token.end() > start and token.start() < end]
    return (touched[0].start(), touched[-1].end()) if touched and start < end else None


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of the sentences that a passage lies in."""
    first, last = max(0, start - REACH), min(len(text), end + REACH)
    breaks = [first + at for at in sentence_breaks(text[first:last])]
    first = max((at for at in breaks if at <= start), default=first)
    last = min((at for at in breaks if at >= end), default=last)
    return whole_tokens(text, first, last) or (start, end)


def find_phrases(text: str, keys: Iterable[str]) -> Iterator[tuple[int, int, str]]:
    """Where phrases stand in a short text. For a whole corpus there is `Corpus.find`."""
    tokens = list(TOKEN.finditer(text))
    words = [fold(token[0]) for token in tokens]
    for key in keys:
        wanted = key.split()
        for at, word in enumerate(words):
            if word == wanted[0] and words[at : at + len(wanted)] == wanted:
                yield tokens[at].start(), tokens[at + len(wanted) - 1].end(), key


def find_quote(text: str, quote: str) -> list[tuple[int, int]]:
    """The first places where a passage stands as whole words, whatever its case and line breaks."""
    pattern = re.compile(r"\s+".join(map(re.escape, quote.split())), re.IGNORECASE)
    found = (match.span() for match in pattern.finditer(text))
    return [span for span in islice(found, 200) if whole_tokens(text, *span) == span]


def relocate(quote: str, start: int, old: str, new: str) -> tuple[int, int] | None:
    """Where a passage that began at `start` stands in a changed text, going by what surrounds it."""

    def context(text: str, at: int) -> str:
        return text[max(0, at - 40) : at + 80]

    def likeness(span: tuple[int, int]) -> tuple[float, int]:
        return SequenceMatcher(None, context(old, start), context(new, span[0])).ratio(), -abs(
            span[0] - start
        )

    return max(find_quote(new, quote), key=likeness, default=None)


def cut(text: str, marks: Iterable[tuple[int, int]]) -> list[Piece]:
    """The text in pieces for highlighting. Where marks overlap, the one given first is seen."""
    owners: list[int | None] = [None] * len(text)
    for number, (start, end) in reversed(list(enumerate(marks))):
        owners[start:end] = [number] * len(owners[start:end])
    pieces, start = [], 0
    for owner, run in groupby(owners):
        end = start + len(list(run))
        pieces.append(Piece(start, text[start:end], owner))
        start = end
    return pieces
