"""PubMed's E-utilities, used within NCBI's limits and without trusting a reply to be whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from time import monotonic, sleep, time
from typing import NamedTuple

import httpx
from filelock import FileLock

from .errors import UnreadableFile
from .readers.pubmed_xml import read_articles
from .record import Record

BATCH_SIZE = 200
MAX_REPLY_CHARACTERS = 200_000_000
LONGEST_WAIT = 60.0


class PubMedUnavailable(Exception):
    """The message is for the user. What was fetched before stands, and the rest can be asked for later."""


class _PassingFailure(Exception):
    def __init__(self, reason: str, wait: float = 0.0) -> None:
        super().__init__(reason)
        self.wait = wait


class Batch(NamedTuple):
    records: list[Record]
    missing: list[str]


@dataclass(frozen=True)
class PubMed:
    base_url: str
    folder: Path
    """Where all processes that share it take turns, because NCBI counts their requests together."""
    api_key: str = ""
    email: str = ""
    timeout: float = 30.0
    attempts: int = 6

    def fetch(self, pmids: Iterable[str]) -> Iterator[Batch]:
        """A batch for every 200 IDs, in the order asked for. Each ID is among its records or its missing."""
        remaining = iter(dict.fromkeys(pmids))
        while asked := list(islice(remaining, BATCH_SIZE)):
            found = self._articles(asked)
            # PubMed leaves out unknown IDs without a word, and now and then known ones: so ask once more.
            if left_out := [pmid for pmid in asked if pmid not in found]:
                found |= self._articles(left_out)
            yield Batch([found[p] for p in asked if p in found], [p for p in asked if p not in found])

    def request(self, utility: str, root: str, **parameters: str) -> str:
        """The whole XML reply of a utility such as "efetch", whose outer element is `root`."""
        optional = {"api_key": self.api_key, "email": self.email}
        form = {"db": "pubmed", "retmode": "xml", "tool": "abstrackr-plus", **parameters}
        form |= {name: value for name, value in optional.items() if value}
        failure = _PassingFailure("")
        for attempt in range(self.attempts):
            if attempt:
                sleep(min(LONGEST_WAIT, max(failure.wait, 2.0 ** (attempt - 1))))
            self._wait_for_turn(0.11 if self.api_key else 0.35)
            try:
                return self._post(f"{self.base_url.rstrip('/')}/{utility}.fcgi", form, root)
            except _PassingFailure as error:
                failure = error
        raise PubMedUnavailable(f"PubMed could not be reached: {failure}. Try again later.")

    def _wait_for_turn(self, interval: float) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        last = self.folder / "pubmed.last"
        with FileLock(self.folder / "pubmed.lock"):
            since = time() - last.stat().st_mtime if last.exists() else interval
            sleep(interval - min(max(since, 0.0), interval))
            last.touch()

    def _articles(self, pmids: list[str]) -> dict[str, Record]:
        reply = self.request("efetch", "PubmedArticleSet", id=",".join(pmids))
        blocks = (reply[start : start + 2**20] for start in range(0, len(reply), 2**20))
        try:
            return {item.pmid: item for item in read_articles(blocks) if isinstance(item, Record)}
        except UnreadableFile as error:
            raise PubMedUnavailable(f"PubMed's reply could not be read. {error}") from error

    def _post(self, url: str, form: dict[str, str], root: str) -> str:
        try:
            with httpx.stream("POST", url, data=form, timeout=self.timeout) as response:
                text = self._body(response)
        except httpx.TimeoutException as error:
            raise _PassingFailure("it did not answer in time") from error
        except httpx.HTTPError as error:
            raise _PassingFailure("the connection failed") from error
        status = response.status_code
        if status != 200 and "API key invalid" in text:
            raise PubMedUnavailable("PubMed refused this site's API key. Ask your administrator to check it.")
        if "ID list is empty" in text[:1000] and "<ERROR>" in text:  # it knows none of the IDs
            return f"<{root}/>"
        if status in (400, 408, 429) or status >= 500:
            wait = response.headers.get("Retry-After", "")
            raise _PassingFailure(f"it answered with error {status}", float(wait) if wait.isdecimal() else 0)
        if status != 200:
            raise PubMedUnavailable(
                f"PubMed answered with error {status}. Ask your administrator to check its address."
            )
        if "<ERROR>" in text or not text.rstrip().endswith((f"</{root}>", f"<{root}/>")):
            raise _PassingFailure("its reply was an error or broke off")
        return text

    def _body(self, response: httpx.Response) -> str:
        # The timeout is for each read, so a reply that trickles needs a deadline of its own.
        deadline = monotonic() + 4 * self.timeout
        parts, size = [], 0
        for part in response.iter_text():
            parts.append(part)
            size += len(part)
            if size > MAX_REPLY_CHARACTERS or monotonic() > deadline:
                raise _PassingFailure("its reply did not end")
        return "".join(parts)
