"""The orders that a lead can choose from. Light to import, for forms and models."""

STRATEGIES = {
    "relevant": "Most likely relevant",
    "uncertain": "Most uncertain",
    "terms": "Labelled terms",
    "rocchio": "Rocchio",
    "bm25": "BM25",
    "random": "Random",
}
DEFAULT_STRATEGY = "relevant"
