import pytest

from tests.explore.samples import citations
from tests.factories import make_review


@pytest.fixture(autouse=True)
def database(db):
    pass


@pytest.fixture
def lead():
    return make_review(citations())
