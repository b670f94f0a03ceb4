"""The names of the methods. Light to import, for forms and models."""

FUSIONS = {
    "none": "Relevance alone",
    "borda": "Borda: add the ranks",
    "linear": "Linear: add the scores",
    "multiplicative": "Multiply the scores",
    "weighted_borda": "Weighted Borda",
    "weighted_linear": "Weighted linear",
    "weighted_multiplicative": "Weighted multiplicative",
    "svm": "Ranking SVM: learn from decisions",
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
