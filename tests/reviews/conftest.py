import pytest


@pytest.fixture(autouse=True)
def _database(db):
    """Nearly every test here needs one."""
