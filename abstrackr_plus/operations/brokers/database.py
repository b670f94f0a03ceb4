import time

from django.db import connection
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.conf import Conf
from django_q.models import OrmQ

ANY_TASK = f"SELECT 1 FROM {OrmQ._meta.db_table} WHERE key = %s AND lock < %s LIMIT 1"
QUIET_AFTER_SECONDS = 60
QUIET_POLL_SECONDS = 0.1


class DatabaseBroker(ORM):
    last_task_at = time.monotonic()

    def dequeue(self) -> list[tuple[int, str]] | None:
        """Looks with plain SQL, which is far cheaper than a queryset, and less often on an unused site."""
        quiet = time.monotonic() - self.last_task_at > QUIET_AFTER_SECONDS
        with connection.cursor() as cursor:
            cursor.execute(
                ANY_TASK, [self.list_key, connection.ops.adapt_datetimefield_value(timezone.now())]
            )
            waiting = cursor.fetchall()
        if not waiting:
            time.sleep(max(Conf.POLL, QUIET_POLL_SECONDS) if quiet else Conf.POLL)
            return None
        self.last_task_at = time.monotonic()
        return super().dequeue()
