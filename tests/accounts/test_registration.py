import re

import pytest
from django.test import Client
from django.utils import timezone

from abstrackr_plus.accounts import invitations, registration
from abstrackr_plus.accounts.models import SiteInvitation, User
from abstrackr_plus.accounts.tokens import issue_token
from tests.factories import make_user

PASSWORD = "a long enough password"


def sign_up(client, email="ada@example.org", url="/accounts/signup/", **fields):
    return client.post(url, {"name": "Ada", "email": email, "password": PASSWORD, "experience": 4, **fields})


def link_in(message):
    return re.search(r"http\S+", message.body)[0]


@pytest.fixture
def open_site():
    registration.set_registration(is_open=True)


def test_registration_is_closed_until_an_administrator_opens_it(client, administrator):
    assert sign_up(client).status_code == 403
    administrator.post("/administration/registration/", {"registration": "open"})
    assert sign_up(client, "Ada@Example.org").status_code == 302
    assert client.get("/api/me/").json().items() >= {"email": "ada@example.org", "experience": 4}.items()
    administrator.patch("/api/site/", {"registration_open": False}, content_type="application/json")
    assert sign_up(Client(), "ben@example.org").status_code == 403


@pytest.mark.parametrize(
    "fields",
    [
        {"email": "TAKEN@example.org"},
        {"password": "short"},
        {"password": "password123"},
        {"experience": 10**30},
    ],
)
def test_a_faulty_form_makes_no_account(client, open_site, fields):
    make_user(email="taken@example.org")
    assert list(sign_up(client, **fields).context["form"].errors) == list(fields)
    assert User.objects.count() == 1


def test_registering_leads_to_no_other_site(client, open_site):
    assert sign_up(client, url="/accounts/signup/?next=https://other.example/").url == "/"


def test_an_invitation_makes_one_account_however_many_opened_it(administrator):
    link = administrator.post("/api/site/invitations/").json()["link"]
    first, second = Client(), Client()
    first.get(link)
    second.get(link)
    assert sign_up(first).status_code == 302
    assert sign_up(second, "ben@example.org").status_code == 403
    assert not User.objects.get(email="ada@example.org").is_superuser


@pytest.mark.parametrize("ending", ["revoked", "expired"])
def test_an_opened_invitation_stops_admitting_when_it_ends(client, administrator, ending):
    invitation, path = invitations.invite()
    client.get(path)
    if ending == "revoked":
        administrator.post(f"/administration/invitations/{invitation.pk}/revoke/")
    else:
        SiteInvitation.objects.update(expires_at=timezone.now())
    assert sign_up(client).status_code == 403
    assert client.get(path).status_code == 400


@pytest.mark.parametrize(("typed", "confirmed"), [("ADA@example.org", True), ("ben@example.org", False)])
def test_an_invitation_confirms_only_the_address_that_it_was_sent_to(client, typed, confirmed):
    client.get(invitations.invite(email="Ada@example.org")[1])
    sign_up(client, typed)
    assert (User.objects.owner_of(typed) is not None) == confirmed


def test_the_first_administrator_link_works_once(client):
    earlier, later = invitations.invite_first_administrator(), invitations.invite_first_administrator()
    client.get(earlier)
    sign_up(client)
    assert User.objects.get().is_superuser
    assert Client().get(later).status_code == 400
    assert invitations.invite_first_administrator() is None


def test_someone_who_has_an_account_can_become_the_first_administrator(client):
    client.force_login(make_user())
    path = invitations.invite_first_administrator()
    client.get(path)
    assert not invitations.has_administrator()
    client.post(path)
    assert invitations.has_administrator()


def test_a_mailed_link_confirms_the_address_for_that_account_alone(client, open_site, settings, mailoutbox):
    settings.SENDS_MAIL = True
    sign_up(client)
    stranger = Client()
    assert "/login/" in stranger.get(link_in(mailoutbox[0])).url
    stranger.force_login(make_user())
    assert stranger.get(link_in(mailoutbox[0])).status_code == 400
    assert User.objects.owner_of("ada@example.org") is None

    client.post("/accounts/confirm/")
    client.get(link_in(mailoutbox[1]))
    assert User.objects.owner_of("ada@example.org")


def test_the_owner_of_an_address_takes_it_back_from_whoever_registered_it(open_site, settings, mailoutbox):
    squatter, owner = Client(), Client()
    sign_up(squatter)
    _, secret = issue_token(User.objects.get(), "Kept")
    settings.SENDS_MAIL = True

    owner.post("/accounts/password/reset/", {"email": "ada@example.org"})
    form_url = owner.get(link_in(mailoutbox[0])).url
    owner.post(form_url, {"password1": "my very own password", "password2": "my very own password"})

    assert owner.get("/api/me/").json()["email_confirmed"]
    assert squatter.get("/api/me/").status_code == 401
    assert Client().get("/api/me/", headers={"Authorization": f"Token {secret}"}).status_code == 401
    assert "has been used" in Client().get(link_in(mailoutbox[0])).text
