"""Bringing the database up to this version, safely and once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from abstrackr_plus.operations.snapshots import applied_migrations, take_snapshot
from abstrackr_plus.operations.storage import written_whole

logger = logging.getLogger(__name__)
POSTGRESQL_LOCK = 0xAB57AC


def migrate_safely() -> None:
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _one_at_a_time():
        applied = applied_migrations(connection)
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            # The last step of a first migration, which may have been cut short.
            call_command("createcachetable", verbosity=0)
            return
        if connection.vendor == "sqlite" and applied:
            copy = backup_path("before-upgrade", ".sqlite3")
            with written_whole(copy) as draft:
                take_snapshot(draft)
            logger.info("Before upgrading, the database was copied to %s", copy)
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def backup_path(occasion: str, suffix: str, folder: Path | None = None) -> Path:
    folder = folder or settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    stem = f"{timezone.now():%Y-%m-%d-%H%M%S}-{occasion}"
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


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
