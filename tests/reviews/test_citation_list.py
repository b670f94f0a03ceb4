import re

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews.actions import bulk_tags
from abstrackr_plus.reviews.actions.changes import changing, renew_corpus
from abstrackr_plus.reviews.actions.merges import merge_citations
from abstrackr_plus.reviews.actions.remarks import set_tags, write_note
from abstrackr_plus.reviews.models import Citation, Decision
from abstrackr_plus.reviews.queries.exports import FORMATS
from abstrackr_plus.reviews.search import index
from abstrackr_plus.reviews.tasks import sweep
from tests.factories import add_citations, api_as, citation_ids, join, make_review, outcome, say, work_off

CITATIONS = [
    {"title": "Aspirin in children", "abstract": "COVID-19 was rare.", "year": 2021, "design": "trial"},
    {"title": "Aspirin (low dose) in rats", "authors": ["Müller, Jörg"], "year": 1999, "pmid": "777"},
    {
        "title": "Children in rates of migraine",
        "abstract": "A",
        "keywords": ["Triptans"],
        "doi": "10.1000/x.1",
    },
]


def found(member, **filters):
    """The positions, from 1, of the listed citations in their imports."""
    response = api_as(member).get(f"/api/reviews/{member.review_id}/citations/", filters)
    assert response.status_code == 200, response.content
    assert response.data["count"] == len(response.data["results"])
    return [int(row["source_id"]) for row in response.data["results"]]


def test_searching():
    lead = make_review(CITATIONS)
    make_review(CITATIONS)
    wanted = {
        "ASPIRIN child": [1],
        '"child"': [],
        "“in children”": [1],
        "covid-19": [1],
        "muller jörg": [2],
        "triptan": [3],
        "rat": [],
        "rat*": [2, 3],
        "PMID: 777": [2],
        "https://doi.org/10.1000/X.1": [3],
        "Aspirin (low dose in rats.": [2],
        "(rats OR migraine) AND NOT aspirin": [3],
        "title:aspirin NEAR": [],
        "?": [],
    }
    assert {query: found(lead, q=query) for query in wanted} == wanted


def test_any_search_gives_citations_or_a_reason():
    review = make_review(CITATIONS).review
    pieces = st.sampled_from(["AND", "OR", "NOT", "(", ")", '"', "*", "rats", "-", "^", ":", "“", "é", "a_b"])

    @given(st.lists(pieces, max_size=8), st.sampled_from(["", " "]))
    def search(words, between):
        try:
            assert set(index.matching_ids(review, between.join(words))) <= set(
                citation_ids(review.members.get())
            )
        except Refusal as refusal:
            assert "brackets" in str(refusal)

    search()


def test_the_search_follows_new_and_changed_citations(monkeypatch):
    monkeypatch.setattr(index, "BATCH", 2)
    lead = make_review(CITATIONS)
    assert found(lead, q="aspirin") == [1, 2]
    add_citations(lead.review, [{"title": "More aspirin", "source_id": "4"}])
    with changing(lead.review):
        Citation.objects.filter(source_id="1").update(title="Placebo")
        renew_corpus(lead.review)
    assert (found(lead, q="aspirin"), found(lead, q="placebo")) == ([2, 4], [1])


def test_a_search_that_is_not_ready_says_so_and_a_worker_finishes_it(monkeypatch):
    monkeypatch.setattr(index, "BATCH", 1)
    monkeypatch.setattr(index, "PATIENCE_SECONDS", -1)
    lead = make_review(CITATIONS)
    assert api_as(lead).get(f"/api/reviews/{lead.review_id}/citations/?q=children").status_code == 503
    work_off()
    assert found(lead, q="children") == [1, 3]


def test_a_search_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(index, "LONGEST_SEARCH_SECONDS", -1)
    monkeypatch.setattr(index, "STEPS_BETWEEN_CHECKS", 1)
    with pytest.raises(Refusal, match="too broad"):
        index.matching_ids(make_review(CITATIONS).review, "a*")


