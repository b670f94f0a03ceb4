import pytest
from django.contrib.auth import get_user
from django.db import IntegrityError
from django.test import Client

from abstrackr_plus.accounts.models import User
from tests.factories import make_user

PASSWORD = "a long enough password"


def signs_in(email, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"login": email, "password": password})
    return get_user(client).is_authenticated


def test_letter_case_does_not_matter_in_an_address():
    make_user(email="Ada@Example.org", password=PASSWORD)
    assert signs_in("aDA@example.ORG")
    with pytest.raises(IntegrityError):
        make_user(email="ADA@example.org")


def test_five_wrong_passwords_pause_that_account_alone():
    ada, ben = make_user(password=PASSWORD), make_user(password=PASSWORD)
    for _ in range(5):
        assert not signs_in(ada.email, "wrong")
    assert not signs_in(ada.email)
    assert signs_in(ben.email)


def test_the_admin_has_no_sign_in_form_of_its_own(client):
    ada = make_user(password=PASSWORD, is_superuser=True)
    response = client.post("/admin/login/", {"username": ada.email, "password": PASSWORD})
    assert response.url.startswith("/accounts/login/")
    assert not get_user(client).is_authenticated


def test_a_placeholder_cannot_sign_in():
    placeholder = User.objects.create_placeholder("Ada")
    placeholder.set_password(PASSWORD)
    placeholder.is_active = True
    placeholder.save()
    assert not signs_in(placeholder.email)


def test_without_a_mail_server_a_reset_points_to_the_administrator(client):
    assert "administrator can give you a link" in client.get("/accounts/password/reset/").text


def test_a_mail_server_that_is_down_is_reported(client, settings):
    settings.SENDS_MAIL = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", 9
    response = client.post("/accounts/password/reset/", {"email": make_user().email})
    assert response.status_code == 503
    assert "could not be sent" in response.text


def test_a_password_can_be_changed(client):
    ada = make_user(password=PASSWORD)
    client.force_login(ada)
    new = "a different password"
    client.post("/accounts/password/change/", {"oldpassword": PASSWORD, "password1": new, "password2": new})
    assert signs_in(ada.email, new)
