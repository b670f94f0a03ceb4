"""A site moves to PostgreSQL, and then two machines serve it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.live import CHECKOUT, Site, wait_until
from tests.operations.screening import Screening, search_file
from tests.services import POSTGRESQL_URL

pytestmark = pytest.mark.skipif(not POSTGRESQL_URL, reason="Needs TEST_DATABASE_URL")


def succeed(site, *arguments):
    done = site.command(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    """The first machine, and a review that was begun on SQLite."""
    folder = tmp_path_factory.mktemp("machines")
    shared = {
        "ABSTRACKR_SECRET_KEY": "the same on every machine",
        "ABSTRACKR_STORAGE": "tests.operations.remote_storage.RemoteStorage",
        "ABSTRACKR_STORAGE_OPTIONS": json.dumps({"folder": str(folder / "bucket")}),
        "PYTHONPATH": str(CHECKOUT),
    }
    with Site(folder / "first", **shared) as first:
        with Site(folder / "old", DATABASE_URL="") as old:
            review = Screening(old.start().person())
            review.decide(5)
            wait_until(lambda: all(row["design"] for row in review.rows()))  # Filled in the background.
            review.exported = review.rows()
            backup = succeed(old, "backup")
        succeed(first, "restore", backup)
        review.lead = first.start().visit(review.lead)
        yield first, review


def another_machine(first, name, **changes):
    folder = first.folder.with_name(name)
    return Site(folder, **first.environment | {"ABSTRACKR_DATA_DIR": str(folder / "data"), **changes})


def test_a_site_moves_from_sqlite_and_two_machines_serve_one_review(moved):
    first, review = moved
    assert review.rows() == review.exported
    [source] = review.lead.get(f"{review.url}imports/")["results"]
    assert review.lead.api.get(f"{review.url}imports/{source['id']}/file/").text == search_file(40)

    with another_machine(first, "second") as second:
        readers = [site.person() for site in (first, second.start(), first, second)]
        for reader in readers:
            review.lead.post(f"{review.url}members/", email=reader.email)
        with ThreadPoolExecutor(len(readers)) as pool:
            list(pool.map(lambda reader: review.decide(6, reader), readers))
        assert len(review.acknowledged) == 29
        review.check()

        # Only the second machine's workers are left for what the first one received.
        first.stop()
        first.start("--only", "web")
        review.lead.import_file(review.id, search_file(20, start=40))
        review.decide()
        review.check(citations=60)
        assert all(any(site.data_dir.glob("cache/**/*.npy")) for site in (first, second))
        searches = [reader.get(f"{review.url}search/", q="aspirin")["results"] for reader in readers[:2]]
        assert [row["id"] for row in searches[0]] == [row["id"] for row in searches[1]] != []


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"ABSTRACKR_SECRET_KEY": ""}, "same ABSTRACKR_SECRET_KEY"),
        ({"ABSTRACKR_STORAGE_OPTIONS": '{"folder": "/nonexistent"}'}, "same ABSTRACKR_UPLOADS_DIR"),
    ],
)
def test_a_machine_that_is_set_up_differently_does_not_start(moved, change, advice):
    with another_machine(moved[0], "stray", **change) as stray:
        assert advice in stray.command("serve", "--only", "workers").stderr
