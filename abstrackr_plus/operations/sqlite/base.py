"""Django's SQLite backend, with writers that take turns.

Left to itself, a waiting writer sleeps for up to 100 ms between tries, and an import that writes batch
after batch wins nearly every time. Here whoever is next holds a gate that the import has to pass as well.
"""

import fcntl
import os
import sqlite3
import time
from pathlib import Path

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        # The folder, because closing a descriptor of the database itself would drop SQLite's own locks.
        gate = os.open(Path(self.settings_dict["NAME"]).parent, os.O_RDONLY)
        try:
            fcntl.flock(gate, fcntl.LOCK_EX)
            with self.wrap_database_errors:
                self.connection.execute("PRAGMA busy_timeout = 0")
                self._begin(deadline)
        finally:
            os.close(gate)
            self.connection.execute(f"PRAGMA busy_timeout = {patience * 1000}")

    def _begin(self, deadline: float) -> None:
        while True:
            try:
                # A deferred transaction that goes on to write would fail at once instead of waiting.
                self.connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
            time.sleep(0.001)
