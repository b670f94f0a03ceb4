"""A review as a stream of ZIP bytes. Its rows are those of one moment, and memory stays small."""

import hashlib
import logging
import zipfile
from base64 import b64encode
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import Any

import orjson
from django.core.files.storage import default_storage
from django.utils import timezone

from abstrackr_plus.accounts.models import User

from ..bulk import BATCH, batches
from ..models import Review
from ..snapshots import snapshot
from .format import FORMAT, MANIFEST, PEOPLE, VERSION, table_entry
from .tables import Table, archived_tables

logger = logging.getLogger(__name__)

# A row with a file may also hold the file's whole text.
ROWS_WITH_FILES_AT_ONCE = 20


class _Pipe:
    """What ZipFile writes to. It cannot seek, so each entry's size follows its data."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: bytes) -> int:
        self.chunks.append(data)
        return len(data)

    def flush(self) -> None:
        pass

    def drain(self) -> bytes:
        data, self.chunks = b"".join(self.chunks), []
        return data


def write_archive(review: Review) -> Iterator[bytes]:
    return _Writer(review).chunks()


class _Writer:
    def __init__(self, review: Review) -> None:
        self.review = review
        self.pipe: Any = _Pipe()
        self.checksums: dict[str, str] = {}
        self.files: dict[str, str] = {}
        self.people: set[int] = set()

    def chunks(self) -> Iterator[bytes]:
        with zipfile.ZipFile(self.pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with snapshot():
                for table in archived_tables():
                    yield from self._entry(archive, table_entry(table.name), self._lines(table))
                people = User.objects.filter(pk__in=self.people).order_by("pk")
                yield from self._entry(
                    archive, PEOPLE, (_line({"id": one.pk, "name": str(one)}) for one in people)
                )
            for name, stored in self.files.items():
                with default_storage.open(stored) as file:
                    yield from self._entry(archive, name, file.chunks())
            archive.writestr(MANIFEST, orjson.dumps(self._manifest(), option=orjson.OPT_INDENT_2))
        yield self.pipe.drain()

    def _manifest(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "software": f"Abstrackr Plus {version('abstrackr-plus')}",
            "exported_at": timezone.now(),
            "title": self.review.title,
            "sha256": self.checksums,
        }

    def _entry(self, archive: zipfile.ZipFile, name: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
        digest = hashlib.sha256()
        with archive.open(name, "w", force_zip64=True) as entry:
            for chunk in chunks:
                digest.update(chunk)
                entry.write(chunk)
                yield self.pipe.drain()
        self.checksums[name] = digest.hexdigest()

    def _lines(self, table: Table) -> Iterator[bytes]:
        names, file_fields = [field.name for field in table.fields], table.file_fields
        person_fields = [field.name for field in table.fields if field.related_model is User]
        for batch in batches(table.ids_in(self.review.pk), ROWS_WITH_FILES_AT_ONCE if file_fields else BATCH):
            rows = list(table.rows_with(batch).order_by("pk").values(*names))
            for name in person_fields:
                self.people.update(row[name] for row in rows if row[name])
            for name in file_fields:
                for row in rows:
                    row[name] = self._file_entry(row[name])
            yield b"".join(map(_line, rows))

    def _file_entry(self, stored: str) -> str:
        if not stored:
            return ""
        if not default_storage.exists(stored):
            logger.error(
                "The upload %s is gone, so the archive of review %s lacks it", stored, self.review.pk
            )
            return ""
        name = f"files/{len(self.files) + 1}{'.pdf' if stored.endswith('.pdf') else ''}"
        self.files[name] = stored
        return name


def _line(row: dict[str, Any]) -> bytes:
    return orjson.dumps(
        row, default=lambda binary: b64encode(binary).decode(), option=orjson.OPT_APPEND_NEWLINE
    )
