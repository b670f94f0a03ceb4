import csv
import io
import re
from collections import Counter
from contextlib import suppress
from datetime import date

import pypdfium2
import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.http import Http404
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions import reports
from abstrackr_plus.reviews.actions.conflicts import settle
from abstrackr_plus.reviews.actions.decisions import Answer
from abstrackr_plus.reviews.actions.imports import start_import
from abstrackr_plus.reviews.actions.merges import merge_citations, undo_merge
from abstrackr_plus.reviews.actions.stopping import resume_screening, stop_screening
from abstrackr_plus.reviews.actions.updates import move_search
from abstrackr_plus.reviews.models import Citation, Import, Member
from abstrackr_plus.reviews.queries.blinding import is_blind
from abstrackr_plus.reviews.reporting.boxes import Line, boxes_of
from abstrackr_plus.reviews.reporting.flow import count_flow
from abstrackr_plus.reviews.reporting.layout import _wrapped
from tests.factories import add_citations, join, make_review, say
from tests.finishing import assess, call, read, search

SUMS = {
    "identified": ["duplicates", "screened", "not_screened"],
    "not_screened": ["awaiting_screening", "left_by_stopping_rule"],
    "screened": ["excluded", "awaiting_decision", "sought"],
    "sought": ["not_retrieved", "awaiting_assessment", "assessed"],
    "assessed": ["reports_excluded", "reports_awaiting_decision", "reports_included"],
}
MOVES = ["include"] * 4 + ["accept", "reject"] * 2 + ["exclude", "doubt", "undo", "one", "settle", "missing"]
MOVES += ["link", "merge", "merge", "unmerge", "stop", "resume", "import", "move"]


def play(team, move, first, second):
    lead, review = team[0], team[0].review
    ids, sources = (
        list(review.citations.order_by("id").values_list("id", flat=True)),
        list(review.imports.all()),
    )
    one, other, member = ids[first % len(ids)], ids[second % len(ids)], team[second % 3]
    pair = [team[second % 3], team[(second + 1) % 3]]
    moves = {
        "include": lambda: [say(reader, one, "relevant") for reader in pair],
        "exclude": lambda: [say(reader, one, "irrelevant") for reader in pair],
        "one": lambda: say(member, one, "irrelevant"),
        "doubt": lambda: say(member, one, "borderline"),
        "undo": lambda: say(member, one, ""),
        "settle": lambda: settle(lead, Answer(one, "relevant"), rationale="Agreed", by_consensus=True),
        "accept": lambda: [assess(reader, one) for reader in pair],
        "reject": lambda: [assess(reader, one, reason=reader.pk % (1 + second % 2)) for reader in pair],
        "missing": lambda: reports.mark_not_retrieved(member, one),
        "link": lambda: reports.link_reports(member, [one, other]),
        "merge": lambda: merge_citations(lead, Citation(pk=one), Citation(pk=other)),
        "unmerge": lambda: [undo_merge(lead, merge) for merge in review.merges.order_by("id")[:1]],
        "stop": lambda: stop_screening(lead),
        "resume": lambda: resume_screening(lead),
        "import": lambda: add_citations(review, 2),
        "move": lambda: move_search(lead, sources[first % len(sources)], second % 3),
    }
    with suppress(Refusal, Http404):
        moves[move]()


def assert_drawn_boxes_add_up(boxes):
    """Each box holds what goes on to the next one and what leaves beside it."""

    def total(box):
        depth = min((line.indent for line in box if line.n is not None), default=0)
        if box and box[0].text.startswith("Records removed"):
            return sum(line.n or 0 for line in box)
        return sum(line.n for line in box if line.n is not None and line.indent == depth)

    arriving = 0
    for column in boxes.columns:
        steps = list(filter(None, column.steps))
        for step, following in zip(steps, steps[1:], strict=False):
            assert total(step.main) == total(step.leaving) + total(following.main)
        arriving += total(steps[-1].main) - total(steps[-1].leaving)
    assert arriving == boxes.included[1].n
    for before, new, together in zip(boxes.previous, boxes.included, boxes.total, strict=False):
        assert before.n + new.n == together.n


