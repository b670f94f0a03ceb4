"""A real `serve`, with its workers, on a folder of its own, and on the database that is under test."""

import json
import os
import re
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import httpx
import psutil

from tests.services import POSTGRESQL_URL, Redis, new_postgresql_database

CHECKOUT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, str(CHECKOUT / "manage.py")]
ASSISTANT = [sys.executable, "-P", str(Path(__file__).with_name("live_assistant.py"))]
OFFLINE = {"ABSTRACKR_EMBEDDING_MODEL": "off", "ABSTRACKR_PUBMED_URL": "http://127.0.0.1:9"}
PASSWORD = "a long enough password"
_numbers = count(1)


def wait_until(condition, seconds=120):
    """Returns the first true value of `condition()`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Waited in vain"
        time.sleep(0.05)
    return value


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@dataclass
class Person:
    id: int
    email: str
    name: str
    session: str
    api: httpx.Client
    password: str = PASSWORD

    def get(self, path, **params):
        return self._answer(self.api.get(path, params=params or None))

    def post(self, path, **body):
        return self._answer(self.api.post(path, json=body))

    def patch(self, path, **body):
        return self._answer(self.api.patch(path, json=body))

    def start_import(self, review_id, content, name="search.csv", **fields):
        content = content.encode() if isinstance(content, str) else content
        url = f"/api/reviews/{review_id}/imports/"
        return f"{url}{self._answer(self.api.post(url, data=fields, files={'file': (name, content)}))['id']}/"

    def import_file(self, review_id, content, name="search.csv", **fields):
        """Imports, and waits for the first ranking."""
        url = self.start_import(review_id, content, name, **fields)
        wait_until(lambda: self.get(url)["status"] in ("done", "failed"))
        assert self.get(url)["status"] == "done", self.get(url)
        wait_until(lambda: self.get(f"/api/reviews/{review_id}/")["ranking"])

    @staticmethod
    def _answer(response):
        assert response.is_success, f"{response.request.url}: {response.status_code} {response.text[:500]}"
        return response.json() if response.content else None


class Site:
    def __init__(self, folder, program=COMMAND, **environment):
        self.program = program
        self.services = ExitStack()
        self.redis = None
        if POSTGRESQL_URL and "DATABASE_URL" not in environment:
            self.redis = self.services.enter_context(Redis())
            database = self.services.enter_context(new_postgresql_database())
            environment = {"DATABASE_URL": database, "REDIS_URL": self.redis.url, **environment}
        self.folder = Path(folder).resolve()
        self.folder.mkdir(exist_ok=True)
        self.data_dir = self.folder / "data"
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "abstrackr_plus.settings",
            "ABSTRACKR_DATA_DIR": str(self.data_dir),
            "DATABASE_URL": "",
            **environment,
        }
        self.process = self.assistant = None
        self.port = 0

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        if self.assistant:
            self.assistant.communicate()
        self.services.close()

    def start(self, *options):
        with (self.folder / "log").open("w") as log:
            command = [*self.program, "serve", "--port", str(self.port), *options]
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        wait_until(lambda: "Ctrl-C" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        if found := re.search(r"running at \S+:(\d+)/", self.log):
            self.port = int(found[1])
        return self

    def stop(self, how=signal.SIGTERM):
        """Signals `serve` alone, and fails if any process of the site outlives it."""
        if self.process and self.process.poll() is None:
            family = psutil.Process(self.process.pid).children(recursive=True)
            self.process.send_signal(how)
            self.process.wait()
            wait_until(lambda: not any(map(is_alive, family)))

    def is_healthy(self):
        return httpx.get(f"{self.url}/health/", timeout=90, trust_env=False).is_success

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def command(self, *arguments):
        arguments = [*self.program, *map(str, arguments)]
        return subprocess.run(arguments, env=self.environment, capture_output=True, text=True)

    def run(self, code):
        """Runs Python on the site's database, and returns the value of `result` if the code sets it."""
        if not self.assistant:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self.assistant = subprocess.Popen(ASSISTANT, env=self.environment, text=True, **pipes)
        print(json.dumps(textwrap.dedent(code)), file=self.assistant.stdin, flush=True)
        reply = json.loads(self.assistant.stdout.readline())
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def person(self, name=None, **fields):
        number = next(_numbers)
        fields = {"email": f"visitor{number}@example.org", "name": name or f"Visitor {number}", **fields}
        user_id, token, session = self.run(f"result = make_person(password={PASSWORD!r}, **{fields!r})")
        return Person(user_id, fields["email"], fields["name"], session, self.client(token))

    def client(self, token=None):
        headers = {"Authorization": f"Token {token}"} if token else {}
        client = httpx.Client(base_url=self.url, headers=headers, timeout=90, trust_env=False)
        return self.services.enter_context(client)

    def visit(self, person):
        """The same person, calling this site."""
        return replace(person, api=self.client(person.api.headers["Authorization"].split()[1]))
