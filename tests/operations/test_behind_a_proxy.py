"""A site with an https address and single sign-on. The tests' client does what the proxy would."""

import re

import httpx
import pytest

from tests.live import PASSWORD, Site
from tests.operations.identity_provider import CLIENT, identity_provider

URL = "https://reviews.example.org"


@pytest.fixture(scope="module")
def provider():
    with identity_provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def site(tmp_path_factory, provider):
    environment = {
        "ABSTRACKR_URL": URL,
        "ABSTRACKR_OIDC_ISSUER": provider.url,
        "ABSTRACKR_OIDC_NAME": "Example University",
        "ABSTRACKR_OIDC_CLIENT_ID": CLIENT,
        "ABSTRACKR_OIDC_CLIENT_SECRET": "secret",
        "no_proxy": "127.0.0.1",
    }
    with Site(tmp_path_factory.mktemp("proxied"), **environment) as site:
        yield site.start("--only", "web")


class Proxy(httpx.HTTPTransport):
    def __init__(self, site, address):
        super().__init__()
        self.port, self.address = site.port, address

    def handle_request(self, request):
        added = {"X-Forwarded-Proto": request.url.scheme, "X-Forwarded-For": self.address}
        url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self.port)
        headers = {**request.headers, **added}
        return super().handle_request(
            httpx.Request(request.method, url, headers=headers, content=request.read())
        )


@pytest.fixture
def visitor(site):
    def visitor(address="192.0.2.1"):
        mounts = {"all://reviews.example.org": Proxy(site, address)}
        client = httpx.Client(base_url=URL, mounts=mounts, follow_redirects=True, timeout=90, trust_env=False)
        return site.services.enter_context(client)

    return visitor


def sign_in(client, email, password):
    client.get("/accounts/login/")
    form = {"login": email, "password": password, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
    return client.post("/accounts/login/", data=form, headers={"Origin": URL})


def sign_in_at_provider(client, provider, **claims):
    provider.claims = {"sub": claims["email"], "email_verified": True, **claims}
    link = re.search(r'href="(/accounts/oidc/[^"]+)"', client.get("/accounts/login/").text)[1]
    return client.get(link)


def test_the_deployment_check_is_clean(site):
    checked = site.command("check", "--deploy", "--fail-level", "DEBUG")
    assert checked.returncode == 0, checked.stderr


def test_pages_come_over_tls_alone_with_a_strict_policy(site, visitor):
    client = visitor()
    page = client.get("http://reviews.example.org/")
    assert str(page.url).startswith(f"{URL}/accounts/login/")
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy

    assert sign_in(client, site.person().email, PASSWORD).url.path == "/"
    assert {cookie.name: cookie.secure for cookie in client.cookies.jar} == {
        "csrftoken": True,
        "sessionid": True,
    }


def test_the_log_names_the_visitor_and_not_the_proxy(site, visitor):
    sign_in(visitor("192.0.2.77"), site.person().email, "a mistaken password")
    assert "A sign-in from 192.0.2.77 failed" in site.log
    assert "mistaken" not in site.log


def test_health_says_that_no_workers_run(site):
    health = site.client().get("/health/")
    assert health.status_code == 503
    failing = {name for name, passed in health.json().items() if not passed}
    assert failing == {"healthy", "main_workers", "slow_workers", "embeddings_workers"}


def test_single_sign_on_leads_to_the_account_of_that_address(site, visitor, provider):
    person = site.person()
    for _ in ("first time", "again"):
        sign_in_at_provider(client := visitor(), provider, email=person.email.upper())
        assert client.get("/api/me/").json()["id"] == person.id


def test_single_sign_on_admits_a_newcomer_by_invitation_alone(site, visitor, provider):
    client, claims = visitor(), {"email": "new@example.org", "name": "Noor Haddad"}
    assert "by invitation" in sign_in_at_provider(client, provider, **claims).text

    client.get(re.search(r"https\S+/invitation/\S+", site.log)[0])
    assert sign_in_at_provider(client, provider, **claims).url.path == "/accounts/profile/"
    assert client.get("/api/me/").json().items() >= claims.items()


def test_single_sign_on_needs_a_verified_address(site, visitor, provider):
    answer = sign_in_at_provider(
        client := visitor(), provider, email=site.person().email, email_verified=False
    )
    assert "Example University did not vouch" in answer.text
    assert client.get("/api/me/").status_code == 401


def test_single_sign_on_does_not_open_a_deactivated_account(site, visitor, provider):
    person = site.person()
    site.run(f"""
        from abstrackr_plus.accounts.models import User
        User.objects.filter(pk={person.id}).update(is_active=False)
    """)
    assert (
        sign_in_at_provider(client := visitor(), provider, email=person.email).url.path
        == "/accounts/inactive/"
    )
    assert client.get("/api/me/").status_code == 401