@settings(max_examples=20)
@given(
    policy=st.sampled_from(["single", "targeted", "dual"]),
    moves=st.lists(
        st.tuples(st.sampled_from(MOVES), st.integers(0, 7), st.integers(0, 11)), min_size=12, max_size=24
    ),
)
def test_the_boxes_add_up_in_every_state_and_for_everyone(policy, moves):
    with transaction.atomic():
        lead = make_review(3, policy=policy)
        team = [lead, join(lead, experience=2), join(lead)]
        add_citations(lead.review, 2)
        lead.review.imports.filter(seen=2).update(kind="other")
        for move in [("include", 0, 1), ("include", 3, 2), *moves]:
            play(team, *move)
        lead.review.members.filter(pk=lead.pk).update(looking=True)
        for member in Member.objects.filter(review=lead.review):
            counts = read(member, "prisma/")
            check_counts(member, counts)
            prisma = count_flow(member)
            for which in ["all", *map(str, prisma.searches)]:
                assert_drawn_boxes_add_up(boxes_of(prisma, which))
        transaction.set_rollback(True)


def check_counts(member, counts):
    for flow in [counts, *counts["searches"]]:
        assert all(flow[name] >= 0 for parts in SUMS.values() for name in parts)
        assert all(flow[whole] == sum(flow[name] for name in parts) for whole, parts in SUMS.items())
        assert flow["identified"] == sum(source["records"] for source in flow["sources"])
        assert flow["reports_excluded"] == sum(reason["reports"] for reason in flow["reasons"])
        assert flow["studies_included"] <= flow["reports_included"]
    review = member.review
    true = Counter(review.standings.values_list("stage", "outcome"))
    assert (counts["identified"], counts["duplicates"]) == (
        review.citations.count(),
        true["abstract", "duplicate"],
    )
    assert counts["screened"] == sum(flow["screened"] for flow in counts["searches"])
    for stage, known in (("abstract", "screened"), ("full_text", "assessed")):
        if is_blind(member, stage):
            assert (
                counts[known]
                <= member.decisions.filter(stage=stage).current().values("counts_for").distinct().count()
            )
    if member.looking:
        assert (counts["excluded"], counts["left_by_stopping_rule"]) == (
            true["abstract", "excluded"],
            true["abstract", "not_screened"],
        )
        assert counts["reports_included"] == true["full_text", "included"]


def test_others_work_changes_nothing_that_a_blind_member_is_told():
    lead = make_review(policy="dual")
    ids, other, blind = search(lead, [0, 1, 4]), join(lead), join(lead)
    say(blind, ids[1], "relevant")
    paths = ["prisma/", "prisma.svg", "prisma.csv", "report/", "report/included.csv", "full-texts/"]
    before = [read(blind, path) for path in paths]
    for reader in (lead, other):
        say(reader, ids[0], "relevant")
        say(reader, ids[4], "irrelevant")
    for reader in (lead, other):
        assess(reader, ids[0])
    assert [read(blind, path) for path in paths] == before
    assert (
        before[0]["blinded"] and b"not for publication" in before[1] and b"not for publication" in before[2]
    )


@pytest.fixture
def lead():
    lead = make_review(full_text_policy="single")
    ids = search(lead, range(8), search_date=date(2025, 3, 4))
    search(lead, [0, 1], "ClinicalTrials.gov <Łódź 知网>", kind="register")
    for number in range(7):
        say(lead, ids[number], "relevant" if number < 5 else "irrelevant")
    stop_screening(lead)
    for number, reason in ((0, None), (1, None), (2, None), (3, 2)):
        assess(lead, ids[number], reason)
    reports.mark_not_retrieved(lead, ids[4])
    reports.link_reports(lead, [ids[0], ids[1]])
    return lead


