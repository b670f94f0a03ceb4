import pytest

from tests.extraction.helpers import Workspace, included_trials
from tests.factories import join


@pytest.fixture(autouse=True)
def _database(db):
    """Every test here needs one."""


@pytest.fixture
def lead():
    return Workspace(included_trials())


@pytest.fixture
def colleague(lead):
    return Workspace(join(lead.member))
