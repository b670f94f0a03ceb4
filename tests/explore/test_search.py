import pytest

from abstrackr_plus.learning.exploring.choices import FUSIONS, PREFER_TRIALS
from tests.explore.samples import CASE, TRIAL, citations
from tests.factories import add_citations, api_as, citation_ids, join, make_review, say, work_off


def search(member, q, **options):
    reply = api_as(member).get(f"/api/reviews/{member.review_id}/search/", {"q": q, **options})
    assert reply.status_code == 200, reply.data
    return reply.json()


def titles(member, q, **options):
    return [hit["title"] for hit in search(member, q, **options)["results"]]


def marks(spans):
    return [span["text"] for span in spans if span["match"]]


def test_any_word_may_match_in_any_inflection_and_more_matches_come_first():
    lead = make_review(["Aspirin and rain", "Migraines treated with ASPIRIN", "Insulin"])
    assert titles(lead, "migraine aspirin unheardof") == [
        "Migraines treated with ASPIRIN",
        "Aspirin and rain",
    ]


def test_abstract_keywords_and_publication_types_are_searched_and_shown():
    lead = make_review(
        [
            {"title": "A", "abstract": "We gave naproxen."},
            {"title": "B", "abstract": "Nothing here.", "keywords": ["Migraine Disorders"]},
            {"title": "C", "publication_types": ["Case Reports"]},
        ]
    )
    for q, title, word in [
        ("naproxen", "A", "naproxen"),
        ("migraine", "B", "Migraine"),
        ("case", "C", "Case"),
    ]:
        [hit] = search(lead, q)["results"]
        assert (hit["title"], marks(hit["snippet"])) == (title, [word])


@pytest.mark.parametrize("q", ['"quality of life"', "“Quality of lives” ", '"quality-of-life"'])
def test_a_phrase_matches_only_whole(q):
    lead = make_review(["Life of quality", "Quality of life and lives", "Quality of lives"])
    found = search(lead, q)["results"]
    assert found and all(hit["title"].startswith("Quality of") for hit in found)
    assert all(len(marks(hit["highlighted_title"])) == 3 for hit in found)


@pytest.mark.parametrize("q", ["", "  ", '"', '""', "?!*", "covid-19 AND (", "' OR 1=1", "😀", "<b>"])
def test_odd_queries_find_nothing_without_failing(q):
    assert search(make_review(["Aspirin"]), q, fusion="borda") == {
        "count": 0,
        "fusion": "borda",
        "results": [],
    }


@pytest.mark.parametrize(
    "options",
    [{"limit": 1001}, {"limit": 0}, {"fusion": "magic"}, {"q": '"a" "b" '.join(map(str, range(9))) + "\0"}],
)
def test_bad_options_are_refused(options):
    lead = make_review(1)
    assert api_as(lead).get(f"/api/reviews/{lead.review_id}/search/", options).status_code == 400


def test_a_review_without_citations_has_no_results():
    assert search(make_review(), "aspirin", fusion="borda")["results"] == []


def test_every_fusion_lifts_the_trial_and_keeps_the_same_citations():
    lead = make_review(
        [
            {"title": "Aspirin, aspirin", "abstract": CASE},
            {"title": "Aspirin tested", "abstract": f"Aspirin was given. {TRIAL}"},
            {"title": "Aspirin in passing", "abstract": f"{CASE} " * 9},
        ]
    )
    assert titles(lead, "aspirin")[0] == "Aspirin, aspirin"
    for fusion in FUSIONS.keys() - {"none"}:
        found = titles(lead, "aspirin", fusion=fusion)
        assert len(found) == 3
        if not fusion.endswith("borda"):  # Among three, ranks tie.
            assert found[0] == "Aspirin tested", fusion


@pytest.mark.parametrize("fusion", ["borda", "weighted_borda"])
def test_borda_puts_trials_at_the_top(lead, fusion):
    assert search(lead, "migraine", fusion=fusion)["results"][0]["design"] == "trial"


def test_filters_and_pages(lead):
    everything = search(lead, "migraine", limit=1000)
    ids = [hit["id"] for hit in everything["results"]]
    assert everything["count"] == len(ids) == 20
    assert [hit["id"] for hit in search(lead, "migraine", limit=5, offset=17)["results"]] == ids[17:]
    assert [hit["design"] for hit in search(lead, "migraine", design="trial")["results"]] == ["trial"] * 4
    say(lead, ids[0], "relevant")
    assert [hit["id"] for hit in search(lead, "migraine", unread=True)["results"]] == ids[1:]


def test_the_design_is_the_same_before_and_after_the_background_work(lead):
    before = search(lead, "migraine")
    work_off()
    assert search(lead, "migraine") == before


def test_new_citations_are_found(lead):
    assert titles(lead, "ibuprofen") == []
    add_citations(lead.review, ["Ibuprofen"])
    assert titles(lead, "ibuprofen") == ["Ibuprofen"]


def teach_that_trials_are_irrelevant(member):
    for number, citation in enumerate(citation_ids(member)[:20]):
        say(member, citation, "irrelevant" if number % 5 == 0 else "relevant")


def test_the_ranking_svm_learns_from_decisions(lead):
    assert search(lead, "migraine", fusion="svm")["fusion"] == PREFER_TRIALS
    teach_that_trials_are_irrelevant(lead)
    found = search(lead, "migraine", fusion="svm")
    assert found["fusion"] == "svm"
    assert [hit["design"] for hit in found["results"][-4:]] == ["trial"] * 4


@pytest.mark.parametrize("role", ["reviewer", "viewer"])
def test_others_decisions_change_nothing_for_a_blind_member(role):
    lead = make_review(citations(), policy="dual")
    blind, first, second = join(lead, role), join(lead), join(lead)
    before = search(blind, "migraine", fusion="svm", unread=True)
    teach_that_trials_are_irrelevant(first)
    teach_that_trials_are_irrelevant(second)
    assert search(blind, "migraine", fusion="svm", unread=True) == before


def test_citations_of_another_review_are_not_given(lead):
    [own, *_], [foreign] = citation_ids(lead), citation_ids(make_review(1))
    reply = api_as(lead).get(f"/api/reviews/{lead.review_id}/map/citations/", {"id": [foreign, own]})
    assert [citation["id"] for citation in reply.json()] == [own]


def test_the_number_of_queries_is_fixed(lead, django_assert_max_num_queries):
    work_off()
    with django_assert_max_num_queries(6):
        assert len(search(lead, "migraine asthma diabetes", fusion="svm", limit=1000)["results"]) == 60
