from django.test import Client

from abstrackr_plus.accounts.models import Token
from abstrackr_plus.accounts.tokens import issue_token
from tests.factories import make_user


def holder_of(secret):
    return Client(headers={"Authorization": f"Token {secret}"})


def test_a_token_is_shown_once_stored_hashed_and_revocable(client):
    client.force_login(make_user())
    made = client.post("/api/tokens/", {"name": "Script"}).json()
    script = holder_of(made["token"])

    [listed] = script.get("/api/tokens/").json()["results"]
    assert (listed["name"], listed["token"]) == ("Script", None)
    assert listed["last_used_on"]
    assert made["token"] not in str(Token.objects.values().get())

    assert client.delete(f"/api/tokens/{made['id']}/").status_code == 204
    assert script.get("/api/me/").status_code == 401


def test_nobody_sees_or_revokes_the_token_of_another(client):
    token, _ = issue_token(make_user(), "Theirs")
    client.force_login(make_user())
    assert client.get("/api/tokens/").json()["results"] == []
    assert client.delete(f"/api/tokens/{token.pk}/").status_code == 404
    assert client.post(f"/accounts/tokens/{token.pk}/revoke/").status_code == 404


def test_a_profile_changes_name_and_experience_only(client):
    ada = make_user(email="ada@example.org", email_confirmed=False)
    client.force_login(ada)
    wishes = {"email": "ben@example.org", "email_confirmed": True, "is_superuser": True}
    client.post("/accounts/profile/", {"name": "Ada O.", "experience": 2, **wishes})
    client.patch("/api/me/", {"experience": 7, **wishes}, content_type="application/json")
    ada.refresh_from_db()
    assert (ada.name, ada.experience, ada.email) == ("Ada O.", 7, "ada@example.org")
    assert not ada.email_confirmed and not ada.is_superuser
