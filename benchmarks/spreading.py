"""Precision and recall of spread annotations on documents that the annotator never saw."""

import argparse
import json
from itertools import islice
from pathlib import Path

from abstrackr_plus.learning.extracting.corpus import Corpus
from abstrackr_plus.learning.extracting.indexing import TermIndex
from abstrackr_plus.learning.extracting.spreading import Mention, spread
from benchmarks.entity_corpus import EntityCorpus, read_lines


def measure(gold: EntityCorpus, answers: int) -> dict[str, dict[str, float]]:
    """The annotator works on the first two thirds of the documents, and the last third is the test."""
    seen = len(gold.texts) * 2 // 3
    training = gold.first(seen)
    dictionary = training.seeded_dictionary()
    list(islice(training.annotate(dictionary), answers))
    corpus = Corpus.of(gold.texts)
    found = spread(corpus, TermIndex.of(corpus), dictionary).mentions
    return {name: _score(gold, found, concept, seen) for concept, name in enumerate(gold.types)}


def _score(gold: EntityCorpus, found: list[Mention], concept: int, seen: int) -> dict[str, float]:
    """A mention is right only with the gold class and exactly the gold span."""
    wanted = {span for span, own in gold.gold.items() if own == concept and span.document >= seen}
    own = [mention for mention in found if mention.concept == concept and mention.span.document >= seen]
    right = [mention for mention in own if mention.span in wanted]
    return {
        "precision": len(right) / max(len(own), 1),
        "recall": len(right) / max(len(wanted), 1),
        "recall_from_svm": sum(mention.found_by == "svm" for mention in right) / max(len(wanted), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON lines with title, abstract and entities")
    parser.add_argument("--answers", type=int, default=3000, help="key presses by the annotator")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    results = measure(EntityCorpus.of(read_lines(options.file)), options.answers)
    if options.json:
        print(json.dumps(results))
        return
    for name, scores in results.items():
        print(f"{name}:", ", ".join(f"{key.replace('_', ' ')} {value:.3f}" for key, value in scores.items()))


if __name__ == "__main__":
    main()
