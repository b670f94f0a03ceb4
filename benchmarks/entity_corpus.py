"""A corpus with gold entity mentions, and an annotator who answers from them."""

import gzip
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from abstrackr_plus.learning.extracting.annotations import Annotation, Dictionary
from abstrackr_plus.learning.extracting.candidates import Annotator, Candidate, next_candidates
from abstrackr_plus.learning.extracting.corpus import Corpus, Span
from abstrackr_plus.learning.extracting.indexing import TermIndex
from abstrackr_plus.learning.extracting.passages import phrase_key

SEEDS = 5
# The server plans anew after every answer, in the background. This annotator outruns it.
ANSWERS_PER_PLAN = 6


def read_lines(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


@dataclass
class EntityCorpus:
    texts: list[str]
    types: list[str]
    gold: dict[Span, int]

    @classmethod
    def of(cls, rows: list[dict[str, Any]]) -> "EntityCorpus":
        types = sorted({entity["type"] for row in rows for entity in row["entities"]})
        gold = {
            Span(document, entity["start"], entity["end"]): types.index(entity["type"])
            for document, row in enumerate(rows)
            for entity in row["entities"]
        }
        return cls([f"{row['title']} {row['abstract']}" for row in rows], types, gold)

    def first(self, documents: int) -> "EntityCorpus":
        gold = {span: concept for span, concept in self.gold.items() if span.document < documents}
        return EntityCorpus(self.texts[:documents], self.types, gold)

    def text(self, span: Span) -> str:
        return self.texts[span.document][span.start : span.end]

    def mentions(self, concept: int) -> Counter[str]:
        return Counter(self.text(span).lower() for span, own in self.gold.items() if own == concept)

    def seeded_dictionary(self) -> Dictionary:
        """Each type starts with its five most frequent one-word mentions."""
        dictionary = Dictionary(list(range(len(self.types))), {})
        for concept in dictionary.concepts:
            words = [text for text, _ in self.mentions(concept).most_common() if len(text.split()) == 1]
            for seed in words[:SEEDS]:
                dictionary.entries.setdefault(phrase_key(seed), set()).add(concept)
        return dictionary

    def annotate(self, dictionary: Dictionary) -> Iterator[Candidate]:
        """Answers the product's candidates: the gold class, None if it has one only elsewhere, or Garbage."""
        corpus = Corpus.of(self.texts)
        index = TermIndex.of(corpus)
        ever = {phrase_key(self.text(span)) for span in self.gold}
        while candidates := next_candidates(corpus, index, dictionary, ANSWERS_PER_PLAN, Annotator()):
            for candidate in candidates:
                concept = self.gold.get(candidate.span)
                dictionary.annotations.append(Annotation(0, candidate.term, candidate.span, concept))
                if concept is not None:
                    dictionary.entries.setdefault(candidate.term, set()).add(concept)
                elif candidate.term not in ever:
                    dictionary.garbage.add(candidate.term)
                yield candidate
