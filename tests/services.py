"""What a live site runs on when TEST_DATABASE_URL names a PostgreSQL server."""

import os
import socket
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

POSTGRESQL_URL = os.environ.get("TEST_DATABASE_URL", "")


def _administer(statement):
    url = urlsplit(POSTGRESQL_URL)._replace(path="/postgres").geturl()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)


@contextmanager
def new_postgresql_database():
    name = f"test_site_{uuid4().hex}"
    _administer(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(POSTGRESQL_URL)._replace(path=f"/{name}").geturl()
    finally:
        _administer(f"DROP DATABASE {name} WITH (FORCE)")


class Redis:
    """A server that keeps nothing, so that a restart loses every task."""

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept connections" in line for line in self.process.stdout)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