def test_filtering_and_ordering():
    lead = make_review(CITATIONS)
    ann = join(lead)
    first, second, third = citation_ids(lead)
    say(lead, first, "relevant")
    say(ann, second, "irrelevant")
    set_tags(ann, third, ["Check again"])
    wanted = [
        ({"outcome": "included"}, [1]),
        ({"outcome": ["included", "excluded"]}, [1, 2]),
        ({"outcome": "excluded,unscreened"}, [2, 3]),
        ({"full_text_outcome": "unscreened"}, [1]),
        ({"reviewer": ann.pk}, [2]),
        ({"reviewer": ann.pk, "decision": "relevant"}, []),
        ({"tag": "check Again"}, [3]),
        ({"year_from": 1999, "year_to": 2020}, [2]),
        ({"no_abstract": "true"}, [2]),
        ({"design": "trial", "q": "aspirin"}, [1]),
        ({"order": "oldest"}, [2, 1, 3]),
        ({"order": "newest", "outcome": ""}, [1, 2, 3]),
        ({"order": "title"}, [2, 1, 3]),
    ]
    assert [(filters, found(lead, **filters)) for filters, _ in wanted] == wanted


def test_a_merged_citation_comes_from_both_of_its_sources():
    lead = make_review(CITATIONS)
    keep = citation_ids(lead)[0]
    [again] = add_citations(lead.review, [{"title": "Aspirin in children", "source_id": "4"}])
    merge_citations(lead, *lead.review.citations.filter(pk__in=[keep, again]).order_by("pk"))
    assert found(lead, source=lead.review.imports.latest("pk").pk) == [1]
    assert (found(lead), found(lead, outcome="duplicate")) == ([1, 2, 3], [4])
    sources = api_as(lead).get(f"/api/reviews/{lead.review_id}/citations/{keep}/").data["sources"]
    assert [source["citation"] for source in sources] == [keep, again]


def test_another_reviews_citations_and_sources_stay_out():
    lead, other = make_review(1), make_review(1)
    foreign = citation_ids(other)[0]
    api, url = api_as(lead), f"/api/reviews/{lead.review_id}/citations/"
    assert api.get(f"{url}{foreign}/").status_code == 404
    assert api.post(f"{url}tags/", {"name": "x", "citations": [foreign]}).data == {"count": 0}
    assert found(lead, source=other.review.imports.get().pk) == []


def test_bulk_tagging(monkeypatch):
    lead = make_review(CITATIONS)
    ann = join(lead)
    url = f"/api/reviews/{lead.review_id}/citations/tags/"
    assert api_as(ann).post(f"{url}?q=aspirin", {"name": "ASA", "matching": True}).data == {"count": 2}
    assert api_as(lead).post(url, {"name": "asa", "matching": True, "remove": True}).data == {"count": 0}
    removal = {"name": "asa", "citations": citation_ids(lead)[:1], "remove": True}
    assert api_as(ann).post(url, removal).data == {"count": 1}
    assert api_as(ann).post(url, {"name": "asa"}).status_code == 400
    monkeypatch.setattr(bulk_tags, "MOST_AT_ONCE", 2)
    assert api_as(ann).post(url, {"name": "asa", "matching": True}).status_code == 400
    assert found(lead, tag="asa") == [2]


def test_deciding_by_hand_twice_is_one_decision(client):
    lead = make_review(1)
    [citation] = citation_ids(lead)
    client.force_login(lead.user)
    url = reverse("decide-citation", args=[lead.review_id, citation])
    for label in ("relevant", "relevant"):
        client.post(url, {"label": label})
    assert (Decision.objects.get().served_as, outcome(citation)) == ("hand", "included")
    client.post(url, {"label": ""})
    assert outcome(citation) == "unscreened"


