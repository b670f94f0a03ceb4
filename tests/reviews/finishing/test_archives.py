import hashlib
import io
import json
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone
from rest_framework.test import APIClient

from abstrackr_plus.accounts.models import User
from abstrackr_plus.explore.models import Exploration
from abstrackr_plus.reviews import background, tasks
from abstrackr_plus.reviews.actions import archives, reports
from abstrackr_plus.reviews.actions.conflicts import settle
from abstrackr_plus.reviews.actions.decisions import Answer
from abstrackr_plus.reviews.actions.invitations import add_member
from abstrackr_plus.reviews.actions.merges import merge_citations
from abstrackr_plus.reviews.actions.outcomes import refresh_outcomes
from abstrackr_plus.reviews.actions.stopping import stop_screening
from abstrackr_plus.reviews.actions.team import set_looking
from abstrackr_plus.reviews.archive.tables import archived_tables, foreign_keys, review_tables
from abstrackr_plus.reviews.archive.writing import write_archive
from abstrackr_plus.reviews.models import Citation, Decision, Member, Review
from abstrackr_plus.reviews.models.archives import ArchiveImport
from tests.extraction.helpers import furnish
from tests.factories import add_citations, api_as, join, make_review, make_user, say, work_off
from tests.finishing import assess, call, pdf_of, read, search, send_pdf

CITATIONS, DECISIONS = "tables/reviews.citation.jsonl", "tables/reviews.decision.jsonl"


@pytest.fixture
def lead():
    """A finished review with a little of everything."""
    lead = make_review(policy="dual")
    other, ids = join(lead), search(lead, range(8))
    search(lead, [0, 1], "Embase")
    merge_citations(lead, Citation(pk=ids[7]), Citation(pk=ids[6]))
    say(other, ids[0], "borderline")
    for reader in (lead, other):
        for number in range(4):
            say(reader, ids[number], "relevant")
        say(reader, ids[4], "relevant" if reader == lead else "irrelevant")
    settle(lead, Answer(ids[4], "irrelevant"), rationale="Soil", by_consensus=True)
    for reader in (lead, other):
        for number, reason in ((0, None), (1, None), (2, 1)):
            assess(reader, ids[number], reason)
    reports.mark_not_retrieved(lead, ids[3], "Asked twice")
    reports.link_reports(lead, [ids[0], ids[1]], "ASA")
    send_pdf(lead, f"full-texts/{ids[0]}/pdf/", pdf_of(0))
    lead.review.full_texts.update(pages=1, text="Aspirin")  # Spares each test the PDF reader's process.
    call(lead, "post", "terms/", {"text": "aspirin", "strength": 2})
    other.notes.create(
        review=lead.review, citation_id=ids[0], counts_for_id=ids[0], text="Åsa’s \\u0000 note"
    )
    add_member(lead, "invited@example.org")
    stop_screening(lead)
    work_off()
    return lead


def exported(lead, **sent):
    response = call(lead, "post", "archive/", sent)
    assert response.status_code == 200
    return response.getvalue()


def imported(user, content):
    """The import as it ended, or the refusal of its upload."""
    client = APIClient()
    client.force_authenticate(user)
    response = client.post(
        "/api/reviews/archives/", {"file": ContentFile(content, name="a.zip")}, format="multipart"
    )
    if response.status_code == 400:
        return {"status": "failed", "error": response.data["detail"]}
    work_off()
    return client.get(f"/api/reviews/archives/{response.data['id']}/").data


def entries_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(entries, *, signed=True):
    if signed:
        sums = {
            name: hashlib.sha256(data).hexdigest()
            for name, data in entries.items()
            if name != "manifest.json"
        }
        entries = entries | {
            "manifest.json": json.dumps(json.loads(entries["manifest.json"]) | {"sha256": sums})
        }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return file.getvalue()


def edited(entries, name, **changes):
    *rows, last = entries[name].splitlines()
    return entries | {name: b"\n".join([*rows, json.dumps(json.loads(last) | changes).encode()])}


def everything(settings):
    kept = [
        model for model in apps.get_models(include_auto_created=True) if model._meta.app_label != "django_q"
    ]
    rows = {model: model._base_manager.count() for model in kept if model is not ArchiveImport}
    return rows, {path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}


