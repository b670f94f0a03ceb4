"""The names of the methods. Light to import, for forms and models."""

FUSIONS = {
    "none": "Relevance alone",
    "borda": "Borda: add the two ranks",
    "linear": "Linear: add the two scores",
    "multiplicative": "Multiplicative: multiply the two scores",
    "weighted_borda": "Weighted Borda",
    "weighted_linear": "Weighted linear",
    "weighted_multiplicative": "Weighted multiplicative",
    "svm": "Ranking SVM: learn the balance from decisions",
    "quality": "Study design alone",
}
PREFER_TRIALS = "multiplicative"  # It has no weight to tune, and does well with short and long queries.

FEEDBACK_METHODS = {"rocchio": "Rocchio", "bm25": "BM25"}
BATCH = 30

PROJECTIONS = {
    "pca": "PCA",
    "lsa": "LSA",
    "lda": "Linear discriminant analysis",
    "mds": "MDS",
    "tsne": "t-SNE",
}
