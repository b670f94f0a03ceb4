"""Queries that are turned into SQL once. Building a query takes Django ten times as long as running it."""

from collections.abc import Callable, Sequence
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import count
from typing import Any, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import QuerySet

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

# Values that no query holds by itself, and that show where each argument ends up in the SQL.
STAND_INS: dict[type, Callable[[int], Any]] = {
    int: lambda number: 2_000_000_000 + number,
    str: lambda number: f"\N{OBJECT REPLACEMENT CHARACTER}{number}",
    datetime: lambda number: datetime(9000, 1, 1, tzinfo=UTC) + timedelta(seconds=number),
}


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Make a function that builds a query return its rows instead.

    Its arguments are positional: ids, lists of ids, strings or times. It must only pass them on to filters.
    """

    @lru_cache(maxsize=32)
    def statement(*shape: type | int) -> "_Statement":
        return _Statement(build, shape)

    def rows(*arguments: Arguments.args, **_: Arguments.kwargs) -> list[Row]:
        try:
            return statement(*map(_shape_of, arguments)).run(arguments)
        except EmptyResultSet:
            return []

    return rows


def first(rows: Sequence[Row]) -> Row | None:
    return rows[0] if rows else None


class _Statement:
    def __init__(self, build: Callable[..., QuerySet[Any, Any]], shape: Sequence[type | int]) -> None:
        numbers = count()
        stand_ins = [
            [STAND_INS[int](next(numbers)) for _ in range(part)]
            if isinstance(part, int)
            else STAND_INS[part](next(numbers))
            for part in shape
        ]
        self.queryset = build(*stand_ins)
        self.compiler = self.queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        self.stand_ins = _flattened(stand_ins)
        if not set(self.stand_ins) <= set(self.parameters):
            raise TypeError(f"{build.__name__} does not pass every argument on to its query unchanged.")

    def run(self, arguments: Sequence[Any]) -> list[Any]:
        actual = dict(zip(self.stand_ins, _flattened(arguments), strict=True))
        parameters = [actual.get(parameter, parameter) for parameter in self.parameters]
        # Copies, because each thread has its own connection.
        compiler: Any = copy(self.compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (self.sql, parameters)
        queryset: Any = self.queryset.all()
        queryset.query.get_compiler = lambda using: compiler
        return list(queryset)


def _shape_of(argument: Any) -> type | int:
    if isinstance(argument, list):
        return len(argument)
    return next(kind for kind in STAND_INS if isinstance(argument, kind))


def _flattened(arguments: Sequence[Any]) -> list[Any]:
    values: list[Any] = []
    for argument in arguments:
        if isinstance(argument, list):
            values += map(int, argument)
        elif isinstance(argument, datetime):
            values.append(connection.ops.adapt_datetimefield_value(argument))
        else:
            values.append(argument)
    return values
