"""Each review's words, in an SQLite FTS5 file in the cache.

Being apart from the site's database, it finds the same on SQLite and on PostgreSQL, and building it never
delays an import or a decision. A worker builds it ahead of need, and a search finishes what is left.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from hashlib import blake2b
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from django.conf import settings
from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone
from filelock import FileLock, Timeout

from abstrackr_plus.refusals import Refusal, Unavailable

from .. import background
from ..models import Citation, Import, Review
from ..models.search import SearchIndexing
from .syntax import to_fts

BATCH = 2_000
RECENTLY = timedelta(hours=1)
PATIENCE_SECONDS = 8.0
LONGEST_SEARCH_SECONDS = 20.0
STEPS_BETWEEN_CHECKS = 1_000

# FTS5 cannot forget a text that it does not store, so a changed citation gets a new entry instead.
_SCHEMA = """
PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    title, abstract, journal, ids, authors, keywords,
    content='', columnsize=0, tokenize='unicode61 remove_diacritics 2');
CREATE TABLE IF NOT EXISTS entries (entry INTEGER PRIMARY KEY AUTOINCREMENT, citation INTEGER UNIQUE, digest);
CREATE TABLE IF NOT EXISTS passes (corpus_key TEXT PRIMARY KEY, reached INTEGER, whole INTEGER);
"""
_ADD = """
INSERT INTO words (rowid, title, abstract, journal, ids, authors, keywords) VALUES (?, ?, ?, ?, ?,
    (SELECT group_concat(value, ' ') FROM json_each(?)), (SELECT group_concat(value, ' ') FROM json_each(?)))
"""


def index_path(review_id: int) -> Path:
    return settings.CACHE_DIR / "reviews" / str(review_id) / "words.sqlite3"


def matching_ids(review: Review, query: str) -> list[int]:
    """Citations that have since left the review may be among them."""
    if not (expression := to_fts(query)):
        return []
    deadline = monotonic() + PATIENCE_SECONDS
    with _opened(review.pk) as index:
        while not (_is_current(index, review) or _advance(index, review.pk)):
            if monotonic() > deadline:
                _request(review)
                raise Unavailable(
                    "This review’s citations are being prepared for searching. Try again shortly."
                )
        return _look_up(index, expression)


def _look_up(index: sqlite3.Connection, expression: str) -> list[int]:
    deadline = monotonic() + LONGEST_SEARCH_SECONDS
    index.set_progress_handler(lambda: monotonic() > deadline, STEPS_BETWEEN_CHECKS)
    found = "SELECT citation FROM words CROSS JOIN entries ON entry = words.rowid WHERE words MATCH ?"
    try:
        return [citation for (citation,) in index.execute(found, [expression])]
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname not in ("SQLITE_INTERRUPT", "SQLITE_ERROR"):
            raise
        raise Refusal(
            "This search is too broad or too long. Use fewer words, and longer ones before a *."
        ) from error


def prepare_search(review: Review) -> None:
    with _opened(review.pk) as index:
        if not _is_current(index, review):
            _request(review)


def prepare_new_searches(**_: object) -> None:
    imported = Import.objects.filter(admitted_at__gt=timezone.now() - RECENTLY)
    for review in Review.objects.filter(pk__in=imported.values("review"), deleted_at=None):
        prepare_search(review)


def run_indexing(work: SearchIndexing) -> None:
    with _opened(work.pk) as index:
        while not _advance(index, work.pk):
            pass


def _request(review: Review) -> None:
    work, new = SearchIndexing.objects.get_or_create(review=review)
    if new:
        background.start(work)
    elif not work.under_way:
        background.request(SearchIndexing, work.pk)


@contextmanager
def _opened(review_id: int) -> Iterator[sqlite3.Connection]:
    path = index_path(review_id)
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=30)) as index:
        # SQLite does not wait its turn to change the journal mode.
        with FileLock(path.with_suffix(".opening")):
            index.executescript(_SCHEMA)
        yield index


def _is_current(index: sqlite3.Connection, review: Review) -> bool:
    done = index.execute("SELECT 1 FROM passes WHERE whole AND corpus_key = ?", [str(review.corpus_key)])
    return done.fetchone() is not None


def _advance(index: sqlite3.Connection, review_id: int) -> bool:
    """Go through one more batch, unless another process is doing so. Return whether that was the last."""
    try:
        with FileLock(index_path(review_id).with_suffix(".lock"), blocking=False), index:
            key = str(Review.objects.filter(pk=review_id).values_list("corpus_key", flat=True).first())
            reached = (
                index.execute("SELECT max(reached) FROM passes WHERE corpus_key = ?", [key]).fetchone()[0]
                or 0
            )
            rows = _citations(review_id, after=reached)
            last = rows[-1][0] if rows else reached
            _add_changed(index, rows, reached, last)
            index.execute("DELETE FROM passes")
            index.execute("INSERT INTO passes VALUES (?, ?, ?)", [key, last, len(rows) < BATCH])
            return len(rows) < BATCH
    except Timeout:
        sleep(0.05)
        return False


def _citations(review_id: int, after: int) -> list[tuple[Any, ...]]:
    # As JSON text, because decoding the lists of unchanged citations would be most of a pass.
    lists = [Cast(name, TextField()) for name in ("authors", "keywords")]
    citations = Citation.objects.filter(review=review_id, pk__gt=after).order_by("pk")
    rows = citations.values_list(
        "id", "title", "abstract", "journal", "source_id", "pmid", "doi", "year", *lists
    )
    return [
        (pk, title, abstract, journal, f"{source_id} {pmid} {doi} {year or ''}", *rest)
        for pk, title, abstract, journal, source_id, pmid, doi, year, *rest in rows[:BATCH]
    ]


def _add_changed(index: sqlite3.Connection, rows: list[tuple[Any, ...]], after: int, last: int) -> None:
    between = "SELECT citation, digest FROM entries WHERE citation > ? AND citation <= ?"
    known = dict(index.execute(between, [after, last]))
    added = []
    for pk, *texts in rows:
        digest = blake2b("\0".join(texts).encode(), digest_size=8).digest()
        if known.get(pk) != digest:
            entry = index.execute("REPLACE INTO entries (citation, digest) VALUES (?, ?)", [pk, digest])
            added.append((entry.lastrowid, *texts))
    index.executemany(_ADD, added)
