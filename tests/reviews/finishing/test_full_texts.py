import pytest
from django.core.files.base import ContentFile

from abstrackr_plus.reviews.actions.merges import merge_citations, undo_merge
from abstrackr_plus.reviews.actions.team import set_looking
from abstrackr_plus.reviews.models import Citation
from abstrackr_plus.reviews.models.full_text import FullText
from tests.factories import add_citations, api_as, join, make_review, outcome, say, work_off
from tests.finishing import assess, call, paper, pdf_bytes, pdf_of, read, search, send_pdf


@pytest.fixture
def lead():
    return make_review()


@pytest.fixture
def ids(lead):
    """Papers 0 to 2 are sought, and 4 was excluded on its abstract."""
    ids = search(lead, [0, 1, 2, 4])
    for number, citation in ids.items():
        say(lead, citation, "irrelevant" if number == 4 else "relevant")
    return ids


def listed(member, query=""):
    return {row["citation"]["id"]: row for row in read(member, f"full-texts/?{query}")["results"]}


def test_a_pdf_is_read_and_served_to_members_only(lead, ids):
    path = f"full-texts/{ids[0]}/"
    assert send_pdf(lead, f"{path}pdf/", pdf_of(0)).status_code == 200
    work_off()
    viewer, outsider = join(lead, "viewer"), api_as(make_review())
    response = call(viewer, "get", f"{path}pdf/")
    assert response.getvalue() == pdf_of(0)
    assert (response["Content-Type"], response["X-Frame-Options"]) == ("application/pdf", "SAMEORIGIN")
    assert paper(0)["abstract"] in read(viewer, f"{path}text/")["text"]
    assert outsider.get(f"/api/reviews/{lead.review_id}/{path}pdf/").status_code == 404
    assert send_pdf(viewer, f"{path}pdf/", pdf_of(1)).status_code == 403
    assert list(listed(viewer, "has_pdf=true")) == [ids[0]]
    assert list(listed(viewer, "has_pdf=false&q=TOPIRAMATE")) == [ids[1]]


def test_a_bulk_upload_attaches_only_what_is_certain(lead, ids):
    files = {
        "a.pdf": pdf_of(0),
        "copy of a.pdf": pdf_of(0),
        "b.pdf": pdf_bytes("Erratum", paper(1)["title"], paper(1)["doi"]),
        "excluded.pdf": pdf_of(4),
        "sign-in.pdf": b"<html><script>alert(1)</script>",
    }
    sent = {"file": [ContentFile(content, name=name) for name, content in files.items()]}
    assert (
        "sign-in.pdf is not a PDF" in call(lead, "post", "pdfs/", sent, format="multipart").data["refused"][0]
    )
    work_off()
    first, doubtful, stray = read(lead, "pdfs/")["results"]
    assert (first["citation"], first["matched_by"]) == (ids[0], "The DOI on the first page")
    assert (doubtful["citation"], [row["citation"] for row in doubtful["possible_matches"]]) == (
        None,
        [ids[1]],
    )
    assert (stray["citation"], stray["possible_matches"]) == (None, [])

    assert call(lead, "put", f"pdfs/{doubtful['id']}/", {"citation": ids[1]}).data["pdf"]["name"] == "b.pdf"
    say(lead, ids[4], "relevant")
    call(lead, "post", "pdfs/match/")
    work_off()
    assert listed(lead)[ids[4]]["pdf"]["name"] == "excluded.pdf"


def test_a_pdf_is_never_replaced_or_put_back_unasked(lead, ids, django_capture_on_commit_callbacks):
    send_pdf(lead, f"full-texts/{ids[0]}/pdf/", pdf_bytes("The author's manuscript"), "first.pdf")
    send_pdf(lead, "pdfs/", pdf_of(0), "second.pdf")
    work_off()
    assert listed(lead)[ids[0]]["pdf"]["name"] == "first.pdf"
    second = FullText.objects.get(name="second.pdf")
    call(lead, "put", f"pdfs/{second.pk}/", {"citation": ids[0]})
    assert call(lead, "delete", f"pdfs/{second.pk}/").status_code == 409
    call(lead, "delete", f"full-texts/{ids[0]}/pdf/")
    call(lead, "post", "pdfs/match/")
    work_off()
    assert [pdf["citation"] for pdf in read(lead, "pdfs/")["results"]] == [None, None]
    with django_capture_on_commit_callbacks(execute=True):
        assert call(lead, "delete", f"pdfs/{second.pk}/").status_code == 204
    assert not second.file.storage.exists(second.file.name)


def test_a_pdf_and_a_study_follow_a_merge(lead, ids):
    send_pdf(lead, f"full-texts/{ids[1]}/pdf/", pdf_of(1))
    call(lead, "post", "studies/", {"citations": [ids[1], ids[2]], "name": "PREVENT"})
    merge = merge_citations(lead, Citation(pk=ids[0]), Citation(pk=ids[1]))
    assert read(lead, f"full-texts/{ids[0]}/pdf/") == pdf_of(1)
    assert listed(lead)[ids[0]]["study"]["name"] == "PREVENT"
    undo_merge(lead, merge)
    assert list(listed(lead, "has_pdf=true")) == [ids[1]]


def test_a_report_that_is_not_retrieved_leaves_the_queue_until_its_pdf_comes(lead, ids):
    assert call(lead, "post", "next/", {"stage": "full_text"}).data["citation"]["id"] == ids[0]
    report = call(lead, "post", f"full-texts/{ids[0]}/not-retrieved/", {"note": "No reply"}).data
    assert (report["outcome"], report["retrieval_note"]) == ("not_retrieved", "No reply")
    assert call(lead, "post", "next/", {"stage": "full_text"}).data["citation"]["id"] == ids[1]
    assert send_pdf(lead, f"full-texts/{ids[0]}/pdf/", pdf_of(0)).data["outcome"] == "unscreened"
    assert call(lead, "post", f"full-texts/{ids[0]}/not-retrieved/").status_code == 409


