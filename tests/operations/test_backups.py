import io
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from abstrackr_plus.accounts.models import User
from abstrackr_plus.operations import snapshots
from abstrackr_plus.operations.migrating import migrate_safely
from abstrackr_plus.reviews.models import Decision, Import
from tests.factories import citation_ids, make_review, say

pytestmark = pytest.mark.django_db(transaction=True)


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output)
    return output.getvalue().strip()


def everything():
    tables = snapshots.tables_of(connection)
    return {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in tables}


@pytest.fixture
def lead():
    awkward = {"title": 'Tab\t"quote" \\N 100% 😀\nline', "authors": ["Ångström, Å."], "year": None}
    lead = make_review([awkward, "Second", "Third"])
    say(lead, citation_ids(lead)[0], "relevant", seconds=1.25)
    Import.objects.get().file.save("search.csv", ContentFile(b"id,title"))
    return lead


def test_a_restore_brings_back_every_row_and_upload_and_can_be_undone(lead):
    before, backup = everything(), Path(run("backup"))
    assert backup.stat().st_mode & 0o077 == 0
    later = say(lead, citation_ids(lead)[1], "irrelevant")
    upload = Import.objects.get().file
    Path(upload.path).write_bytes(b"id,tXtle")
    after = everything()

    with pytest.raises(CommandError, match="--replace"):
        run("restore", backup)
    replaced = run("restore", backup, "--replace").split()[-1].rstrip(".")

    assert everything() == before
    assert Path(upload.path).read_bytes() == b"id,title"
    assert say(lead, citation_ids(lead)[2], "relevant").pk > later.pk
    run("restore", replaced, "--replace")
    assert everything() == after


def test_a_damaged_or_foreign_file_is_refused_and_changes_nothing(lead, tmp_path):
    good = Path(run("backup", tmp_path)).read_bytes()
    say(lead, citation_ids(lead)[1], "irrelevant")
    with ZipFile(other := io.BytesIO(), "w") as archive:
        archive.writestr("review.json", "{}")
    flipped = good.replace(b"uploads/", b"UPLOADS/", 1)
    file = tmp_path / "bad.zip"
    for content in (b"", b"id,title" * 99, good[:-99], good[:999] + good[1999:], flipped, other.getvalue()):
        file.write_bytes(content)
        with pytest.raises(CommandError, match="damaged, or is not a backup"):
            run("restore", file, "--replace")
    assert Decision.objects.count() == 2


def test_a_backup_overwrites_nothing_and_names_a_missing_upload(lead, tmp_path):
    upload = Import.objects.get().file
    Path(upload.path).unlink()
    assert f"{upload.name} is missing" in run("backup", tmp_path / "site.zip")
    with pytest.raises(CommandError, match="exists already"):
        run("backup", tmp_path / "site.zip")


def test_data_of_a_newer_version_is_refused(lead, tmp_path):
    snapshots.take_snapshot(file := tmp_path / "newer.sqlite3")
    with snapshots.opened(file) as snapshot:
        MigrationRecorder(snapshot).record_applied("reviews", "9999_later")
    with pytest.raises(CommandError, match="newer version"):
        run("restore", file, "--replace")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL rolls a failed migration back")
def test_sqlite_is_copied_before_an_upgrade_and_the_copy_can_be_restored(lead, settings):
    migrate_safely()
    assert not (settings.DATA_DIR / "backups").exists()
    call_command("migrate", "sessions", "zero", verbosity=0)

    migrate_safely()

    [copy] = (settings.DATA_DIR / "backups").iterdir()
    with closing(sqlite3.connect(copy)) as old:
        assert old.execute("SELECT count(*) FROM reviews_decision").fetchone() == (1,)
        assert not old.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_session'").fetchall()
    User.objects.create_user("later@example.org")
    run("restore", copy, "--replace")
    assert list(User.objects.all()) == [lead.user]
