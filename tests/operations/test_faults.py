"""Real processes are killed, starved and robbed. Every acknowledged decision survives, and work resumes."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest

from tests.live import CHECKOUT, Site, wait_until
from tests.operations.screening import Screening, search_file
from tests.services import POSTGRESQL_URL

TRIPWIRE = {
    "DJANGO_SETTINGS_MODULE": "tests.operations.tripwire",
    "PYTHONPATH": str(CHECKOUT),
}
LET_CLAIMS_RUN_OUT = """
    from django.utils import timezone
    from abstrackr_plus.reviews.models import Import, Reranking
    {kind}.objects.filter(pk={pk}, status="running").update(claimed_until=timezone.now())
"""
# SQLite could otherwise go on writing into the log's used space.
EMPTY_THE_LOG = """
    from django.db import connection
    result = connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
"""


@contextmanager
def small_disk(folder):
    """Only root can mount one. For anyone else it stays a plain folder."""
    folder.mkdir()
    with suppress(FileNotFoundError):
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", folder], capture_output=True)
    try:
        yield
    finally:
        if folder.is_mount():
            subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with small_disk(folder / "data"), Site(folder, **TRIPWIRE) as site:
        yield site.start()


@pytest.fixture
def review(site):
    review = Screening(site.person())
    review.decide(3)
    wait_until(review.is_ranked)
    yield review
    for name in ("wire", "tripped"):
        (site.folder / name).unlink(missing_ok=True)
    print(site.log[-5000:])


def set_wire(site, sql, *, strike="kill", committed=False):
    """The first process to run such a statement is killed or held, at once or just after its commit."""
    (site.folder / "draft").write_text(json.dumps({"sql": sql, "strike": strike, "committed": committed}))
    (site.folder / "draft").rename(site.folder / "wire")
    return (site.folder / "tripped").exists


def pass_half_a_minute(site, kind, pk):
    site.run(LET_CLAIMS_RUN_OUT.format(kind=kind, pk=pk))


def finish_import(site, review, url):
    pass_half_a_minute(site, "Import", url.split("/")[-2])
    wait_until(lambda: review.lead.get(url)["status"] in ("done", "failed"))
    assert review.lead.get(url)["status"] == "done"


@pytest.mark.parametrize("committed", [False, True], ids=["before its commit", "after its commit"])
def test_the_web_server_is_killed_during_a_decision(site, review, committed):
    source_id, answer = review.next_answer()
    set_wire(site, "INSERT INTO reviews_decision", committed=committed)
    with pytest.raises(httpx.TransportError):
        review.send(source_id, answer)

    assert review.lead.get(f"{review.url}decisions/")["count"] == 3 + committed
    review.send(source_id, answer)
    review.decide()
    review.check()


def test_the_web_server_is_killed_during_an_upload(site, review):
    set_wire(site, "INSERT INTO reviews_import")
    with pytest.raises(httpx.TransportError):
        review.lead.start_import(review.id, search_file(20, start=40))

    assert review.lead.get(f"{review.url}imports/")["count"] == 1
    review.lead.import_file(review.id, search_file(20, start=40))
    review.check(citations=60)


@pytest.mark.parametrize(
    ("sql", "committed"),
    [("INSERT INTO reviews_citation", True), ("INSERT INTO reviews_standing", False)],
    ids=["with rows written", "while admitting them"],
)
def test_a_worker_is_killed_during_an_import(site, review, sql, committed):
    tripped = set_wire(site, sql, committed=committed)
    url = review.lead.start_import(review.id, search_file(200, start=40))
    wait_until(tripped)

    review.decide()
    assert review.lead.get(review.url)["citations"] == 40
    review.check()
    finish_import(site, review, url)
    review.check(citations=240)


def test_a_worker_is_killed_during_a_rerank(site, review):
    tripped = set_wire(site, "INSERT INTO reviews_ranking")
    review.decide()
    wait_until(tripped)

    review.decide(2)
    assert review.lead.get(review.url)["ranking"]["decisions"] == 3
    pass_half_a_minute(site, "Reranking", review.id)
    review.check()


def test_idle_workers_are_killed(site, review):
    clusters = psutil.Process(site.process.pid).children()
    for worker in [worker for cluster in clusters for worker in cluster.children()]:
        with suppress(psutil.NoSuchProcess):
            worker.kill()
    review.decide(2)
    review.check()
    review.lead.import_file(review.id, search_file(20, start=40))


def test_serve_is_killed_during_an_import_leaves_no_process_and_resumes(site, review):
    tripped = set_wire(site, "INSERT INTO reviews_citation", strike="hold", committed=True)
    url = review.lead.start_import(review.id, search_file(200, start=40))
    wait_until(tripped)
    review.decide()
    wait_until(review.is_ranked)

    site.stop(signal.SIGKILL)
    site.start()
    finish_import(site, review, url)
    review.check(citations=240)


@pytest.mark.skipif(not POSTGRESQL_URL, reason="Redis is used when TEST_DATABASE_URL is set")
def test_redis_is_restarted(site, review):
    site.redis.kill()
    review.decide(2)
    url = review.lead.start_import(review.id, search_file(20, start=40))
    assert review.lead.api.get("/health/").json()["queue"] is False

    site.redis.start()
    wait_until(lambda: review.lead.get(url)["status"] == "done")
    review.check(citations=60)


@pytest.mark.skipif(not POSTGRESQL_URL, reason="Needs TEST_DATABASE_URL")
def test_postgresql_drops_every_connection(site, review):
    site.run("""
        from django.db import connection
        connection.cursor().execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    """)
    review.decide(2)
    review.check()


def overwrite(file):
    with file.open("r+b") as opened:
        opened.seek(file.stat().st_size // 2)
        opened.write(b"\xff" * 64)


@pytest.mark.parametrize("damage", [Path.unlink, overwrite, lambda file: os.truncate(file, 0), None])
def test_the_feature_cache_is_deleted_or_corrupted(site, review, damage):
    cache = site.data_dir / "cache"
    files = [file for file in cache.rglob("*") if file.is_file()]
    assert files
    if damage:
        for file in files:
            damage(file)
    else:
        shutil.rmtree(cache)

    review.decide(3)
    review.check()
    assert list(review.acknowledged.values()) == ["included"] * 6
    assert len(review.lead.get(f"{review.url}search/", q="aspirin", fusion="none")["results"]) == 8


@contextmanager
def full_disk(site):
    if not site.data_dir.is_mount():
        pytest.skip("A small disk could not be mounted")
    if not POSTGRESQL_URL:
        wait_until(lambda: site.run(EMPTY_THE_LOG))
    ballast = site.data_dir / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while file.write(bytes(2**20)):
            pass
    try:
        yield
    finally:
        ballast.unlink()


def test_on_a_full_disk_what_cannot_be_kept_is_refused(site, review):
    source_id, answer = review.next_answer()
    uploads = set(site.data_dir.glob("uploads/*/*"))
    with full_disk(site):
        upload = review.lead.api.post(f"{review.url}imports/", files={"file": ("a.csv", search_file(99, 40))})
        assert (upload.status_code, "disk is full" in upload.text) == (507, True)
        assert set(site.data_dir.glob("uploads/*/*")) == uploads
        assert review.lead.api.get("/health/").json()["disk"] is False
        decision = review.lead.api.post(f"{review.url}decisions/", json=answer)
        assert decision.status_code == (201 if POSTGRESQL_URL else 507)
        assert len(review.rows()) == 40

    review.send(source_id, answer)
    review.check()


@pytest.mark.skipif(bool(POSTGRESQL_URL), reason="PostgreSQL is on another disk")
def test_the_disk_fills_up_during_an_import(site, review):
    tripped = set_wire(site, "INSERT INTO reviews_citation", strike="hold", committed=True)
    url = review.lead.start_import(review.id, search_file(200, start=40))
    wait_until(tripped)
    with full_disk(site):
        seen = len(site.log)
        (site.folder / "tripped").unlink()
        wait_until(lambda: "run_import" in site.log[seen:] and "disk is full" in site.log[seen:])
        review.check()

    finish_import(site, review, url)
    review.check(citations=240)
