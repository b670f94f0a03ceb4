from datetime import timedelta

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from abstrackr_plus.accounts.models import User
from abstrackr_plus.reviews.actions.invitations import invite
from abstrackr_plus.reviews.models import Invitation
from abstrackr_plus.reviews.tasks import sweep
from tests.factories import api_as, citation_ids, join, make_review, make_user, outcome, say


def accept(user, link):
    api = APIClient()
    api.force_authenticate(user)
    return api.post("/api/reviews/join/", {"link": link})


def test_the_reply_does_not_tell_who_has_an_account():
    lead = make_review()
    known = make_user(email="known@example.org")
    url = f"/api/reviews/{lead.review_id}/"
    replies = [
        api_as(lead).post(f"{url}members/", {"email": f"{name}@Example.org"}) for name in ("known", "new")
    ]
    assert [reply.status_code for reply in replies] == [201, 201]
    assert replies[0].text.replace("known", "new") == replies[1].text
    assert known.memberships.get().role == "reviewer"
    assert [row["email"] for row in api_as(lead).get(f"{url}invitations/").json()["results"]] == [
        "new@example.org"
    ]


def test_an_invitation_is_mailed_where_there_is_a_mail_server(settings, mailoutbox):
    settings.SENDS_MAIL = True
    lead = make_review(title="Aspirin\nBcc: x@example.org")
    api_as(lead).post(f"/api/reviews/{lead.review_id}/members/", {"email": "new@example.org"})
    assert mailoutbox[0].recipients() == ["new@example.org"]
    assert f"http://testserver{Invitation.objects.get().path}" in mailoutbox[0].body


def test_a_link_lets_a_stranger_register_and_join(client):
    lead = make_review()
    to_register = client.post(invite(lead, "viewer").path).url
    fields = {
        "name": "Ben",
        "email": "ben@example.org",
        "password": "a long enough password",
        "experience": 2,
    }
    assert client.post(to_register, fields).url == f"/reviews/{lead.review_id}/"
    member = User.objects.get(name="Ben").memberships.get()
    assert (member.role, member.expertise) == ("viewer", 2)


@pytest.mark.parametrize("fault", ["expired", "revoked", "forged", "used", "someone else's"])
def test_a_bad_link_admits_nobody(fault):
    lead, user = make_review(), make_user()
    invitation = invite(lead, email="other@example.org" if fault in ("used", "someone else's") else "")
    if fault == "expired":
        invitation.expires_at = timezone.now() - timedelta(seconds=1)
        invitation.save()
    elif fault == "revoked":
        api_as(lead).delete(f"/api/reviews/{lead.review_id}/invitations/{invitation.pk}/")
    elif fault == "used":
        assert accept(make_user(email="other@example.org"), invitation.path).status_code == 200
    link = invitation.path[:-3] if fault == "forged" else invitation.path
    assert accept(user, link).status_code == 400
    assert not user.memberships.exists()


def test_someone_who_was_removed_cannot_come_back_by_the_old_link():
    lead, user = make_review(), make_user()
    link = invite(lead).path
    member = accept(user, link).json()["id"]
    api_as(lead).delete(f"/api/reviews/{lead.review_id}/members/{member}/")
    assert "You left this review" in accept(user, link).json()["detail"]


def test_a_reviewer_can_leave_but_remove_nobody_else_and_their_decisions_stay():
    lead = make_review(1)
    ada, ben = join(lead), join(lead)
    say(ada, *citation_ids(lead), "relevant")
    url = f"/api/reviews/{lead.review_id}/"
    assert api_as(ada).delete(f"{url}members/{ben.pk}/").status_code == 403
    assert api_as(ada).patch(f"{url}members/{ada.pk}/", {"role": "lead"}).status_code == 403
    assert api_as(ada).delete(f"{url}members/{ada.pk}/").status_code == 204
    assert api_as(ada).get(url).status_code == 404
    assert outcome(*citation_ids(lead)) == "included"


def test_the_last_lead_stays():
    lead = make_review()
    url = f"/api/reviews/{lead.review_id}/members/{lead.pk}/"
    assert "needs a lead" in api_as(lead).delete(url).json()["detail"]
    assert "needs a lead" in api_as(lead).patch(url, {"role": "viewer"}).json()["detail"]
    lead.refresh_from_db()
    assert lead.is_lead
    assert lead.left_at is None


def test_the_page_changes_a_member_and_logs_it(client):
    lead = make_review()
    ada = join(lead)
    client.force_login(lead.user)
    fields = {"role": "reviewer", "expertise": 7, "share": 30, "quota": 500, "due": "2030-05-01"}
    client.post(f"/reviews/{lead.review_id}/team/{ada.pk}/", fields)
    ada.refresh_from_db()
    assert (ada.expertise, ada.share, ada.quota, str(ada.due)) == (7, 30, 500, "2030-05-01")
    assert lead.review.events.filter(text__contains="expertise from “0” to “7”").exists()


def test_the_most_experienced_reviewer_takes_over_from_a_deactivated_lead():
    lead = make_review(1)
    join(lead), join(lead, "viewer", experience=9)
    senior = join(lead, experience=2)
    sweep()
    assert list(lead.review.members.filter(role="lead")) == [lead]
    User.objects.filter(pk=lead.user_id).update(is_active=False)
    sweep()
    assert list(lead.review.members.present().filter(role="lead")) == [senior]
