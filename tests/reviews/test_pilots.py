from tests.factories import api_as, join, make_review, outcome


def screen_all(member, labels):
    api, url = api_as(member), f"/api/reviews/{member.review_id}/"
    served = []
    for label in labels:
        served.append(api.post(f"{url}next/").json()["citation"]["id"])
        api.post(f"{url}decisions/", {"citation": served[-1], "label": label})
    return served


def test_everyone_reads_the_same_citations_and_then_sees_agreement():
    lead = make_review(12)
    ada = join(lead)
    url = f"/api/reviews/{lead.review_id}/pilots/"
    api_as(lead).post(url, {"size": 4})
    first = screen_all(lead, ["relevant", "relevant", "irrelevant", "irrelevant"])
    [under_way] = api_as(ada).get(url).json()["results"]
    assert under_way["left"] == {str(lead.pk): 0, str(ada.pk): 4}
    assert under_way["agreement"] is None
    assert "finished the pilot" in api_as(lead).post(url.replace("pilots", "next")).json()["message"]

    assert screen_all(ada, ["relevant", "irrelevant", "irrelevant", "irrelevant"]) == first
    [ended] = api_as(ada).get(url).json()["results"]
    assert (ended["agreement"]["observed"], ended["agreement"]["kappa"]) == (0.75, 0.5)
    assert [row["citation"] for row in ended["disagreements"]] == [first[1]]
    assert [outcome(citation) for citation in first] == ["included", "conflict", "excluded", "excluded"]

    api_as(lead).post(url, {"size": 2})
    assert not set(screen_all(ada, ["relevant"] * 2)) & set(first)


def test_a_round_ended_early_shows_nothing_to_one_who_has_yet_to_read():
    lead = make_review(3, policy="dual")
    ada, ben = join(lead), join(lead)
    url = f"/api/reviews/{lead.review_id}/pilots/"
    api_as(lead).post(url, {"size": 2})
    screen_all(lead, ["relevant", "relevant"])
    screen_all(ada, ["irrelevant"])
    assert len(api_as(lead).post(f"{url}end/").json()["disagreements"]) == 1
    [seen] = api_as(ben).get(url).json()["results"]
    assert (seen["agreement"], seen["disagreements"]) == (None, [])


def test_a_round_needs_enough_citations():
    lead = make_review(3)
    reply = api_as(lead).post(f"/api/reviews/{lead.review_id}/pilots/", {"size": 4})
    assert "there are 3" in reply.json()["detail"]
