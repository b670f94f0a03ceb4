from .pubmed_server import pubmed_server  # noqa: F401
