"""Give each citation its study design, in the background."""

from collections.abc import Sequence

from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.changes import changing
from abstrackr_plus.reviews.bulk import update_rows
from abstrackr_plus.reviews.models import Citation

from ..models import DesignRun
from ..queries.index import Index

BATCH = 300  # A decision may have to wait for one batch.


def write_designs(work: DesignRun) -> None:
    if work.review.deleted_at:
        return
    index = Index(work.review)
    _ = index.types  # So that the first search finds them ready.
    rows = [(*design, pk) for design, pk in zip(index.designs.named(), index.ids.tolist(), strict=True)]
    for start in range(0, len(rows), BATCH):
        _write_changed(work, rows[start : start + BATCH], start / len(rows))


def _write_changed(work: DesignRun, rows: Sequence[tuple[str, float, int]], progress: float) -> None:
    stored = Citation.objects.filter(pk__in=[pk for *_, pk in rows])
    if changed := set(rows) - set(stored.values_list("design", "design_score", "id")):
        with changing(work.review):
            background.report_progress(work, progress)
            update_rows(Citation, ["design", "design_score"], changed)
