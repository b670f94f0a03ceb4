"""Reading a review as it stood at one moment, while others go on deciding."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# `transaction.atomic` would take SQLite's one write lock, and on PostgreSQL would see each new commit.
BEGIN = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}


@contextmanager
def snapshot() -> Iterator[None]:
    """Nothing may be written inside it, and it does not nest."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(BEGIN[connection.vendor])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("ROLLBACK")
