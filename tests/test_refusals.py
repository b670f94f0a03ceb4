import pytest
from django.http import HttpResponse
from django.urls import include, path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from abstrackr_plus.accounts.models import User
from abstrackr_plus.refusals import Clash
from tests.factories import api_as, make_review


def refuse(request):
    raise Clash("The pilot has already begun.")


@api_view(["POST"])
def echo(request):
    return Response(request.data)


urlpatterns = [
    path("refuse/", refuse),
    path("api/refuse/", api_view(["POST"])(refuse)),
    path("api/echo/", echo),
    path("number/<int:number>/", lambda request, number: HttpResponse()),
    path("word/<word>/", lambda request, word: HttpResponse()),
    path("", include("abstrackr_plus.urls")),
]
pytestmark = pytest.mark.urls(__name__)


@pytest.fixture(autouse=True)
def signed_in(client, db):
    client.force_login(User.objects.create_user("ada@example.org"))


def test_the_api_answers_a_refusal_with_its_message(client):
    response = client.post("/api/refuse/")
    assert (response.status_code, response.json()) == (409, {"detail": "The pilot has already begun."})


def test_a_refused_form_returns_to_its_page_with_the_message(client):
    page = "http://testserver/accounts/password/set/"
    response = client.post("/refuse/", headers={"Referer": page}, follow=True)
    assert response.redirect_chain == [(page, 302)]
    assert "The pilot has already begun." in response.text


def test_a_refused_htmx_form_reloads_the_page(client):
    response = client.post("/refuse/", headers={"Referer": "http://testserver/", "HX-Request": "true"})
    assert response["HX-Refresh"] == "true"


@pytest.mark.parametrize(
    ("method", "referer"), [("get", "http://testserver/"), ("post", "http://other.example/"), ("post", "")]
)
def test_with_no_page_to_return_to_a_refusal_is_an_error_page(client, method, referer):
    response = getattr(client, method)("/refuse/", headers={"Referer": referer})
    assert response.status_code == 409
    assert "The pilot has already begun." in response.text


@pytest.mark.parametrize(
    ("url", "form"), [("/word/a%00/", {}), ("/word/a/?q=%00", {}), ("/word/a/", {"q": "\0"})]
)
def test_nul_characters_are_refused(client, url, form):
    response = client.post(url, form)
    assert response.status_code == 400
    assert "NUL" in response.text


def test_an_id_too_large_for_a_database_is_not_found(client):
    assert client.get(f"/number/{2**63 - 1}/").status_code == 200
    assert client.get(f"/number/{2**63}/").status_code == 404


@pytest.mark.parametrize(
    "body",
    [
        r'{"a": ["\u0000"]}',
        r'"\\\u0000"',
        r'"\ud800"',
        "NaN",
        "1e999",
        "[" * 100_000,
        "9" * 5000,
        b"\xff{",
        "{",
    ],
    ids=lambda body: repr(body[:12]),
)
def test_json_that_cannot_be_stored_is_refused(client, body):
    assert client.post("/api/echo/", body, content_type="application/json").status_code == 400


def test_text_that_only_spells_an_escape_is_kept(client):
    data = {"note": r"\u0000 😀"}
    assert client.post("/api/echo/", data, content_type="application/json").json() == data


def test_options_is_refused_with_the_methods_that_a_call_takes():
    lead = make_review()
    response = api_as(lead).options(f"/api/reviews/{lead.review_id}/next/")
    assert (response.status_code, "POST" in response["Allow"]) == (405, True)
