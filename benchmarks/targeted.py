"""Readings and recall of each screening policy, with recorded or simulated votes as the readers.

This is `simulate --votes` over several seeds. Without --votes, two readers are simulated: each citation has
its own chance of being misjudged, drawn from a beta distribution, so that their mistakes are correlated.
"""

import argparse
from pathlib import Path

import numpy as np

from abstrackr_plus.importers.votes import read_votes
from abstrackr_plus.learning.embeddings import Embedder
from abstrackr_plus.learning.ranker import Learner, Model
from abstrackr_plus.learning.team_replay import RecordedVotes, replay_team
from abstrackr_plus.reviews.labelled import read_review

POLICIES = ("single", "targeted", "dual")


def simulated_votes(labels: np.ndarray, misses: float, false_alarms: float, seed: int) -> RecordedVotes:
    random = np.random.default_rng(seed)
    missing = random.beta(1, 1 / misses - 1, len(labels))
    alarming = random.beta(0.4, 0.4 / false_alarms - 0.4, len(labels))
    wrong = random.random((len(labels), 2)) < np.where(labels, missing, alarming)[:, None]
    return {
        row: {reader: "relevant" if said else "irrelevant" for reader, said in zip("ab", pair, strict=True)}
        for row, pair in enumerate(wrong ^ labels[:, None])
    }


def measure(
    learner: Learner, labels: np.ndarray, votes: RecordedVotes, policy: str, seed: int
) -> list[float]:
    """Return the readings per citation, and the recall."""
    # When everything is read, only the targeted policy depends on the model, so the others need no fit.
    unranked = Model("random", np.zeros(len(labels)), np.zeros(0))
    rank = learner.fit if policy == "targeted" else lambda rows, known: unranked
    run = replay_team(rank, labels, votes, policy=policy, seed=seed)
    return [run.readings / len(labels), labels[run.included].sum() / labels.sum()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "review", type=Path, help="NAME.csv.gz with a column `label`, beside NAME.protocol.txt"
    )
    parser.add_argument("--votes", type=Path, help="a table of id,reviewer,vote")
    parser.add_argument("--misses", type=float, default=0.25, help="of the simulated readers")
    parser.add_argument("--false-alarms", type=float, default=0.07)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--model", default="Xenova/all-MiniLM-L6-v2", help="the embedding model, or off")
    options = parser.parse_args()
    protocol = options.review.with_name(f"{options.review.name.split('.')[0]}.protocol.txt")
    review = read_review(options.review, "label", protocol.read_text(encoding="utf-8"))
    learner = review.learner(None if options.model == "off" else Embedder(options.model))
    recorded = options.votes and read_votes(options.votes, review.ids)
    runs = []
    for seed in range(options.seeds):
        votes = recorded or simulated_votes(review.labels, options.misses, options.false_alarms, seed)
        runs.append([measure(learner, review.labels, votes, policy, seed) for policy in POLICIES])
    readings, recalls = np.array(runs).T
    print(
        "| Policy | Readings a citation (most) | Recall | Share of dual's recall (least) |\n|---|---|---|---|"
    )
    for policy, read, recall in zip(POLICIES, readings, recalls, strict=True):
        share = recall / recalls[-1]
        print(
            f"| {policy} | {read.mean():.3f} ({read.max():.3f}) | {recall.mean():.3f} "
            f"| {share.mean():.1%} ({share.min():.1%}) |"
        )


if __name__ == "__main__":
    main()
