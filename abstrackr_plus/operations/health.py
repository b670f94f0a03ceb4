"""Whether everything that the site needs is working."""

import shutil
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.core.cache import cache
from django_q.brokers import get_broker

from abstrackr_plus.accounts.models import User

QUEUES = ["main", *settings.Q_CLUSTER["ALT_CLUSTERS"]]
HEARTBEAT_SECONDS = 15
LEAST_FREE_BYTES = 200 * 2**20


def record_heartbeat(queue: str) -> None:
    cache.set(f"heartbeat:{queue}", True, 3 * HEARTBEAT_SECONDS)


def check_health() -> dict[str, bool]:
    checks: dict[str, Callable[[], object]] = {
        "database": lambda: User.objects.exists() is not None,
        "disk": lambda: shutil.disk_usage(settings.DATA_DIR).free >= LEAST_FREE_BYTES,
        "queue": lambda: get_broker().ping(),
        **{f"{queue}_workers": partial(cache.get, f"heartbeat:{queue}") for queue in QUEUES},
    }
    return {name: _passes(check) for name, check in checks.items()}


def _passes(check: Callable[[], object]) -> bool:
    try:
        return bool(check())
    except Exception:
        return False
