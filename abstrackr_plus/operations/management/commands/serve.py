import socket
from argparse import ArgumentParser
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection

from abstrackr_plus.accounts.invitations import invite_first_administrator
from abstrackr_plus.operations.commands import OperatorCommand
from abstrackr_plus.operations.health import QUEUES
from abstrackr_plus.operations.machines import join_site
from abstrackr_plus.operations.migrating import migrate_safely
from abstrackr_plus.operations.supervisor import Child, supervise
from abstrackr_plus.operations.sweeping import schedule_sweep
from abstrackr_plus.operations.web import load_pages, serve_pages
from abstrackr_plus.operations.workers import load_runners, work

EVERY_INTERFACE = {"0.0.0.0", "::"}


class Command(OperatorCommand):
    help = "Migrate, then run the web server and the workers until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--only", choices=["web", "workers"], help="run just this half of the site")
        parser.add_argument("--web-processes", type=int, default=1, choices=range(1, 65), metavar="N")
        parser.add_argument(
            "--reconfigured", action="store_true", help="accept a new secret key or a new place for uploads"
        )

    def handle(self, host: str, port: int, only: str | None, web_processes: int, **options: Any) -> None:
        listener = None if only == "workers" else listen(host, port)
        migrate_safely()
        if connection.vendor != "sqlite":
            join_site(reconfigured=options["reconfigured"])
        schedule_sweep()
        children = []
        if listener:
            settings.ALLOWED_HOSTS += names_of(host)
            web = partial(serve_pages, load_pages(), listener)
            children += [Child("web", web) for _ in range(web_processes)]
        if only != "web":
            load_runners()
            children += [Child(queue, partial(work, queue)) for queue in QUEUES]
        supervise(children, announce=partial(self.greet, host, listener))

    def greet(self, host: str, listener: socket.socket | None) -> None:
        if listener:
            own_url = f"http://{names_of(host)[0]}:{listener.getsockname()[1]}"
            url = settings.SITE_URL or own_url
            self.stdout.write(
                f"Abstrackr Plus is running at {own_url}/" + (f" for {url}/" if url != own_url else "")
            )
            if path := invite_first_administrator():
                self.stdout.write(
                    f"\nOpen this link to create the first administrator:\n\n    {url}{path}\n\n"
                )
        self.stdout.write(f"The data is in {settings.DATA_DIR}. Stop with Ctrl-C.")
        self.stdout.flush()


def listen(host: str, port: int) -> socket.socket:
    """Held by the supervisor, so that requests wait instead of failing while a web process restarts."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from error


def names_of(host: str) -> list[str]:
    """What a browser may call a server that listens there."""
    if host not in EVERY_INTERFACE:
        return [f"[{host}]" if ":" in host else host]
    names = [socket.gethostname(), socket.getfqdn(), host]
    with suppress(OSError):
        names += socket.gethostbyname_ex(names[0])[2]
    return names
