from tests.importers.pubmed_server import pubmed_server  # noqa: F401