def test_every_format_gives_the_same_counts(lead):
    rows = list(csv.DictReader(io.StringIO(read(lead, "prisma.csv").decode("utf-8-sig"))))
    assert [(row["item"] or row["box"], int(row["n"])) for row in rows] == [
        ("Databases", 8), ("Databases: MEDLINE", 8), ("Registers", 2),
        ("Registers: ClinicalTrials.gov <Łódź 知网>", 2), ("Duplicate records removed", 2),
        ("Records left unscreened when screening was stopped", 1), ("Records screened", 7),
        ("Records excluded", 2), ("Reports sought for retrieval", 5), ("Reports not retrieved", 1),
        ("Reports assessed for eligibility", 4), ("Reports excluded", 1), ("Wrong comparator", 1),
        ("Studies included in review", 2), ("Reports of included studies", 3),
    ]  # fmt: skip
    with pypdfium2.PdfDocument(read(lead, "prisma.pdf")) as document:
        printed = document[0].get_textpage().get_text_bounded()
    for text in (printed, " ".join(etree.fromstring(read(lead, "prisma.svg")).itertext())):
        assert re.findall(r"n = (\d+)", text) == [row["n"] for row in rows]
        assert "Łódź" in text and "知网" in text


def test_a_later_search_queues_only_what_is_new_and_is_counted_apart(lead):
    ids = search(lead, [0, 5, 7, 9, 10], "medline", search_date=date(2026, 3, 4))
    served = []
    while citation := call(lead, "post", "next/").data["citation"]:
        served.append(citation["id"])
        say(lead, citation["id"], "relevant" if citation["id"] == ids[10] else "irrelevant")
    assert sorted(served) == [ids[9], ids[10]]
    assess(lead, ids[10])
    original, update = read(lead, "prisma/")["searches"]
    assert (original["identified"], original["left_by_stopping_rule"], original["studies_included"]) == (
        10,
        1,
        2,
    )
    assert [update[name] for name in ("update", "identified", "duplicates", "screened")] == [1, 5, 3, 2]
    counts = {row[1]: row[3] for row in boxes_of(count_flow(lead)).rows()}
    assert counts["Studies included in previous version of review"] == 2
    assert (counts["New studies included in review"], counts["Total studies included in review"]) == (1, 3)


def test_an_update_is_ranked_by_earlier_decisions_when_its_import_is_done(lead):
    file = ContentFile(
        b"title\nCoastal winds and bridge paint\nAspirin against migraine attacks", name="new.csv"
    )
    background.run(Import, start_import(lead, file).pk)
    assert call(lead, "post", "next/").data["citation"]["title"] == "Aspirin against migraine attacks"


@pytest.mark.parametrize("details", [{"kind": "other"}, {"search_date": date(2025, 3, 4)}])
def test_reference_lists_and_forgotten_files_are_no_update_unless_the_lead_says_so(lead, details):
    search(lead, [9], "Late", **details)
    assert len(read(lead, "prisma/")["searches"]) == 1
    path = f"imports/{lead.review.imports.latest('id').pk}/update/"
    assert call(lead, "put", path, {"update_number": 2}).status_code == 400
    call(lead, "put", path, {"update_number": 1})
    assert [flow["identified"] for flow in read(lead, "prisma/")["searches"]] == [10, 1]


def test_what_a_database_also_found_is_counted_under_databases():
    lead = make_review()
    search(lead, [0, 1], "Experts", kind="other", known_relevant=True)
    search(lead, [0, 2, 3])
    databases, others = (count_flow(lead).flow(other_methods=other) for other in (False, True))
    assert (databases.duplicates, databases.sought, others.duplicates, others.sought) == (0, 1, 1, 1)


def test_a_name_too_long_for_its_box_gains_no_space():
    for length in range(20, 80):
        printed = _wrapped([Line("i" * length + "_ovid_medline", indent=2)], 200)
        assert "".join(line.text for line in printed) == "i" * length + "_ovid_medline"
