"""What the SVM reads of the text beyond single stems. The first ranking does not wait for it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from abstrackr_plus.learning import counting
from abstrackr_plus.learning.exploring.design import shipped_classifier
from abstrackr_plus.learning.features import Features
from abstrackr_plus.learning.topics import latent_topics, neighbourhoods

FRAGMENT = 4


@dataclass(frozen=True, eq=False)
class Phrasing:
    pairs: sparse.csr_array  # TF-IDF of adjacent stems.
    pair_stems: np.ndarray  # The two stems of each column of `pairs`.
    # The product of these two is the TF-IDF of each document's four-letter fragments, which is never formed.
    spelled: sparse.csr_array  # Documents by stems.
    fragments: sparse.csr_array  # Stems by fragments.
    topics: np.ndarray
    designs: np.ndarray  # The chances of being a trial and a systematic review, less their means.


def build_phrasing(features: Features) -> Phrasing:
    pairs, pair_stems = counting.weigh_pairs(features.corpus)
    fragments = _count_fragments(features.corpus.stems)
    holders = np.minimum(np.diff(features.counts.indptr) @ fragments, len(features))
    idf = counting.inverse_frequency(holders, len(features))
    sizes = np.sqrt((fragments * fragments) @ idf**2)
    stems = features.stems
    spelled = sparse.csr_array((stems.data.copy(), stems.indices, stems.indptr), stems.shape)
    designs = shipped_classifier().chances(features.corpus).astype(np.float32)
    return Phrasing(
        pairs=pairs,
        pair_stems=pair_stems,
        spelled=counting.rescale(spelled, sizes / features.idf),
        fragments=counting.weigh(fragments, idf),
        topics=neighbourhoods(latent_topics(stems)),
        designs=designs - designs.mean(axis=0),
    )


def _count_fragments(stems: list[str]) -> sparse.csr_array:
    numbers: dict[str, int] = {}
    rows, columns = [], []
    for row, stem in enumerate(stems):
        padded = f" {stem} "
        for start in range(max(1, len(padded) - FRAGMENT + 1)):
            rows.append(row)
            columns.append(numbers.setdefault(padded[start : start + FRAGMENT], len(numbers)))
    return counting.tally(np.array(rows), np.array(columns), (len(stems), len(numbers)))
