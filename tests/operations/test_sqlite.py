from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection, transaction

from tests.factories import make_user

pytestmark = [
    pytest.mark.skipif(connection.vendor != "sqlite", reason="About SQLite"),
    pytest.mark.django_db(transaction=True),
]


def add_a_review_done(user):
    try:
        with transaction.atomic():
            person = type(user).objects.get(pk=user.pk)
            person.experience += 1
            person.save()
    finally:
        connection.close()


def test_transactions_that_read_and_then_write_all_succeed_in_turn():
    user = make_user()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_a_review_done, [user] * 100))
    user.refresh_from_db()
    assert user.experience == 100


def test_a_writer_gives_up_when_its_patience_ends(monkeypatch):
    user = make_user()
    with transaction.atomic(), ThreadPoolExecutor() as pool:
        monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0)
        with pytest.raises(OperationalError, match="locked"):
            pool.submit(add_a_review_done, user).result()
