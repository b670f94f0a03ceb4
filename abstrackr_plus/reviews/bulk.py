"""Writing many rows quickly.

Django's bulk_create and bulk_update spend most of their time on building SQL, inside the transaction.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")
BATCH = 900


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(list(items))
    while batch := list(islice(remaining, size)):
        yield batch


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows that hold text, numbers or JSON for the named fields. The others get their defaults."""
    named = _fields(model, names)
    rest = [field for field in model._meta.concrete_fields if field not in named and not field.primary_key]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in rest]
    columns = [_column(field) for field in named + rest]
    places = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({places})",
            [row + defaults for row in _encoded(named, rows)],
        )


def update_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row holds the named fields' values, and last the id."""
    named = _fields(model, names)
    assignments = ", ".join(f"{_column(field)} = %s" for field in named)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", _encoded(named, rows)
        )


def _fields(model: type[models.Model], names: Sequence[str]) -> list[Any]:
    return [model._meta.get_field(name) for name in names]


def _column(field: Any) -> str:
    return connection.ops.quote_name(field.column)


def _encoded(fields: list[Any], rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    positions = [at for at, field in enumerate(fields) if isinstance(field, models.JSONField)]
    encoded = [list(row) for row in rows]
    for row in encoded:
        for at in positions:
            row[at] = json.dumps(row[at])
    return encoded
