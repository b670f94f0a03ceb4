import pytest

from abstrackr_plus.reviews.actions.import_undoing import undo_import
from abstrackr_plus.reviews.actions.leases import serve
from abstrackr_plus.reviews.actions.merges import merge_citations
from abstrackr_plus.reviews.models import Citation, Decision, Import, Tag
from tests.explore.samples import citations
from tests.factories import api_as, citation_ids, join, make_review, outcome, say, work_off


class Explorer:
    def __init__(self, member, **seed):
        self.api = api_as(member)
        reply = self.api.post(f"/api/reviews/{member.review_id}/explorations/", seed)
        assert reply.status_code == 201, reply.data
        self.first = reply.json()
        self.url = f"/api/reviews/{member.review_id}/explorations/{self.first['id']}/"

    def get(self):
        return self.api.get(self.url).json()

    def post(self, action, **body):
        reply = self.api.post(f"{self.url}{action}/", body)
        assert reply.status_code in (200, 201), reply.data
        return reply.json()


def ids(cards):
    return [card["id"] for card in cards]


def subjects(cards):
    return [card["title"].split()[0] for card in cards]


def terms(workspace):
    return [term["text"] for term in workspace["terms"]]


@pytest.mark.parametrize("method", ["rocchio", "bm25"])
def test_suggestions_resemble_the_seed_and_follow_the_feedback(method):
    lead = make_review(citations(40))
    explorer = Explorer(lead, text="Is wheeze linked to insulin?", method=method)
    batch = explorer.first["suggestions"]
    assert len(batch) == 30 and set(subjects(batch)) == {"Asthma", "Diabetes"}
    for card in batch[:16]:
        explorer.post(
            "sort", citation=card["id"], label="relevant" if "Asthma" in card["title"] else "irrelevant"
        )
    following = explorer.post("more")
    assert set(subjects(following["suggestions"][:15])) == {"Asthma"}
    assert not set(ids(following["suggestions"])) & set(ids(batch[:16]))
    assert "asthma" in terms(following)


def test_a_citation_or_the_protocol_can_be_the_seed(lead):
    seed = citation_ids(lead)[25]
    batch = Explorer(lead, citation=seed).first["suggestions"]
    assert seed not in ids(batch) and subjects(batch[:10]) == ["Asthma"] * 10
    assert set(subjects(Explorer(lead, protocol=True).first["suggestions"])) == {"Migraine"}


def test_bad_seeds_are_refused(lead):
    url, [foreign] = f"/api/reviews/{lead.review_id}/explorations/", citation_ids(make_review(1))
    assert api_as(lead).post(url, {"citation": foreign}).status_code == 404
    assert api_as(lead).post(url, {"text": "aspirin", "protocol": True}).status_code == 400
    assert Explorer(lead, text="zzzz " + "x" * 600).first["suggestions"] == []


def test_asking_for_more_without_sorting_goes_on_and_then_starts_over(lead):
    explorer = Explorer(lead, text="migraine asthma")
    first, second, third = explorer.first, explorer.post("more"), explorer.post("more")
    assert sorted(ids(first["suggestions"] + second["suggestions"])) == citation_ids(lead)[:40]
    assert third["suggestions"] == first["suggestions"]


@pytest.mark.parametrize("method", ["rocchio", "bm25"])
def test_a_struck_term_leaves_the_query_until_it_is_put_back(lead, method):
    explorer = Explorer(lead, text="migraine asthma", method=method)
    struck = explorer.post("strike", term="Migraines")
    assert (terms(struck), struck["struck"]) == (["asthma"], ["Migraines"])
    assert set(subjects(struck["suggestions"])) == {"Asthma"}
    assert set(terms(explorer.post("strike", term="migraine", struck=False))) == {"asthma", "migraine"}


def test_sorting_is_a_decision_picked_by_hand_even_of_the_citation_being_screened(lead):
    work_off()
    citation = serve(lead)[0].standing.citation_id
    explorer = Explorer(lead)
    for _ in range(2):
        explorer.post("sort", citation=citation, label="relevant", key="once")
    assert [decision.served_as for decision in Decision.objects.all()] == ["hand"]
    assert outcome(citation) == "included"


