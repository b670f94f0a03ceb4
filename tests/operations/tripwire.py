"""The real settings, with a way to strike a live site's process at an exact point of its work."""

import json
import os
import signal
import time
from contextlib import suppress

from django.db.backends.signals import connection_created

from abstrackr_plus.settings import *  # noqa: F403
from abstrackr_plus.settings import DATA_DIR

WIRE = DATA_DIR.parent / "wire"
TRIPPED = DATA_DIR.parent / "tripped"


def strike(wire):
    if wire["strike"] == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    while TRIPPED.exists():
        time.sleep(0.02)


def watch(execute, sql, params, many, context):
    result = execute(sql, params, many, context)
    with suppress(FileNotFoundError):
        wire = json.loads(WIRE.read_text())
        if sql.replace('"', "").startswith(wire["sql"]):
            WIRE.rename(TRIPPED)
            if wire["committed"]:
                context["connection"].on_commit(lambda: strike(wire))
            else:
                strike(wire)
    return result


def install(connection, **kwargs):
    if watch not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, watch)


connection_created.connect(install)
