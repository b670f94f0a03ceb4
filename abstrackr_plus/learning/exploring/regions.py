"""Cut a map into regions, and name each by the terms that set it apart."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans

from abstrackr_plus.learning.exploring.wording import heaviest
from abstrackr_plus.learning.features import Features

MOST_REGIONS, NAME_TERMS = 24, 3


@dataclass(frozen=True, eq=False)
class Regions:
    of_points: np.ndarray  # Each point's region.
    terms: list[list[str]]


def find_regions(features: Features, points: np.ndarray) -> Regions:
    """k-means on the plane, so that a region is what the eye takes for one."""
    rows = np.arange(len(points))
    distinct = len(np.unique(points[:1000].round(3), axis=0))
    count = int(np.clip(np.sqrt(len(rows) / 6), 1, min(MOST_REGIONS, distinct)))
    of_points = KMeans(count, n_init=2, random_state=0).fit_predict(points).astype(np.int16)
    sizes = np.bincount(of_points)
    shares = (1 / sizes[of_points]).astype(np.float32)
    averaging = sparse.csr_array((shares, (of_points, rows)), (count, len(features)))
    # Titles name a subject, where abstracts are full of units and methods.
    means = averaging @ features.stems + averaging @ features.titles
    overall = sizes / len(rows) @ means if count > 1 else np.zeros(means.shape[1])
    terms = [_name(features, means[[region]].toarray()[0], overall) for region in range(count)]
    return Regions(of_points, terms)


def _name(features: Features, mean: np.ndarray, overall: np.ndarray) -> list[str]:
    """By each term's share of the divergence from the whole review: heavy here, and lighter elsewhere."""
    distinctive = mean * np.log((mean + 1e-4) / (overall + 1e-4))
    return [features.corpus.spelling(stem) for stem in heaviest(features.corpus, distinctive, NAME_TERMS)]
