"""Bringing the database up to this version, safely and once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from abstrackr_plus.refusals import Refusal

logger = logging.getLogger(__name__)
POSTGRESQL_LOCK = 0xAB57AC


def migrate_safely() -> None:
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        refuse_newer(executor)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if connection.vendor == "sqlite" and executor.loader.applied_migrations:
            copy = backup_path("before-upgrade", ".sqlite3")
            copy_sqlite(copy)
            logger.info("Before upgrading, the database was copied to %s", copy)
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def refuse_newer(executor: MigrationExecutor) -> None:
    loader = executor.loader
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if any(app in loader.migrated_apps for app, _ in unknown):
        raise Refusal("This data comes from a newer version of Abstrackr Plus. Upgrade first.")


def backup_path(occasion: str, suffix: str) -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{timezone.now():%Y-%m-%d-%H%M%S}-{occasion}{suffix}"


def copy_sqlite(target: Path) -> None:
    """A consistent copy, which does not hold up anyone who is writing."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(target)])


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / ".migrate.lock"):
            yield
        return
    connection.cursor().execute("SELECT pg_advisory_lock(%s)", [POSTGRESQL_LOCK])
    try:
        yield
    finally:
        connection.close()
