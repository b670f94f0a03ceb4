"""Times the report, an archive's round trip and a purge on one large review.

python -m benchmarks.finishing DATA [--citations 400000]
"""

import argparse
import os
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django

from .citations import varied_citations


@contextmanager
def timing(name: str) -> Iterator[None]:
    began, used = time.perf_counter(), time.process_time()
    yield
    print(
        f"{name:28}{time.perf_counter() - began:8.2f} s{time.process_time() - used:8.2f} s of CPU", flush=True
    )


def large_review(data: Path, size: int) -> Any:
    """A search and a small update. One citation in twenty is decided, and a tenth of those included."""
    from django.utils import timezone

    from abstrackr_plus.reviews.actions.changes import changing
    from abstrackr_plus.reviews.actions.outcomes import admit_citations, refresh_outcomes
    from abstrackr_plus.reviews.bulk import insert_rows
    from abstrackr_plus.reviews.models import Citation, Decision
    from tests.factories import make_review

    lead, rows = make_review(full_text_policy="single"), varied_citations(data, size)
    review, texts = lead.review, ["title", "abstract", "journal"]
    with changing(review):
        for update, count in enumerate((size - size // 10, size // 10)):
            source = review.imports.create(
                name="Search", status="done", admitted_at=timezone.now(), update_number=update
            )
            for start in range(0, count, 5_000):
                batch = [next(rows) for _ in range(min(5_000, count - start))]
                values = [
                    (review.pk, source.pk, row["authors"].split("; "), *map(row.get, texts)) for row in batch
                ]
                insert_rows(Citation, ["review", "imported_by", "authors", *texts], values)
            admit_citations(source)
        read = list(review.citations.order_by("pk").values_list("pk", flat=True))[::20]
        for stage, ids in (("abstract", read), ("full_text", read[::20])):
            labels = [
                "relevant" if stage == "full_text" or at % 10 == 0 else "irrelevant" for at in range(len(ids))
            ]
            made = [
                (review.pk, lead.pk, pk, pk, stage, label, "ranked")
                for pk, label in zip(ids, labels, strict=True)
            ]
            insert_rows(
                Decision, ["review", "member", "citation", "counts_for", "stage", "label", "served_as"], made
            )
            refresh_outcomes(review, ids)
    return lead


def measure(lead: Any, folder: Path) -> None:
    from django.core.files import File
    from django.test import Client

    from abstrackr_plus.reviews import background
    from abstrackr_plus.reviews.actions.archives import export_archive, start_archive_import
    from abstrackr_plus.reviews.actions.deletion import purge

    client, home = Client(SERVER_NAME="localhost"), f"/reviews/{lead.review_id}/"
    client.force_login(lead.user)
    client.get(f"{home}archive/")
    for path in (f"/api{home}prisma/", f"{home}report/", f"{home}full-text/", f"/api{home}report.docx"):
        with timing(path.removeprefix("/api").removeprefix(home)):
            assert client.get(path).status_code == 200
    archive = folder / "archive.zip"
    with timing("export the archive"), archive.open("wb") as file:
        file.writelines(export_archive(lead))
    with timing("import the archive"), archive.open("rb") as file:
        work = start_archive_import(lead.user, File(file, name=archive.name))
        background.run(type(work), work.pk)
    work.refresh_from_db()
    assert work.review, work.error
    counts = [client.get(f"/api/reviews/{pk}/prisma/").json() for pk in (lead.review_id, work.review.pk)]
    assert counts[0] == counts[1]
    with timing("purge"):
        purge(work.review)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"The archive has {archive.stat().st_size / 2**20:.0f} MB. Peak memory was {peak:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--citations", type=int, default=400_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="abstrackr_plus.settings",
            ABSTRACKR_DATA_DIR=folder,
            ABSTRACKR_LOG_LEVEL="ERROR",
            DATABASE_URL="",
        )
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        measure(large_review(options.data, options.citations), Path(folder))


if __name__ == "__main__":
    main()