def test_a_round_trip_gives_identical_exports_and_counts(lead):
    furnish(lead)
    Exploration.objects.create(review=lead.review, member=lead, title="Salicylates").steps.create(
        decision=lead.decisions.earliest("id")
    )
    work_off()
    importer = make_user()
    copy = Member.objects.get(user=importer, review=imported(importer, exported(lead))["review"])
    for path in ("export.csv", "export.ris", "prisma/", "prisma.svg", "prisma.pdf", "report/included.csv"):
        assert read(copy, path) == read(lead, path), path
    assert read(copy, "report/")["methods"] == read(lead, "report/")["methods"]
    with_pdf = read(copy, "full-texts/?has_pdf=true")["results"][0]["citation"]["id"]
    assert read(copy, f"full-texts/{with_pdf}/pdf/") == pdf_of(0)
    assert copy.review.notes.get().text == lead.review.notes.get().text
    added = {"reviews.member": 1, "reviews.event": 1, "reviews.ranking": 1}
    for table in archived_tables():
        before, after = (table.rows_of(member.review_id).count() for member in (lead, copy))
        assert after == before + added.get(table.name, 0), table.name
    assert background.failed_work() == []


def test_a_finished_targeted_review_stays_finished():
    lead = make_review(policy="targeted")
    other, importer = join(lead, experience=9), make_user()
    ids = add_citations(lead.review, 400)
    Decision.objects.bulk_create(
        Decision(
            review=lead.review, member=lead, citation_id=pk, counts_for_id=pk, label=label, served_as="ranked"
        )
        for pk, label in zip(ids, ["relevant"] * 4 + ["irrelevant"] * 396, strict=True)
    )
    refresh_outcomes(lead.review, ids)
    work_off()
    while waiting := list(lead.review.standings.filter(stage="abstract", awaiting="reading")):
        for standing in waiting:
            say(other, standing.citation_id, "relevant" if standing.citation_id in ids[:4] else "irrelevant")
        work_off()
    review = Review.objects.get(pk=imported(importer, exported(lead, unblind=True))["review"])
    assert review.standings.filter(outcome="excluded").count() == 396


def test_people_become_placeholders_without_access(lead):
    importer, content = make_user(), exported(lead)
    review = Review.objects.get(pk=imported(importer, content)["review"])
    assert [member.user for member in review.members.present()] == [importer]
    assert [str(member) for member in review.members.all()[:2]] == [
        str(member) for member in lead.review.members.all()
    ]
    assert api_as(lead).get(f"/api/reviews/{review.pk}/").status_code == 404
    assert not review.invitations.exists()
    assert not any(lead.user.email.encode() in data for data in entries_of(content).values())


def test_every_table_that_hangs_on_a_review_is_accounted_for():
    owned, archived = ({table.model for table in tables} for tables in (review_tables(), archived_tables()))
    for model in set(apps.get_models(include_auto_created=True)) - owned - {ArchiveImport}:
        assert not {key.related_model for key in foreign_keys(model)} & owned, model
    for model in archived:
        assert {key.related_model for key in foreign_keys(model)} <= {*archived, User}, model
    assert {"explore", "extraction"} <= {model._meta.app_label for model in archived}


