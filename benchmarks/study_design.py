"""The study-design classifier on each review left out of training in turn. It sees no publication type."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from abstrackr_plus.explore.design_labels import Example, read_examples
from abstrackr_plus.learning.corpus import read_corpus
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.exploring.design import REVIEW, TRIAL
from abstrackr_plus.learning.exploring.design_training import train

COLUMNS = ["Trial AUC", "Precision", "Recall", "Trial AUC, no MeSH", "Recall, no MeSH"]


def left_out(examples: list[Example], name: str) -> tuple[list[float], np.ndarray, np.ndarray]:
    """The figures under COLUMNS, then each citation's chance of being a review and whether it is one."""
    unseen = [example for example in examples if example.cells.get("review") == name]
    pmids = {example.cells["pmid"] for example in unseen}  # A citation can be in two reviews.
    seen = {e.cells["pmid"]: e for e in examples if e.cells["pmid"] not in pmids}.values()
    classifier = train([e.document for e in seen], np.array([e.kind for e in seen]))
    is_trial = [example.cells["rct"] == "1" for example in unseen]
    corpus = read_corpus(example.document for example in unseen)
    bare = read_corpus(Document(e.document.title, e.document.abstract) for e in unseen)
    figures = []
    for designs in (classifier.classify(corpus, []), classifier.classify(bare, [])):
        precision, recall, *_ = precision_recall_fscore_support(
            is_trial, designs.kinds == TRIAL, average="binary"
        )
        figures += [roc_auc_score(is_trial, designs.scores), precision, recall]
    del figures[4]
    return figures, classifier.chances(corpus)[:, 1], np.array([e.kind == REVIEW for e in unseen])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="tables of designs; one has review, pmid and rct columns")
    examples = [e for path in sorted(parser.parse_args().folder.glob("*.csv*")) for e in read_examples(path)]
    names = sorted({name for e in examples if (name := e.cells.get("review", "")).startswith("Cohen")})
    figures, chances, is_review = zip(*(left_out(examples, name) for name in names), strict=True)
    print(f"| Left out | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    for name, row in zip([*names, "Mean"], [*figures, np.mean(figures, axis=0)], strict=True):
        print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in row)} |")
    truth = np.concatenate(is_review)
    print(
        f"\nReview AUC, pooled ({truth.sum()} reviews): {roc_auc_score(truth, np.concatenate(chances)):.3f}"
    )


if __name__ == "__main__":
    main()
