"""ASReview LAB 3 on loopback, driven through the calls that its own pages make."""

import os
import signal
import socket
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from .served import wait_for


class LabScreener:
    def __init__(self, api: httpx.Client, projects: Path, relevant: dict[str, bool]) -> None:
        self.api, self.projects, self.relevant = api, projects, relevant
        self.project = ""
        self.record: Any = None
        self.decisions = 0

    def start(self, export: Path) -> None:
        with export.open("rb") as file:
            self.project = self._call("POST", "create", data={"mode": "oracle"}, files={"file": file})["id"]
        # It ranks only once it has one citation of each kind.
        for label in (True, False):
            self._label(next(int(key) for key, value in self.relevant.items() if value == label), "is_prior")
        self._call("PUT", f"{self.project}/review", data={"status": "review", "trigger_model": 1})
        self.await_ranking()
        wait_for(self.fetch)

    def fetch(self) -> Any:
        self.record = self._call("GET", f"{self.project}/get_record")["result"]
        return self.record

    def decide(self) -> None:
        self._label(self.record["record_id"], "retrain_model")
        self.fetch()

    def await_ranking(self) -> None:
        wait_for(lambda: self._trained_on() >= self.decisions)

    def _trained_on(self) -> int:
        with closing(
            sqlite3.connect(next((self.projects / self.project).rglob("results.db")), 60)
        ) as results:
            row = results.execute("SELECT training_set FROM last_ranking LIMIT 1").fetchone()
        return int(row[0] or 0) if row else 0

    def _label(self, record: int, flag: str) -> None:
        fields = {"record_id": record, "label": int(self.relevant[str(record)]), flag: 1}
        self._call("POST", f"{self.project}/record/{record}", data=fields)
        self.decisions += 1

    def _call(self, method: str, path: str, **options: Any) -> Any:
        return self.api.request(method, path, **options).raise_for_status().json()


@contextmanager
def running_lab(command: Path) -> Iterator[tuple[httpx.Client, Path]]:
    """Yield a client for its API, and the folder of its projects."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--host", "127.0.0.1", "--port", str(port), "--no-browser", "--skip-update-check"]
    with (
        tempfile.TemporaryDirectory() as projects,
        httpx.Client(base_url=f"http://127.0.0.1:{port}/api/projects/", timeout=900, trust_env=False) as api,
        subprocess.Popen(
            [command, "lab", *options],
            env=os.environ | {"ASREVIEW_PATH": projects},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as lab,
    ):
        try:
            wait_for(lambda: _answers(api), pause=0.2, seconds=120)
            yield api, Path(projects)
        finally:
            os.killpg(lab.pid, signal.SIGKILL)


def _answers(api: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return api.get(api.base_url.copy_with(path="/api/projects")).is_success
    return False
