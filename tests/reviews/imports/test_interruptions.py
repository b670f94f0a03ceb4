"""A run is stopped before each of its transactions in turn, and other things happen in the gaps."""

from contextlib import contextmanager, suppress
from itertools import count

import pytest
from django.core.files.storage import FileSystemStorage
from django.db import transaction
from django.utils import timezone

from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions import import_reading, import_run
from abstrackr_plus.reviews.actions.import_undoing import undo_import
from abstrackr_plus.reviews.actions.imports import start_import
from abstrackr_plus.reviews.actions.merges import merge_citations, undo_merge
from abstrackr_plus.reviews.models import Citation, Import
from tests.factories import make_review, outcome

from .searches import ABSTRACT, file_of, ids_of, imported, run_imports, shown, studies, study

ROWS = [
    study(1, abstract=ABSTRACT, included="1"),
    study(2, included="0"),
    {"year": "2001"},
    study(2, abstract=ABSTRACT),
    study(3, included="1"),
    study(3, pages="52-57"),
]


class Killed(BaseException):
    """Like a signal, it gets past the handling of errors."""


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(import_reading, "BATCH_RECORDS", 3)
    monkeypatch.setattr(import_run, "DECISIONS_AT_ONCE", 2)
    # The tests roll the database back, so the uploads must stay too.
    monkeypatch.setattr(FileSystemStorage, "delete", lambda storage, name: None)


@contextmanager
def at_progress(when, act):
    """Calls `act` the first time that `when(progress)` holds of a run's report. Yields whether it did."""
    report, acted = background.report_progress, []

    def interrupted(work, progress):
        if not acted and when(progress):
            acted.append(True)
            act()
        report(work, progress)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(background, "report_progress", interrupted)
        yield acted


def kill():
    raise Killed


def killed_at_each_step(source):
    """Yields after each kill, with the claim run out. What the caller then does is rolled back."""
    for step in count():
        calls = count()
        with transaction.atomic():
            with (
                at_progress(lambda _, calls=calls, step=step: next(calls) == step, kill) as killed,
                suppress(Killed),
            ):
                background.run(Import, source.pk)
            if not killed:
                assert step > 1
                return
            Import.objects.filter(pk=source.pk).update(claimed_until=timezone.now())
            yield
            transaction.set_rollback(True)


def state(lead):
    counts = lead.review.imports.values_list("status", "seen", "merged_count", "skipped_count")
    return (
        [(citation.title, citation.abstract, outcome(citation)) for citation in shown(lead)],
        [rows.count() for rows in (lead.review.citations, lead.review.decisions, lead.review.pairs)],
        list(counts.order_by("pk")),
    )


def started():
    lead = make_review()
    imported(lead, studies(1))
    return lead, start_import(lead, file_of(ROWS), with_decisions=True)


def test_a_killed_import_is_never_half_visible_and_ends_as_an_undisturbed_one():
    undisturbed, _ = started()
    run_imports()
    expected = state(undisturbed)
    assert expected[1:] == ([6, 3, 1], [("done", 1, 0, 0), ("done", 6, 2, 1)])
    lead, source = started()
    for _ in killed_at_each_step(source):
        assert [citation.abstract for citation in shown(lead)] == [""] or len(shown(lead)) == 4
        run_imports()
        assert state(lead) == expected


def test_an_import_undone_at_any_step_leaves_the_review_as_it_was():
    lead, source = started()
    for _ in killed_at_each_step(source):
        undo_import(lead, source)
        run_imports()
        assert state(lead) == ([(study(1)["title"], "", "unscreened")], [1, 0, 0], [("done", 1, 0, 0)])


def test_a_killed_undo_is_finished():
    lead, source = started()
    run_imports()
    undo_import(lead, source)
    for _ in killed_at_each_step(source):
        run_imports()
        assert state(lead) == ([(study(1)["title"], "", "unscreened")], [1, 0, 0], [("done", 1, 0, 0)])


def test_a_worker_that_lost_its_claim_adds_nothing():
    lead, source = started()

    def take_over():
        Import.objects.filter(pk=source.pk).update(claimed_until=timezone.now())
        run_imports()

    with at_progress(lambda progress: progress == 0.75, take_over) as acted:
        run_imports()
    assert acted and state(lead)[1] == [6, 3, 1]


def test_a_new_copy_follows_a_merge_made_while_it_was_being_imported():
    lead = make_review()
    first, second = imported(lead, studies(1, 2)).citations.order_by("pk")
    with at_progress(lambda progress: progress == 0.75, lambda: merge_citations(lead, first, second)):
        [copy] = ids_of(imported(lead, studies(2)))
    assert Citation.objects.get(pk=copy).duplicate_of == first


def test_a_new_copy_follows_a_merge_undone_while_it_was_being_imported():
    lead = make_review()
    first, second = imported(lead, studies(1, 2)).citations.order_by("pk")
    merge = merge_citations(lead, first, second)
    with at_progress(lambda progress: progress == 0.75, lambda: undo_merge(lead, merge)):
        [copy] = ids_of(imported(lead, studies(2)))
    assert Citation.objects.get(pk=copy).duplicate_of == second