def test_not_retrieved_cannot_overrule_a_decision(lead, ids):
    assess(lead, ids[0])
    assert call(join(lead), "post", f"full-texts/{ids[0]}/not-retrieved/").status_code == 409
    assert outcome(ids[0], "full_text") == "pending"


def test_linking_joins_studies_and_unlinking_dissolves_one(lead, ids):
    call(lead, "post", "studies/", {"citations": [ids[0], ids[1]]})
    call(lead, "post", "studies/", {"citations": [ids[1], ids[2]]})
    assert len({row["study"]["id"] for row in listed(lead).values()}) == 1
    assert call(lead, "post", "studies/", {"citations": [ids[0], ids[4]]}).status_code == 404
    for number in (0, 1):
        call(lead, "delete", f"full-texts/{ids[number]}/study/")
    assert not lead.review.studies.exists()


def test_the_lead_orders_the_reasons_and_one_in_use_stays(lead, ids):
    added = call(lead, "post", "exclusion-reasons/", {"text": "Not  in humans"}).data
    assert call(lead, "post", "exclusion-reasons/", {"text": "not in HUMANS"}).status_code == 409
    call(lead, "patch", f"exclusion-reasons/{added['id']}/", {"position": 0})
    assess(lead, ids[0], reason=0)
    first, second, *_ = read(lead, "exclusion-reasons/")["results"]
    assert (first["text"], second["text"]) == ("Not in humans", "Wrong population")
    assert call(lead, "delete", f"exclusion-reasons/{first['id']}/").status_code == 409
    assert call(join(lead), "delete", f"exclusion-reasons/{second['id']}/").status_code == 403
    assert call(lead, "delete", f"exclusion-reasons/{second['id']}/").status_code == 204


def test_a_reason_is_hidden_until_the_member_has_assessed_the_report(lead, ids):
    for reader in (join(lead), join(lead)):
        assess(reader, ids[0], reason=1)
    row = listed(lead)[ids[0]]
    assert (row["outcome"], row["exclusion_reason"]) == ("unscreened", "")
    assert listed(lead, "state=excluded") == {}
    assert listed(reader)[ids[0]]["exclusion_reason"] == "Wrong intervention or exposure"


def test_someone_blind_on_abstracts_cannot_tell_which_reports_are_sought(client):
    lead = make_review(policy="dual")
    ids, other, blind = search(lead, [0, 1, 4]), join(lead), join(lead)
    for reader in (lead, other):
        say(reader, ids[0], "relevant")
        say(reader, ids[4], "irrelevant")
    send_pdf(lead, "pdfs/", pdf_bytes("Unplaced"), "telling name.pdf")
    for number in (0, 4):
        send_pdf(blind, "pdfs/", pdf_of(number))
        assert call(blind, "get", f"full-texts/{ids[number]}/").status_code == 404
    work_off()
    assert listed(blind) == {}
    assert [(pdf["citation"], pdf["possible_matches"]) for pdf in read(blind, "pdfs/")["results"]] == [
        (None, [])
    ] * 2
    client.force_login(blind.user)
    for page in ("full-text/", "full-text/pdfs/", "report/"):
        text = client.get(f"/reviews/{lead.review_id}/{page}").text
        assert "aspirin for acute" not in text and "telling name" not in text

    assert call(blind, "post", "next/", {"stage": "full_text"}).data["citation"]["id"] == ids[0]
    assert list(listed(blind)) == [ids[0]]
    set_looking(lead, True)
    assert read(lead, "pdfs/")["count"] == 3


@pytest.mark.parametrize(("page", "most"), [("full-text/", 20), ("report/", 60)])
def test_pages_make_no_query_for_each_report(client, django_assert_max_num_queries, page, most):
    lead = make_review(full_text_policy="single")
    for citation in add_citations(lead.review, 30):
        say(lead, citation, "relevant")
        assess(lead, citation, reason=citation % 2 or None)
    client.force_login(lead.user)
    with django_assert_max_num_queries(most):
        assert client.get(f"/reviews/{lead.review_id}/{page}").status_code == 200


def test_the_pages_place_a_pdf_name_a_study_and_edit_the_reasons(client, lead, ids):
    client.force_login(lead.user)
    base, reason = f"/reviews/{lead.review_id}/full-text/", lead.review.exclusion_reasons.last()
    pdf = send_pdf(lead, "pdfs/", pdf_bytes(), "scan.pdf").data["pdfs"][0]["id"]
    assert "Choose the report that" in client.get(base, {"pdf": pdf}).text
    client.post(f"{base}pdfs/{pdf}/", {"citation": ids[2]})
    client.post(f"{base}link/", {"citation": [ids[1], ids[2]], "name": "PREVENT"})
    assert paper(2)["title"] in client.get(f"{base}{ids[1]}/").text
    client.post(f"{base}{ids[1]}/unlink/")
    assert [(row["study"]["name"], row["pdf"]["id"]) for row in listed(lead).values() if row["study"]] == [
        ("PREVENT", pdf)
    ]
    client.post(f"{base}reasons/{reason.pk}/", {"text": "Not a trial", "position": 0})
    client.post(f"{base}reasons/", {"text": "Retracted"})
    assert [str(one) for one in lead.review.exclusion_reasons.all()][::5] == ["Not a trial", "Retracted"]
    assert client.post(f"{base}reasons/", {"text": " "}).status_code == 400
