"""How many of the first terms suggested for each type are gold mentions of it."""

import argparse
import json
from pathlib import Path

from benchmarks.entity_corpus import EntityCorpus, read_lines

SUGGESTIONS = 200


def first_suggestions(corpus: EntityCorpus, wanted: int = SUGGESTIONS) -> dict[str, list[str]]:
    dictionary = corpus.seeded_dictionary()
    seeded = set().union(*dictionary.entries.values())
    suggested: list[list[str]] = [[] for _ in corpus.types]
    for candidate in corpus.annotate(dictionary):
        if candidate.concept is not None:
            suggested[candidate.concept].append(corpus.text(candidate.span))
        if all(len(suggested[concept]) >= wanted for concept in seeded):
            break
    return {name: terms[:wanted] for name, terms in zip(corpus.types, suggested, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON lines with title, abstract and entities")
    parser.add_argument("--json", action="store_true", help="print the suggestions themselves")
    options = parser.parse_args()
    corpus = EntityCorpus.of(read_lines(options.file))
    suggestions = first_suggestions(corpus)
    if options.json:
        print(json.dumps(suggestions))
        return
    for concept, (name, terms) in enumerate(suggestions.items()):
        gold = corpus.mentions(concept)
        valid = [term for term in terms if term.lower() in gold]
        phrases = sum(" " in term for term in valid)
        print(f"{name}: {len(valid)} of {len(terms)} are gold mentions, {phrases} of them of several words")


if __name__ == "__main__":
    main()
