"""The web server."""

import signal
import socket
import sys
from typing import Any

import waitress
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse


def load_pages() -> WSGIHandler:
    reverse("health")  # Imports every view and compiles every route.
    return WSGIHandler()


def serve_pages(application: WSGIHandler, listener: socket.socket) -> None:
    # Waitress lets the requests under way finish when it is left by SystemExit.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    # A decision takes the interpreter back after each query, while the next decision waits for its lock.
    sys.setswitchinterval(0.001)
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=settings.WEB_THREADS,
        connection_limit=900,
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_UPLOAD_BYTES,
        recv_bytes=256 * 1024,
        **_proxy_options(),
    )
    server.run()


def _proxy_options() -> dict[str, Any]:
    if not settings.SITE_URL:
        return {}
    return {
        "url_scheme": "https" if settings.BEHIND_TLS_PROXY else "http",
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
