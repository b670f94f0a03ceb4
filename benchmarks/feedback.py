"""EpistAid's offline protocol on labelled reviews pooled into one corpus.

Each review's protocol is the seed. A faultless reader sorts the first 10, 20 or 30 suggestions of each round.
Recall is cumulative. Average precision is of the round's suggestions, out of as many relevant citations as
it could have held.
"""

import argparse
from pathlib import Path

import numpy as np

from abstrackr_plus.importers.reading import read_labelled
from abstrackr_plus.learning import text
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.exploring.choices import FEEDBACK_METHODS
from abstrackr_plus.learning.exploring.feedback import Feedback, query_weights, suggest
from abstrackr_plus.learning.features import Features, build_features

from .precision import average_precision

JUDGEMENTS = (10, 20, 30)


def pool(folder: Path, label: str) -> tuple[Features, list[tuple[str, np.ndarray]]]:
    """The corpus, in which a citation of several reviews stands once, and each review's seed and answers."""
    rows: dict[tuple[str, ...], int] = {}
    documents: list[Document] = []
    questions = []
    for path in sorted(folder.glob("*.protocol.txt")):
        relevant = set()
        for record in read_labelled(path.with_name(path.name.replace("protocol.txt", "csv.gz")), label):
            key = (record.pmid,) if record.pmid else (*text.words(record.title), record.abstract[:50])
            if rows.setdefault(key, len(documents)) == len(documents):
                documents.append(Document(record.title, record.abstract, record.keywords))
            if record.decisions.get(label) == "relevant":
                relevant.add(rows[key])
        questions.append((path.read_text(encoding="utf-8"), list(relevant)))
    every_row = np.arange(len(documents))
    return build_features(documents), [(seed, np.isin(every_row, found)) for seed, found in questions]


def replay(
    features: Features, seed: str, truth: np.ndarray, method: str, size: int, rounds: int
) -> np.ndarray:
    """Recall and average precision by round. The latter is NaN once nothing is left to find."""
    judged = np.zeros(len(truth), bool)
    figures = []
    for _ in range(rounds):
        feedback = Feedback(seed, np.flatnonzero(judged & truth), np.flatnonzero(judged & ~truth))
        weights = query_weights(features, feedback, method)
        batch = suggest(features, weights, method, np.flatnonzero(~judged), size)
        possible = min(size, int((truth & ~judged).sum()))
        judged[batch] = True
        figures.append(
            [judged[truth].mean(), average_precision(truth[batch], possible) if possible else np.nan]
        )
    return np.array(figures).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.csv.gz and NAME.protocol.txt")
    parser.add_argument("--label-column", default="label")
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    features, questions = pool(options.folder, options.label_column)
    print(f"{len(questions)} reviews, {len(features):,} citations. Each cell is recall / MAP.\n")
    rounds = range(1, options.rounds + 1)
    print(
        f"| Method | Judged a round | Round {' | '.join(map(str, rounds))} |\n|---|---|{'---|' * len(rounds)}"
    )
    for method, name in FEEDBACK_METHODS.items():
        for size in JUDGEMENTS:
            runs = [replay(features, seed, truth, method, size, options.rounds) for seed, truth in questions]
            cells = (f"{recall:.2f} / {precision:.2f}" for recall, precision in np.nanmean(runs, axis=0).T)
            print(f"| {name} | {size} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
