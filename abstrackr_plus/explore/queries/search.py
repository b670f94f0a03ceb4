"""Search a review's citations."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from abstrackr_plus.learning.corpus import read_corpus
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.exploring.design import DESIGNS
from abstrackr_plus.learning.exploring.search import Query, rank, relevance
from abstrackr_plus.learning.exploring.wording import Highlighter, Span
from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews.models import Citation, Member

from .cards import citations_with_status
from .index import Index, current_classifier
from .statuses import IRRELEVANT, RELEVANT, statuses

MOST_PHRASES = 50


@dataclass(frozen=True)
class Found:
    count: int
    fusion: str
    results: list[Any]  # Citations, each with its status, score and highlights.


def search_review(
    member: Member,
    *,
    q: str,
    fusion: str = "none",
    design: str = "",
    unread: bool = False,
    limit: int = 20,
    offset: int = 0,
) -> Found:
    query = Query.parse(q)
    if len(query.phrases) > MOST_PHRASES:
        raise Refusal(f"A search can have up to {MOST_PHRASES} phrases in quotation marks.")
    if not len(index := Index(member.review)):
        return Found(0, fusion, [])
    known = statuses(member) if unread or fusion == "svm" else {}
    # A plain search need not wait for a new import to be classified.
    quality = np.zeros(len(index)) if fusion == "none" else index.designs.scores
    hits = rank(relevance([index.features, index.types], query), quality, fusion, _labels(index, known))
    wanted = np.ones(len(index), bool) if not design else index.designs.kinds == DESIGNS.index(design)
    wanted[index.rows_of(known if unread else [])] = False
    kept = np.flatnonzero(wanted[hits.rows])
    shown = kept[offset:][:limit]
    scores = dict(zip(index.ids[hits.rows[shown]].tolist(), hits.scores[shown].tolist(), strict=True))
    results, highlighter = citations_with_status(member, list(scores)), query.highlighter()
    _fill_designs([citation for citation in results if not citation.design])
    for citation in results:
        citation.score = scores[citation.pk]
        citation.highlighted_title = highlighter.whole(citation.title)
        citation.snippet = _snippet(citation, highlighter)
    return Found(len(kept), hits.fusion, results)


def _labels(index: Index, known: dict[int, str]) -> dict[int, bool]:
    return {
        row: status == RELEVANT
        for status in (RELEVANT, IRRELEVANT)
        for row in index.rows_of(pk for pk in known if known[pk] == status).tolist()
    }


def _fill_designs(citations: list[Citation]) -> None:
    """For those that the background work has not reached yet."""
    if citations:
        corpus = read_corpus(Document(one.title, one.abstract, one.keywords) for one in citations)
        designs = current_classifier().classify(corpus, (one.publication_types for one in citations))
        for citation, (design, score) in zip(citations, designs.named(), strict=True):
            citation.design, citation.design_score = design, score


def _snippet(citation: Citation, highlighter: Highlighter) -> list[Span]:
    """From the abstract, unless only the index terms say why the citation was found."""
    spans = highlighter.snippet(citation.abstract)
    if any(span["match"] for span in spans):
        return spans
    indexed = highlighter.snippet("; ".join([*citation.keywords, *citation.publication_types]))
    return indexed if any(span["match"] for span in indexed) else spans
