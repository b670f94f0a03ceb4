"""The database at one moment, as an SQLite file, whichever database the site runs on."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import DataError, OperationalError, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from abstrackr_plus.operations.storage import written_whole
from abstrackr_plus.refusals import Refusal, Unavailable

BATCH = 200
LOCK_ATTEMPTS = 120


@contextmanager
def opened(file: Path) -> Iterator[BaseDatabaseWrapper]:
    """Makes the file available to querysets, as `.using(snapshot.alias)`."""
    options = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"}
    given = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file), "OPTIONS": options}
    snapshot = DatabaseWrapper(connections.configure_settings({"default": given})["default"], str(file))
    connections[snapshot.alias] = snapshot
    try:
        yield snapshot
    finally:
        snapshot.close()
        del connections[snapshot.alias]


def applied_migrations(database: BaseDatabaseWrapper) -> list[tuple[str, str]]:
    loader = MigrationLoader(database)
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if any(app in loader.migrated_apps for app, _ in unknown):
        raise Refusal("This data comes from a newer version of Abstrackr Plus. Upgrade first.")
    return [key for key in loader.applied_migrations if key in loader.graph.nodes]


def tables_of(database: BaseDatabaseWrapper) -> list[type[Model]]:
    """As that database has them, which may be an earlier version's. The task queue is no part of the data."""
    state = MigrationLoader(None).project_state(applied_migrations(database))
    models = state.apps.get_models(include_auto_created=True)
    return [model for model in models if not model._meta.proxy and model._meta.app_label != "django_q"]


def take_snapshot(file: Path) -> None:
    """Holds up nobody who is writing."""
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
            reader.execute("VACUUM INTO ?", [str(file)])
        return
    outermost = not connection.in_atomic_block
    with opened(file) as snapshot, transaction.atomic():
        if outermost:
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        executor = MigrationExecutor(snapshot)
        graph = executor.loader.graph
        steps = [step for key in applied_migrations(connection) for step in graph.forwards_plan(key)]
        executor.migrate(None, plan=[(graph.nodes[step], False) for step in dict.fromkeys(steps)])
        with transaction.atomic(snapshot.alias):
            _copy_tables(connection, snapshot)


def put_in_place(snapshot: BaseDatabaseWrapper, *, keep_as: Path | None) -> None:
    """Swaps the site's rows for the snapshot's in one transaction, after saving them to `keep_as`.

    Ids go on from the highest ever used, so that neither a cache nor a decision still on its way from a
    browser can be taken for a later row's.
    """
    models = tables_of(connection)
    with transaction.atomic():
        if connection.vendor == "postgresql":
            _lock(models)
        if keep_as:
            with written_whole(keep_as) as draft:
                take_snapshot(draft)
        _copy_tables(snapshot, connection)
        if connection.vendor == "postgresql":
            _advance_sequences(models)


def _lock(models: list[type[Model]]) -> None:
    """Gives way before PostgreSQL would see a deadlock with a running request, and tries again."""
    tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
    for _ in range(LOCK_ATTEMPTS):
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET LOCAL lock_timeout = '500ms'")
                cursor.execute(f"LOCK TABLE {tables}")
                return
        except OperationalError:
            continue
    raise Unavailable("The site is too busy to be replaced. Stop it, and try again.")


def _copy_tables(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    models = tables_of(source)
    for statement in target.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
        target.cursor().execute(statement)
    for model in models:
        fields = model._meta.concrete_fields
        rows = model._base_manager.using(source.alias).order_by().values_list(*(f.attname for f in fields))
        prepared = (
            [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
            for row in rows.iterator(chunk_size=BATCH)
        )
        try:
            _insert(target, model, prepared)
        except DataError as error:
            raise Refusal(f"Nothing was changed, because this database refuses a value: {error}") from error


def _insert(target: BaseDatabaseWrapper, model: type[Model], rows: Iterator[list[Any]]) -> None:
    quote = target.ops.quote_name
    columns = [quote(str(field.column)) for field in model._meta.concrete_fields]
    table = f"{quote(model._meta.db_table)} ({', '.join(columns)})"
    with target.cursor() as cursor, target.wrap_database_errors:
        if target.vendor == "sqlite":
            # Given all rows at once, Django would keep them all in memory.
            while batch := list(islice(rows, BATCH)):
                cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", batch)
            return
        with cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def _advance_sequences(models: list[type[Model]]) -> None:
    with connection.cursor() as cursor:
        for model in models:
            if serial := model._meta.auto_field:
                table, column = model._meta.db_table, str(serial.column)
                highest = f"(SELECT max({column}) FROM {connection.ops.quote_name(table)})"
                cursor.execute(
                    f"SELECT setval(name, greatest({highest}, pg_sequence_last_value(name)))"
                    " FROM pg_get_serial_sequence(%s, %s) AS name",
                    [table, column],
                )
