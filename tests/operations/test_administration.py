import io

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from abstrackr_plus.reviews.models import Import, Status
from tests.factories import make_review, make_user


def token(*arguments):
    call_command("token", *arguments, stdout=(output := io.StringIO()))
    return Client(headers={"Authorization": f"Token {output.getvalue().strip()}"})


@pytest.mark.django_db(transaction=True)
def test_token_makes_an_account_once_and_refuses_what_cannot_be_one():
    first = token("Ada@Example.org", "--experience", "4").get("/api/me/").json()
    assert (first["email"], first["experience"]) == ("ada@example.org", 4)
    assert token("ada@example.org").get("/api/me/").json() == first
    for arguments in (["ada"], ["ben@example.org", "--experience=-1"], [make_user(is_active=False).email]):
        with pytest.raises(CommandError):
            token(*arguments)


def test_an_administrator_sees_failed_work_and_has_it_tried_again(db, client):
    make_review(1)
    Import.objects.update(status=Status.FAILED, error="PubMed did not answer.")
    retry = f"/administration/work/reviews.import/{Import.objects.get().pk}/retry/"
    client.force_login(make_user())
    assert client.get("/administration/work/").status_code == client.post(retry).status_code == 403

    client.force_login(make_user(is_superuser=True))
    page = client.get("/administration/work/").text
    assert "PubMed did not answer." in page and retry in page
    assert "Nothing has failed" in client.post(retry, follow=True).text
    assert Import.objects.get().status == Status.QUEUED
