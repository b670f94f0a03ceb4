"""Citations as points on a plane. Every method starts from the dense LSA topics of the review's features."""

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import TSNE, smacof
from sklearn.metrics import pairwise_distances
from sklearn.utils.extmath import randomized_svd

from abstrackr_plus.learning import counting

SAMPLES = {"mds": 1000, "tsne": 3000}  # These cost too much to lay out more citations directly.
TOPICS, TOPIC_SAMPLE = 50, 20_000
NEIGHBOURS = 6
FEWEST = 4  # With fewer distinct citations than this there is no structure to show.


def find_topics(stems: sparse.csr_array) -> np.ndarray:
    """LSA: each citation along the main axes of the TF-IDF, which are learned from a sample."""
    sample = stems[np.sort(_sample(stems.shape[0], TOPIC_SAMPLE))]
    frequency = counting.document_frequency(sample)
    # A word of one citation links it to none, and one of most says nothing of the subject.
    shared = np.flatnonzero((frequency > 1) & (frequency <= max(sample.shape[0] / 2, 2)))
    count = min(TOPICS, sample.shape[0], len(shared))
    axes = np.zeros((stems.shape[1], max(count, 1)), np.float32)
    if count:
        axes[shared] = randomized_svd(sample[:, shared], count, n_iter=3, random_state=0)[2].T
    return counting.unit_rows(stems @ axes)


def project(method: str, topics: np.ndarray, classes: np.ndarray | None = None) -> tuple[np.ndarray, int]:
    """Points in the unit square, and how many of them were laid out directly. LDA needs `classes`."""
    topics = np.asarray(topics, np.float32)
    if min(topics.shape) < FEWEST or np.ptp(topics, axis=0).max() < 1e-4:
        return _unit_square(_ring(len(topics))), len(topics)
    if method in SAMPLES:
        sample = _sample(len(topics), SAMPLES[method])
        laid_out = _lay_out(method, topics[sample])
        points = _place(topics, topics[sample], laid_out)
        points[sample] = laid_out
        return _unit_square(points), len(sample)
    if method == "lsa":
        # The first axis of uncentred text only says how typical a citation is.
        points = topics[:, 1:3]
    elif method == "lda" and classes is not None:
        points = _discriminants(topics, classes)
    else:
        points = _principal(topics)
    return _unit_square(points), len(topics)


def _sample(total: int, size: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(total)[:size]


def _principal(topics: np.ndarray) -> np.ndarray:
    return PCA(2, svd_solver="covariance_eigh").fit_transform(topics)


def _discriminants(topics: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Equal priors let a few relevant citations have an axis. Two classes give one, and PCA the other."""
    count = len(np.unique(classes))
    model = LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.2, priors=np.full(count, 1 / count))
    axes = model.fit(topics.astype(np.float64), classes).transform(topics)
    points = np.column_stack([axes, _principal(topics)])[:, :2]
    return points / np.maximum(points.std(axis=0), 1e-9)


def _lay_out(method: str, topics: np.ndarray) -> np.ndarray:
    if method == "mds":
        return smacof(pairwise_distances(topics), init=_principal(topics), n_init=1, max_iter=150)[0]
    perplexity = min(30, (len(topics) - 1) / 3)
    return TSNE(2, perplexity=perplexity, max_iter=500, angle=0.7, random_state=0).fit_transform(topics)


def _place(topics: np.ndarray, anchors: np.ndarray, anchor_points: np.ndarray) -> np.ndarray:
    """Put each citation among its most similar anchors, but never in the gap between two clusters."""
    reach = np.ptp(anchor_points, axis=0).max() / 15
    count = min(NEIGHBOURS, len(anchors))
    points = np.empty((len(topics), 2))
    for rows in counting.chunks(len(topics)):
        similarity = topics[rows] @ anchors.T
        nearest = np.argpartition(similarity, -count, axis=1)[:, -count:]
        closeness = np.take_along_axis(similarity, nearest, axis=1)
        around = anchor_points[nearest]
        best = around[np.arange(len(rows)), closeness.argmax(axis=1)]
        weights = np.exp(10 * closeness) * (np.linalg.norm(around - best[:, None], axis=2) <= reach)
        points[rows] = np.einsum("nk,nkd->nd", weights, around) / weights.sum(axis=1, keepdims=True)
    # So that none hides another.
    return points + np.random.default_rng(0).normal(0, reach / 25, points.shape)


def _ring(count: int) -> np.ndarray:
    angles = np.arange(count) * 2 * np.pi / max(count, 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _unit_square(points: np.ndarray) -> np.ndarray:
    """Centred, with both axes scaled alike so that distances keep their meaning."""
    if not len(points):
        return points.astype(np.float32)
    low, high = points.min(axis=0), points.max(axis=0)
    return (0.5 + (points - (low + high) / 2) / max((high - low).max(), 1e-9)).astype(np.float32)