def test_bins_and_timeline_are_there_on_return(lead):
    explorer = Explorer(lead, text="migraine")
    kept, moved, undone, changed_elsewhere = ids(explorer.first["suggestions"][:4])
    for citation in (kept, moved, undone, changed_elsewhere):
        explorer.post("sort", citation=citation, label="relevant")
    explorer.post("sort", citation=moved, label="irrelevant")
    assert explorer.post("sort", citation=undone, label="")["status"] == "unread"
    say(lead, changed_elsewhere, "irrelevant")
    explorer.api.patch(explorer.url, {"method": "bm25"})
    resumed = explorer.get()
    assert (ids(resumed["relevant"]), ids(resumed["irrelevant"])) == ([kept], [changed_elsewhere, moved])
    assert [step["text"] or step["label"] for step in resumed["timeline"]] == [
        *("Got 30 suggestions", "Switched to BM25", "", "irrelevant", *["relevant"] * 4),
        *("Got 20 suggestions", "Started from “migraine”"),
    ]


def test_deleting_an_exploration_keeps_its_decisions(lead):
    explorer, [citation, *_] = Explorer(lead, text="migraine"), citation_ids(lead)
    explorer.post("sort", citation=citation, label="irrelevant")
    assert explorer.api.delete(explorer.url).status_code == 204
    assert outcome(citation) == "excluded"


def test_a_selection_is_tagged_and_screened_next(lead):
    work_off()
    explorer, chosen = Explorer(lead), citation_ids(lead)[-3:]
    foreign = citation_ids(make_review(1))
    assert explorer.post("tag", citations=chosen + foreign, name="Diet") == {"count": 3}
    assert sorted(Tag.objects.filter(name="diet").values_list("citation", flat=True)) == chosen
    say(lead, chosen[0], "irrelevant")
    assert explorer.post("screen-next", citations=chosen + foreign) == {"count": 2}
    hand = serve(lead, prefetch=True)
    assert {(lease.standing.citation_id, lease.served_as) for lease in hand} == {
        (pk, "hand") for pk in chosen[1:]
    }


def test_explorations_are_private_and_viewers_have_none(lead):
    explorer, url = Explorer(join(lead)), f"/api/reviews/{lead.review_id}/explorations/"
    assert api_as(lead).get(explorer.url).status_code == 404
    assert api_as(lead).get(url).json()["results"] == []
    assert api_as(join(lead, "viewer")).post(url, {}).status_code == 403


@pytest.mark.parametrize(("policy", "offered"), [("single", 19), ("dual", 20), ("targeted", 20)])
def test_what_others_decided_is_left_out_only_where_that_gives_nothing_away(policy, offered):
    lead = make_review(citations(), policy=policy)
    say(join(lead), citation_ids(lead)[0], "relevant")
    batch = Explorer(join(lead), text="migraine").first["suggestions"]
    assert [card["status"] for card in batch] == ["unread"] * offered


def test_the_number_of_queries_is_fixed(lead, django_assert_max_num_queries):
    explorer = Explorer(lead, text="migraine")
    for number, citation in enumerate(citation_ids(lead)[:10]):
        explorer.post("sort", citation=citation, label=["relevant", "irrelevant"][number % 2])
    with django_assert_max_num_queries(30):
        explorer.post("more")


def test_an_exploration_follows_a_merge(lead):
    explorer = Explorer(lead, text="migraine")
    sorted_copy, kept, suggested_copy = ids(explorer.first["suggestions"][:3])
    explorer.post("sort", citation=sorted_copy, label="relevant")
    for copy in (sorted_copy, suggested_copy):
        merge_citations(lead, Citation(pk=kept), Citation(pk=copy))
    resumed = explorer.get()
    assert ids(resumed["relevant"]) == [kept]
    assert not {sorted_copy, suggested_copy} & set(ids(resumed["suggestions"]))


def test_suggestions_do_not_keep_an_import_from_being_undone(lead):
    explorer = Explorer(lead, citation=citation_ids(lead)[0])
    undo_import(lead, Import.objects.get())
    work_off()
    assert not Citation.objects.exists()
    assert explorer.get()["suggestions"] == explorer.post("more")["suggestions"] == []
