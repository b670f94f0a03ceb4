"""An archive's rows, written in short transactions into a review that nobody can see yet.

Every row gets a new id, and every reference is looked up among the archive's own rows, so that none can
reach anything else on this site.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from graphlib import CycleError, TopologicalSorter
from tempfile import TemporaryFile
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, models, transaction
from django.db.models import F
from django.utils import timezone

from abstrackr_plus.accounts.models import User

from .. import background
from ..bulk import batches, insert_rows, update_rows
from ..models import BackgroundWork, Review, Status
from ..models.archives import ArchiveImport
from .format import MOST_PEOPLE, PEOPLE, BadArchive, table_entry
from .reading import Archive
from .tables import Table, archived_tables, foreign_keys
from .values import BAD_VALUE, Decoder, decoder, of_type, or_null

BATCH_ROWS = 2_000
BATCH_BYTES = 4 * 2**20


class Loader:
    def __init__(self, archive: Archive, work: ArchiveImport) -> None:
        self.archive, self.work = archive, work
        # For each model that others refer to, the new id of each id in the archive.
        self.ids: dict[Any, dict[int, int]] = {User: {}}
        self.stored: dict[str, str] = {}

    def load(self) -> Review:
        first, *tables = archived_tables()
        self.review = self._load_review(first)
        self._load_people()
        referred_to = {key.related_model for table in tables for key in foreign_keys(table.model)}
        for table in tables:
            try:
                self._load(table, table.model in referred_to)
            except (IntegrityError, DataError, RecursionError) as error:
                raise BadArchive(f"rows of {table.name} are incomplete, too long or repeated") from error
        if unused := [
            name for name in self.archive.checksums if name.startswith("files/") and name not in self.stored
        ]:
            raise BadArchive(f"{unused[0]} belongs to none of its rows")
        _check_sense(self.review)
        return self.review

    def discard(self) -> None:
        """Remove what may not hang on the review yet. The review itself is purged first."""
        for name in self.stored.values():
            default_storage.delete(name)
        for batch in batches(self.ids[User].values()):
            User.objects.filter(pk__in=batch).delete()

    def _load_review(self, table: Table) -> Review:
        rows = next(self._batches(table), [])
        if len(rows) != 1:
            raise BadArchive("it must hold exactly one review")
        old_id = rows[0].pop("id")
        with transaction.atomic():
            background.report_progress(self.work, 0)
            review = Review.objects.create(deleted_at=timezone.now())
            try:
                update_rows(Review, list(rows[0]), [[*rows[0].values(), review.pk]])
            except DataError as error:
                raise BadArchive("the review’s title is too long") from error
            ArchiveImport.objects.filter(pk=self.work.pk).update(review=review)
        self.ids[Review] = {old_id: review.pk}
        review.refresh_from_db()
        return review

    def _load_people(self) -> None:
        people = self.ids[User]
        for row, _ in self.archive.rows(PEOPLE):
            pk, name = row.get("id"), row.get("name")
            if type(pk) is not int or type(name) is not str or pk in people or len(people) >= MOST_PEOPLE:
                raise BadArchive(f"{PEOPLE} is damaged, or names too many people")
            people[pk] = User.objects.create_placeholder(name[:150]).pk

    def _load(self, table: Table, referred_to: bool) -> None:
        """References within the table may point ahead, so they are filled in afterwards."""
        key, old_ids = table.fields[0], []
        postponed: dict[str, list[tuple[int, int]]] = {name: [] for name in table.self_references}
        for rows in self._batches(table):
            for row in rows:
                old_ids.append(row.pop(key.name))
                if key.is_relation:
                    row[key.name] = self._new_id(table, key, old_ids[-1])
                for name, pairs in postponed.items():
                    if (target := row.pop(name, None)) is not None:
                        pairs.append((target, old_ids[-1]))
                if issubclass(table.model, BackgroundWork):
                    _hold_back(row)
            with self._turn():
                insert_rows(table.model, list(rows[0]), [list(row.values()) for row in rows])
        if referred_to:
            # Both lists ascend, because rows come in the order of their ids and are inserted in it.
            self.ids[table.model] = dict(zip(old_ids, table.ids_in(self.review.pk), strict=True))
        for name, pairs in postponed.items():
            field = table.model._meta.get_field(name)
            for batch in batches(pairs):
                found = [[self._new_id(table, field, pk) for pk in pair] for pair in batch]
                with self._turn():
                    update_rows(table.model, [name], found)

    def _batches(self, table: Table) -> Iterator[list[dict[str, Any]]]:
        """Rows with their values decoded, all with the same fields in the same order."""
        batch, size, last_id, key = [], 0, 0, table.fields[0].name
        decoders: dict[str, Decoder] = {}
        for row, length in self.archive.rows(table_entry(table.name)):
            decoders = decoders or self._decoders(table, row)
            if row.keys() != decoders.keys() or type(row.get(key)) is not int or row[key] <= last_id:
                raise BadArchive(f"the rows of {table.name} differ in their fields, or are out of order")
            batch.append(_decoded(table, row, decoders))
            size, last_id = size + length, row[key]
            if len(batch) >= BATCH_ROWS or size >= BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _decoders(self, table: Table, first_row: dict[str, Any]) -> dict[str, Decoder]:
        """A field that did not exist at the export gets its default."""
        if first_row.keys() - {field.name for field in table.fields}:
            raise BadArchive(f"{table.name} has a field that this site does not know. It may need upgrading")
        if len(first_row) < 2 or any(
            f.is_relation and not f.null and f.name not in first_row for f in table.fields
        ):
            raise BadArchive(f"the rows of {table.name} are incomplete")
        return {field.name: self._decoder(table, field) for field in table.fields if field.name in first_row}

    def _decoder(self, table: Table, field: Any) -> Decoder:
        if isinstance(field, models.FileField):
            return lambda name: self._store(field, of_type(str)(name))
        if field.primary_key or field.related_model is table.model:
            return or_null(of_type(int))
        if not field.is_relation:
            return decoder(field)
        follow = partial(self._new_id, table, field)
        return or_null(follow) if field.null else follow

    def _new_id(self, table: Table, field: Any, old: Any) -> int:
        if type(old) is not int or (new := self.ids[field.related_model].get(old)) is None:
            raise BadArchive(f"a row of {table.name} refers to a {field.name} that is not in the archive")
        return new

    def _store(self, field: Any, name: str) -> str:
        if not name:
            return ""
        if not name.startswith("files/") or name not in self.archive.checksums or name in self.stored:
            raise BadArchive("a row names a file that is not in the archive, or that another row has")
        with TemporaryFile() as copy:
            copy.writelines(self.archive.chunks(name))
            self.stored[name] = default_storage.save(field.generate_filename(None, "file"), File(copy))
        return self.stored[name]

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with transaction.atomic():
            background.report_progress(self.work, 0.95 * self.archive.bytes_read / self.archive.total_bytes)
            yield


def _decoded(table: Table, row: dict[str, Any], decoders: dict[str, Decoder]) -> dict[str, Any]:
    decoded = {}
    try:
        for name, decode in decoders.items():
            decoded[name] = decode(row[name])
    except BAD_VALUE:
        raise BadArchive(f"a row of {table.name} has an impossible {name}") from None
    return decoded


def _hold_back(work: dict[str, Any]) -> None:
    """No worker may start on half a review. What is marked as requested is queued once it is whole."""
    work["requested"] = work.get("status") not in (Status.DONE, Status.FAILED)
    work["status"] = Status.DONE.value if work["requested"] else work["status"]


def _check_sense(review: Review) -> None:
    """What the rest of the program takes for granted."""
    try:
        TopologicalSorter(
            {one: [into] for one, into in review.merges.values_list("citation", "into")}
        ).prepare()
    except CycleError:
        raise BadArchive("its merges go round in a circle") from None
    unadmitted = review.citations.filter(imported_by__in=review.imports.filter(admitted_at=None))
    faults = {
        "a duplicate stands for another duplicate": review.citations.filter(
            duplicate_of__duplicate_of__isnull=False
        ).exists(),
        "a decision changes a later one": review.decisions.filter(supersedes__gte=F("pk")).exists(),
        "a citation is screened but was never imported": unadmitted.filter(standings__isnull=False).exists(),
        "it has no criteria": not review.criteria_versions.exists(),
        "its pilot rounds do not fit its settings": review.pilots.filter(ended_at=None).count()
        != review.piloting,
    }
    for fault, found in faults.items():
        if found:
            raise BadArchive(fault)
