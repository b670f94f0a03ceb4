"""Broad topics, and features that let a linear model favour a neighbourhood among them."""

import numpy as np
from scipy import linalg, sparse

from abstrackr_plus.learning import counting

TOPICS = 32
TOPIC_SAMPLE = 6000
LANDMARKS = 256
SHARPNESS = 2.0


def sample_rows(total: int, size: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(total)[:size]


def latent_topics(stems: sparse.csr_array) -> np.ndarray:
    """LSA: each document along the main axes of the TF-IDF, which subspace iteration finds in a sample."""
    sample = stems[sample_rows(stems.shape[0], TOPIC_SAMPLE)]
    shared = np.flatnonzero(counting.document_frequency(sample) > 1)
    if not len(shared):
        return np.zeros((stems.shape[0], 1), np.float32)
    sample = sample[:, shared]
    basis = np.random.default_rng(0).standard_normal((sample.shape[0], 2 * TOPICS), np.float32)
    for _ in range(4):
        basis = linalg.qr(sample @ (sample.T @ basis), mode="economic")[0]
    found = linalg.svd(sample.T @ basis, full_matrices=False)[0][:, :TOPICS]
    axes = np.zeros((stems.shape[1], found.shape[1]), np.float32)
    axes[shared] = found
    return stems @ axes


def neighbourhoods(points: np.ndarray) -> np.ndarray:
    """Nyström features: their dot products approximate exp(2 (cosine - 1)) between the centred points."""
    points = counting.unit_rows(points - points.mean(axis=0))
    landmarks = points[sample_rows(len(points), LANDMARKS)]

    def likeness(some: np.ndarray) -> np.ndarray:
        return np.exp(SHARPNESS * (some @ landmarks.T - 1))

    sizes, axes = linalg.eigh(likeness(landmarks).astype(np.float64))
    whitening = (axes[:, sizes > 1e-3] / np.sqrt(sizes[sizes > 1e-3])).astype(np.float32)
    features = np.empty((len(points), whitening.shape[1]), np.float32)
    for rows in counting.chunks(len(points)):
        features[rows] = likeness(points[rows]) @ whitening
    return features