def test_bad_archives_are_refused_with_nothing_changed(lead, settings):
    foreign = make_review(1).review.citations.get().pk
    importer, content = make_user(), exported(lead)
    entries = entries_of(content)
    work_off()
    first_decision = json.loads(entries[DECISIONS].splitlines()[0])
    merge = json.loads(entries["tables/reviews.merge.jsonl"].splitlines()[-1])
    cases = [
        (b"title,abstract", "not a ZIP file"),
        (content[: len(content) // 2], "not a ZIP file"),
        (
            packed(
                entries | {DECISIONS: entries[DECISIONS].replace(b"borderline", b"irrelevant")}, signed=False
            ),
            "has changed",
        ),
        (
            packed({name: data for name, data in entries.items() if name != DECISIONS}, signed=False),
            "taken out",
        ),
        (packed(entries | {"../outside.txt": b"x"}), "does not belong"),
        (packed(entries | {"files/../../outside": b"x"}), "does not belong"),
        (packed(entries | {str(settings.DATA_DIR / "outside"): b"x"}), "does not belong"),
        (packed(entries | {"files/99": bytes(257 * 2**20)}, signed=False), "far larger"),
        (packed(entries | {"tables/accounts.user.jsonl": b"{}"}), "does not know"),
        (
            packed(
                entries
                | {"manifest.json": entries["manifest.json"].replace(b'"version": 1', b'"version": 2')}
            ),
            "upgrading",
        ),
        (packed(edited(entries, DECISIONS, citation=foreign)), "not in the archive"),
        (packed(edited(entries, CITATIONS, duplicate_of=foreign)), "not in the archive"),
        (packed(edited(entries, "tables/reviews.member.jsonl", user=importer.pk)), "not in the archive"),
        (
            packed(edited(entries, "tables/reviews.fulltext.jsonl", file="../secret_key")),
            "not in the archive",
        ),
        (packed(edited(entries, DECISIONS, label="perhaps")), "impossible label"),
        (packed(edited(entries, CITATIONS, authors=[1])), "impossible authors"),
        (packed(edited(entries, CITATIONS, title="\0")), "damaged"),
        (packed(edited(entries, DECISIONS, supersedes=first_decision["id"])), "repeated"),
        (packed(edited(entries, "tables/reviews.merge.jsonl", into=merge["citation"])), "circle"),
    ]
    before = everything(settings)
    for bad, cause in cases:
        assert cause in imported(importer, bad)["error"]
        assert everything(settings) == before, cause
    assert not list(settings.DATA_DIR.parent.rglob("outside*"))


def test_a_flipped_byte_is_refused_or_harmless(lead):
    importer, content, draw = make_user(), exported(lead), random.Random(1)
    for _ in range(12):
        damaged = bytearray(content)
        damaged[draw.randrange(len(content))] ^= 1 << draw.randrange(8)
        result = imported(importer, bytes(damaged))
        if result["status"] == "done":
            assert read(Member.objects.get(user=importer, review=result["review"]), "export.csv") == read(
                lead, "export.csv"
            )
        else:
            assert "Nothing was changed" in result["error"]


def test_an_import_that_is_killed_stays_unseen_and_starts_afresh(lead, monkeypatch):
    def killed(*arguments):
        raise background.ClaimLost

    importer = make_user()
    with monkeypatch.context() as patch:
        patch.setattr(archives, "_open_to_importer", killed)
        assert imported(importer, exported(lead))["status"] == "running"
    assert Review.objects.filter(deleted_at=None).count() == 1 and not importer.memberships.exists()
    ArchiveImport.objects.update(claimed_until=timezone.now())
    work_off()
    assert Review.objects.count() == 2 and User.objects.filter(is_placeholder=True).count() == 2
    assert read(importer.memberships.get(), "export.csv") == read(lead, "export.csv")


def test_a_blind_lead_must_choose_to_see_and_that_is_logged():
    lead = make_review(policy="dual")
    ids, other = search(lead, [0, 1]), join(lead)
    say(lead, ids[0], "relevant")
    exported(lead)
    say(other, ids[1], "relevant")
    assert call(other, "post", "archive/", {"unblind": True}).status_code == 403
    assert call(lead, "post", "archive/").status_code == 403
    exported(lead, unblind=True)
    assert "while blinded" in lead.review.events.get(kind="blinding").text
    lead.refresh_from_db()
    assert not say(lead, ids[1], "relevant").blind
    say(other, search(lead, [2])[2], "relevant")
    set_looking(lead, True)
    exported(lead)


@pytest.mark.django_db(transaction=True)
def test_an_archive_holds_one_moment_and_holds_up_nobody(lead):
    def decide_meanwhile():
        say(lead, lead.review.standings.filter(outcome="not_screened")[0].citation_id, "relevant")
        connection.close()

    decisions, chunks = lead.review.decisions.count(), write_archive(lead.review)
    opening = next(chunks)
    with ThreadPoolExecutor() as pool:
        pool.submit(decide_meanwhile).result()
    assert len(entries_of(opening + b"".join(chunks))[DECISIONS].splitlines()) == decisions
    assert lead.review.decisions.count() == decisions + 1


def test_deleting_asks_for_the_name_and_can_be_undone(lead):
    other, counts = lead.review.members.last(), read(lead, "prisma/")
    restore = f"/api/reviews/deleted/{lead.review_id}/restore/"
    assert call(lead, "post", "delete/", {"title": "Aspirin"}).status_code == 400
    assert call(other, "post", "delete/", {"title": lead.review.title}).status_code == 403
    assert call(lead, "post", "delete/", {"title": "aspirin for  Migraine"}).status_code == 200
    Review.objects.update(deleted_at=timezone.now() - timedelta(days=29, hours=23))
    tasks.sweep()
    work_off()
    assert call(lead, "get", "prisma/").status_code == 404
    assert [api_as(member).get("/api/reviews/deleted/").data["count"] for member in (lead, other)] == [1, 0]
    assert api_as(other).post(restore).status_code == 404
    assert api_as(lead).post(restore).status_code == 200
    assert read(lead, "prisma/") == counts


def test_after_thirty_days_nothing_of_it_is_left(lead, settings):
    importer, content = make_user(), exported(lead)
    tasks.sweep()
    work_off()
    before = everything(settings)
    review = imported(importer, content)["review"]
    assert (cache := settings.CACHE_DIR / "reviews" / str(review)).exists()
    Review.objects.filter(pk=review).update(deleted_at=timezone.now() - timedelta(days=30))
    assert (
        api_as(importer.memberships.get()).post(f"/api/reviews/deleted/{review}/restore/").status_code == 404
    )
    tasks.sweep()
    work_off()
    assert everything(settings) == before and not cache.exists()
