"""A whole site in one zip file: a snapshot of its database, and the uploads that the snapshot names."""

import hashlib
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.models import FileField
from django.utils import timezone

from abstrackr_plus.accounts.models import User
from abstrackr_plus.operations import snapshots
from abstrackr_plus.operations.migrating import backup_path, migrate_safely
from abstrackr_plus.operations.storage import written_whole
from abstrackr_plus.operations.sweeping import sweep_now
from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews.background import kinds_of_work
from abstrackr_plus.reviews.models import Status

DATABASE = "database.sqlite3"
UPLOADS = "uploads/"
DAMAGED = "This file is damaged, or is not a backup of a whole site. Nothing was changed."


def back_up(target: Path) -> list[str]:
    """Returns the names of uploads that were not there to be copied."""
    if not snapshots.applied_migrations(connection):
        raise Refusal(f"There is no site in {settings.DATA_DIR}. Set ABSTRACKR_DATA_DIR as you do for serve.")
    if target.exists():
        raise Refusal(f"{target} exists already. Choose another name, or name a folder.")
    missing = []
    with written_whole(target) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as backup:
        file = draft.with_name(f"{draft.name}.sqlite3")
        snapshots.take_snapshot(file)
        backup.write(file, DATABASE)
        with snapshots.opened(file) as snapshot:
            names = _uploads_in(snapshot)
        for name in names:
            try:
                upload = default_storage.open(name)
            except FileNotFoundError:
                missing.append(name)
                continue
            with upload, backup.open(UPLOADS + name, "w", force_zip64=True) as entry:
                shutil.copyfileobj(upload, entry)
    return missing


def restore(source: Path, *, replace: bool) -> Path | None:
    """Returns where the data that it replaced was saved. No upload is deleted, so that copy stays whole."""
    with _unpacked(source) as (file, backup), snapshots.opened(file) as snapshot:
        if not any(app == "reviews" for app, _ in snapshots.applied_migrations(snapshot)):
            raise Refusal(DAMAGED)
        migrate_safely()
        in_use = User.objects.exists()
        if in_use and not replace:
            raise Refusal("This site has data already. Add --replace to put the backup in its place.")
        executor = MigrationExecutor(snapshot)
        executor.migrate(executor.loader.graph.leaf_nodes())
        _release_claims(snapshot)
        if backup:
            _restore_uploads(backup, _uploads_in(snapshot))
        kept = backup_path("before-restore", ".sqlite3") if in_use else None
        snapshots.put_in_place(snapshot, keep_as=kept)
    transaction.on_commit(sweep_now, robust=True)  # If Redis is away, its return brings a sweep.
    return kept


@contextmanager
def _unpacked(source: Path) -> Iterator[tuple[Path, ZipFile | None]]:
    """A checked copy of the snapshot. The copies made before an upgrade or a restore are bare snapshots."""
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restoring-") as folder, ExitStack() as held:
        file, backup = Path(folder, DATABASE), None
        try:
            if not _is_sqlite(source):
                backup = held.enter_context(ZipFile(source))
                if any(entry.header_offset < 0 for entry in backup.infolist()) or backup.testzip():
                    raise Refusal(DAMAGED)
                backup.extract(DATABASE, folder)
            else:
                _copy_database(source, file)
            with closing(sqlite3.connect(file)) as database:
                if database.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
                    raise Refusal(DAMAGED)
        except sqlite3.OperationalError as error:
            raise Refusal(f"{source} could not be read: {error}") from error
        except (BadZipFile, KeyError, EOFError, RuntimeError, zlib.error, sqlite3.DatabaseError) as error:
            raise Refusal(DAMAGED) from error
        yield file, backup


def _is_sqlite(source: Path) -> bool:
    with source.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def _copy_database(source: Path, target: Path) -> None:
    """Through SQLite, because a site's own database may have its latest decisions in a log beside it."""
    with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as database:
        database.execute("VACUUM INTO ?", [str(target)])


def _uploads_in(snapshot: BaseDatabaseWrapper) -> list[str]:
    names = {
        name
        for model in snapshots.tables_of(snapshot)
        for field in model._meta.concrete_fields
        if isinstance(field, FileField)
        for name in model._base_manager.using(snapshot.alias).values_list(field.name, flat=True)
    }
    return sorted(filter(None, names))


def _release_claims(snapshot: BaseDatabaseWrapper) -> None:
    """Work that was under way at the backup starts again, and a worker still on it finds it taken away."""
    for kind in kinds_of_work():
        running = kind._base_manager.using(snapshot.alias).filter(status=Status.RUNNING)
        running.update(claim=None, claimed_until=timezone.now())


def _restore_uploads(backup: ZipFile, names: list[str]) -> None:
    held = set(backup.namelist())
    for name in names:
        if UPLOADS + name not in held:
            continue
        if default_storage.exists(name):
            if _digest(default_storage.open(name)) == _digest(backup.open(UPLOADS + name)):
                continue
            default_storage.delete(name)
        with backup.open(UPLOADS + name) as entry:
            content = File(entry)
            content.size = backup.getinfo(UPLOADS + name).file_size
            default_storage.save(name, content)


def _digest(file: Any) -> bytes:
    with file:
        return hashlib.file_digest(file, "sha256").digest()
