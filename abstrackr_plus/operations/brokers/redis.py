import logging
import time
from functools import cache

import redis
from django.conf import settings
from django_q.brokers import redis_broker

from abstrackr_plus.operations.sweeping import sweep_now

logger = logging.getLogger(__name__)


@cache
def _client(url: str) -> redis.Redis:
    # A decision enqueues a re-rank, and must not wait long for a Redis that has stopped answering.
    return redis.from_url(url, socket_connect_timeout=1, socket_timeout=2)


class RedisBroker(redis_broker.Redis):
    was_away = False

    @staticmethod
    def get_connection(list_key: str | None = None) -> redis.Redis:
        return _client(settings.REDIS_URL)

    def dequeue(self) -> list[tuple[None, bytes]] | None:
        try:
            if self.was_away:
                sweep_now()
                self.was_away = False
                logger.info("Redis is back. Whatever it lost is queued again.")
            return super().dequeue()
        except redis.RedisError as error:
            if not self.was_away:
                logger.error("Redis is not answering, so background work waits: %s", error)
            self.was_away = True
            time.sleep(1)
            return None

    def set_stat(self, key: str, value: str, timeout: int) -> None:
        """Heartbeats are kept in the database. This would log an error twice a second while Redis is away."""
