import socket

import pytest
from django.core.cache import caches
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
hypothesis_settings.load_profile("seeded")

LOOPBACK = {None, "", "localhost", "127.0.0.1", "::1"}


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path_factory):
    """Ids repeat from test to test, so files named after them must not."""
    settings.DATA_DIR = tmp_path_factory.mktemp("data")
    settings.CACHE_DIR = settings.DATA_DIR / "cache"
    settings.MEDIA_ROOT = settings.DATA_DIR / "uploads"
    caches["process"].clear()


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    connect, look_up = socket.socket.connect, socket.getaddrinfo

    def guarded_connect(self, address):
        assert self.family == socket.AF_UNIX or address[0] in LOOPBACK, f"A test reached for {address}"
        return connect(self, address)

    def guarded_look_up(host, *args, **kwargs):
        assert host in LOOPBACK, f"A test looked up {host}"
        return look_up(host, *args, **kwargs)

    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
    monkeypatch.setattr(socket, "getaddrinfo", guarded_look_up)
