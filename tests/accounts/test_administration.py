import pytest
from django.test import Client

from abstrackr_plus.accounts.models import User
from abstrackr_plus.accounts.tokens import issue_token
from abstrackr_plus.reviews.actions.decisions import Answer, decide
from abstrackr_plus.reviews.models import Decision
from tests.factories import make_review, make_user

ACCOUNTS = "/admin/accounts/user/"


@pytest.mark.parametrize(
    "url",
    [
        "/administration/",
        "/administration/registration/",
        "/administration/invitations/1/revoke/",
        "/administration/work/",
        "/administration/work/reviews.import/1/retry/",
        "/api/site/",
        "/api/site/invitations/",
        ACCOUNTS,
    ],
)
def test_administration_is_for_administrators(client, url):
    client.force_login(make_user())
    assert client.get(url, follow=True).status_code == 403
    assert client.post(url, follow=True).status_code == 403


def test_deactivating_shuts_someone_out_and_keeps_their_decisions(client, administrator):
    lead = make_review(citations=1)
    decide(lead, Answer(citation=lead.review.citations.get().pk, label="relevant", key="one"))
    client.force_login(lead.user)
    script = Client(headers={"Authorization": f"Token {issue_token(lead.user, 'Script')[1]}"})

    administrator.post(
        ACCOUNTS, {"action": "deactivate", "_selected_action": [lead.user_id, administrator.user.pk]}
    )

    assert client.get("/api/me/").status_code == script.get("/api/me/").status_code == 401
    assert Decision.objects.count() == 1
    assert administrator.get(ACCOUNTS).status_code == 200


def test_an_account_cannot_be_deleted(administrator):
    assert administrator.post(f"{ACCOUNTS}{make_user().pk}/delete/", {"post": "yes"}).status_code == 403


def test_adding_an_account_gives_a_link_for_its_password(administrator):
    form = {"email": "Ben@Example.org", "experience": 0, "is_active": "on"}
    assert "/password/reset/key/" in administrator.post(f"{ACCOUNTS}add/", form, follow=True).text
    assert not User.objects.get(email="ben@example.org").has_usable_password()
    assert "already exists" in administrator.post(f"{ACCOUNTS}add/", form).text
