"""A review on a real `serve`, driven over HTTP by a reviewer who knows the true labels."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from tests.live import Person, Site

from .citations import QUESTION


@contextmanager
def running_site(**environment: str) -> Iterator[Site]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, ABSTRACKR_LOG_LEVEL="WARNING", **environment) as site,
    ):
        site.start()
        # Every queue has workers once the health endpoint is content.
        watcher = site.person()
        wait_for(lambda: watcher.api.get("/health/").is_success, pause=0.2)
        yield site


def wait_for(condition: Callable[[], Any], pause: float = 0.01, seconds: float = 1800) -> None:
    began = time.monotonic()
    while not condition():
        waited = time.monotonic() - began
        if waited > seconds:
            raise TimeoutError("Waited in vain")
        # Asking takes processor time from the work, so long waits ask less often.
        time.sleep(max(pause, waited / 100))


def timed(action: Callable[..., Any], *arguments: Any) -> float:
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


class Screener:
    def __init__(self, person: Person, relevant: dict[str, bool], url: str = "") -> None:
        self.person, self.relevant, self.url = person, relevant, url
        self.citation: Any = None
        self.decisions = 0
        self.pause = 0.01  # Between asking whether background work is done.

    def create(self, policy: str = "single") -> None:
        self.url = f"/api/reviews/{self.person.post('/api/reviews/', title=QUESTION, policy=policy)['id']}/"

    def import_export(self, export: Path) -> None:
        with export.open("rb") as file:
            started = self.person.api.post(f"{self.url}imports/", files={"file": file}).raise_for_status()
        report = f"{self.url}imports/{started.json()['id']}/"
        wait_for(lambda: self.person.get(report)["status"] in ("done", "failed"), max(self.pause, 0.03))
        if (ended := self.person.get(report))["status"] == "failed":
            raise RuntimeError(ended["error"])

    def start(self, export: Path) -> None:
        """From nothing to the first ranked citation."""
        self.create()
        self.import_export(export)
        self.await_ranking()
        self.fetch()

    def fetch(self) -> None:
        self.citation = self.person.post(f"{self.url}next/")["citation"]

    def decide(self) -> bool:
        """Decide the citation in hand, which brings the next one."""
        relevant = self.relevant[self.citation["source_id"]]
        answer = {"citation": self.citation["id"], "label": "relevant" if relevant else "irrelevant"}
        self.citation = self.person.post(f"{self.url}decisions/", **answer, key=uuid4().hex)["next"]
        self.decisions += 1
        return relevant

    def await_ranking(self) -> None:
        def taken_in() -> int:
            return (self.person.get(self.url)["ranking"] or {"decisions": -1})["decisions"]

        wait_for(lambda: taken_in() >= self.decisions, self.pause)