def test_the_pages_make_a_fixed_number_of_queries(client, django_assert_max_num_queries):
    lead = make_review(60)
    for citation in citation_ids(lead)[:20]:
        say(lead, citation, "relevant")
        write_note(lead, citation, "Seen")
    client.force_login(lead.user)
    client.get(reverse("citations", args=[lead.review_id]))
    with django_assert_max_num_queries(15):
        assert "60 citations" in client.get(reverse("citations", args=[lead.review_id])).text
    with django_assert_max_num_queries(13):
        assert "Seen" in client.get(reverse("citation", args=[lead.review_id, citation])).text


def everything_shown(client, member, others):
    """Every list, count, page and export, under each filter and order that might tell something."""
    review, shown = member.review_id, {}
    filters = [
        "",
        "outcome=included,excluded,pending,conflict",
        "outcome=unscreened",
        "full_text_outcome=included,unscreened",
        *(f"reviewer={other.pk}" for other in others),
        "decision=relevant&order=newest",
        "tag=secret",
        "q=secret",
    ]
    urls = [
        f"/api/reviews/{review}/{call}?{query}" for call in ("citations/", "export.csv") for query in filters
    ]
    urls += [f"/reviews/{review}/export.{extension}" for extension in FORMATS.keys() - {"xlsx"}]
    urls += [f"/reviews/{review}/{name}/" for name in ("citations", "exports")]
    urls += [f"{api}/reviews/{review}/citations/{pk}/" for pk in citation_ids(member) for api in ("", "/api")]
    client.force_login(member.user)
    for url in urls:
        response = client.get(url)
        assert response.status_code == 200, url
        shown[url] = re.sub(rb"[A-Za-z0-9]{64}", b"token", response.getvalue())
    return shown


@pytest.mark.parametrize(("policy", "role"), [("dual", "reviewer"), ("targeted", "viewer"), ("dual", "lead")])
def test_nothing_that_a_blind_member_sees_changes_when_others_work(client, policy, role):
    lead = make_review(4, policy=policy, full_text_policy="single")
    blind = lead if role == "lead" else join(lead, role)
    others = ann, bo = join(lead), join(lead)
    own, included, disputed, read_once = citation_ids(lead)
    if blind.screens:
        say(blind, own, "irrelevant")
    before = everything_shown(client, blind, others)
    for member, citation, label in [
        (ann, included, "relevant"),
        (bo, included, "relevant"),
        (ann, disputed, "relevant"),
        (bo, disputed, "irrelevant"),
        (ann, read_once, "irrelevant"),
    ]:
        say(member, citation, label)
        write_note(member, citation, "secret")
        set_tags(member, citation, ["secret"])
    say(ann, included, "relevant", stage="full_text")
    write_note(ann, included, "secret", "full_text")
    set_tags(ann, included, ["secret"], "full_text")
    assert everything_shown(client, blind, others) == before


def test_deciding_a_citation_shows_what_others_said_of_it():
    lead = make_review(2, policy="dual")
    ann, bo = join(lead), join(lead)
    for citation in citation_ids(lead):
        say(ann, citation, "relevant")
        set_tags(ann, citation, ["secret"])
    say(bo, citation, "irrelevant")
    assert found(bo, tag="secret") == found(bo, reviewer=ann.pk) == found(bo, outcome="conflict") == [2]


def test_a_blind_member_cannot_list_the_known_relevant_studies():
    lead = make_review(1, policy="dual")
    lead.review.imports.update(known_relevant=True)
    source = lead.review.imports.get().pk
    assert (found(lead, source=source), found(join(lead), source=source)) == ([1], [])


def test_a_blind_member_cannot_find_the_known_relevant_studies_by_elimination():
    lead = make_review(1, policy="dual")
    lead.review.imports.update(known_relevant=True)
    add_citations(lead.review, 1)
    search = lead.review.imports.get(known_relevant=False).pk
    assert (len(found(lead, source=search)), found(join(lead), source=search)) == (1, [])


def test_a_new_import_is_indexed_before_anyone_searches(monkeypatch):
    lead = make_review(CITATIONS)
    sweep()
    work_off()
    monkeypatch.delattr(index, "_advance")
    assert index.matching_ids(lead.review, CITATIONS[0]["title"])
