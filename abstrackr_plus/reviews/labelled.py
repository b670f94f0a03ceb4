"""A fully labelled review in files, as `simulate` and the benchmarks read it."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from abstrackr_plus.importers.reading import read_labelled
from abstrackr_plus.importers.text import Source
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.embeddings import Embedder, Progress, embed_cached
from abstrackr_plus.learning.features import Features, build_features
from abstrackr_plus.learning.meanings import build_meanings
from abstrackr_plus.learning.ranker import Learner, Settings
from abstrackr_plus.refusals import Refusal


@dataclass(frozen=True)
class LabelledReview:
    ids: list[str]
    documents: list[Document]
    labels: np.ndarray
    protocol: str = ""

    @cached_property
    def features(self) -> Features:
        return build_features(self.documents)

    def rows_of(self, ids: list[str]) -> list[int]:
        if unknown := set(ids).difference(self.ids):
            raise Refusal(f"No row has the id {min(unknown)!r}.")
        return [self.ids.index(source_id) for source_id in dict.fromkeys(ids)]

    def learner(
        self,
        embedder: Embedder | None,
        *,
        terms: Mapping[str, int] | None = None,
        seed: int = 0,
        settings: Settings | None = None,
        progress: Progress = lambda share: None,
    ) -> Learner:
        """The learner that the server would make of this review."""
        meanings = protocol_vector = None
        if embedder:
            passages = [self.protocol, *(document.passage for document in self.documents)]
            vectors = embed_cached(embedder, passages, _cache_folder(), progress)
            protocol_vector, meanings = vectors[0], build_meanings(vectors[1:])
        return Learner(
            self.features,
            meanings,
            protocol=self.protocol,
            protocol_vector=protocol_vector,
            terms=terms,
            seed=seed,
            settings=settings,
        )


def read_review(source: Source, label_column: str, protocol: str = "") -> LabelledReview:
    records = read_labelled(source, label_column)
    ids = [record.source_id for record in records]
    source_id, uses = Counter(ids).most_common(1)[0]
    if uses > 1:
        raise Refusal(f"{uses} rows have the id {source_id!r}. Give each row its own.")
    labels = [next(iter(record.decisions.values()), "") for record in records]
    for record, label in zip(records, labels, strict=True):
        if label not in ("relevant", "irrelevant"):
            raise Refusal(f"Line {record.line}: {label_column!r} must be 1 or 0 on every row.")
    if len(set(labels)) < 2:
        raise Refusal(f"Every row is {labels[0]}, so no order is better than another.")
    return LabelledReview(
        ids, [Document.of(record) for record in records], np.array(labels) == "relevant", protocol
    )


def _cache_folder() -> Path:
    """The user's own, because these commands run without a site."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "abstrackr-plus")
    return Path(os.environ.get("ABSTRACKR_CACHE_DIR") or usual).expanduser()
