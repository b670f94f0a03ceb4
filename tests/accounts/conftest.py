import pytest
from django.test import Client

from tests.factories import make_user


@pytest.fixture(autouse=True)
def database(db):
    pass


@pytest.fixture
def administrator():
    client = Client()
    client.user = make_user(is_superuser=True)
    client.force_login(client.user)
    return client
