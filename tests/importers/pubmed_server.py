"""A local stand-in for PubMed's E-utilities that misbehaves on request, as the real one does unasked."""

import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

import pytest

from abstrackr_plus.importers import pubmed

ERROR = "<eFetchResult><ERROR>Cannot retrieve history data</ERROR></eFetchResult>"
REFUSALS = {
    "429": (429, '{"error":"API rate limit exceeded"}'),
    "400": (400, ERROR),
    "404": (404, "Not found"),
    "502": (502, "<html>Bad gateway</html>"),
    "error in 200": (200, ERROR),
    "no known ID": (400, "<eFetchResult><ERROR>ID list is empty!</ERROR></eFetchResult>"),
    "bad key": (400, '{"error":"API key invalid"}'),
    "empty set": (200, "<PubmedArticleSet></PubmedArticleSet>"),
}


class PubMedServer(ThreadingHTTPServer):
    """Knows what `add` gave it. Each request takes the next of `faults`: a key of REFUSALS, "cut" (the
    connection drops midway), "short" (half a reply, sent as if whole), "hang" or None (no fault)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.entries = {}
        self.faults = deque()
        self.requests = []
        self.waits = []
        self.closing = threading.Event()

    def add(self, pmid, title=None, abstract="An invented abstract.", mesh=(), year=2020, book=False):
        title = f"Invented study {pmid}" if title is None else title
        text = f"<ArticleTitle>{escape(title)}</ArticleTitle>"
        text += f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract>"
        date = f"<PubDate><Year>{year}</Year></PubDate>"
        terms = "".join(
            f"<MeshHeading><DescriptorName>{escape(t)}</DescriptorName></MeshHeading>" for t in mesh
        )
        self.entries[str(pmid)] = (
            f"<PubmedBookArticle><BookDocument><PMID>{pmid}</PMID><Book><BookTitle>Invented Book</BookTitle>"
            f"{date}</Book>{text}</BookDocument></PubmedBookArticle>"
            if book
            else f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Journal><JournalIssue>{date}"
            f"</JournalIssue><Title>Invented Journal</Title></Journal>{text}</Article>"
            f"<MeshHeadingList>{terms}</MeshHeadingList></MedlineCitation></PubmedArticle>"
        )

    def answer(self, path, form):
        if path.endswith("esearch.fcgi"):  # every query finds everything
            start = int(form.get("retstart", 0))
            ids = list(self.entries)[start : start + int(form.get("retmax", 20))]
            listed = "".join(f"<Id>{pmid}</Id>" for pmid in ids)
            return (
                f"<eSearchResult><Count>{len(self.entries)}</Count><IdList>{listed}</IdList></eSearchResult>"
            )
        found = "".join(self.entries.get(pmid, "") for pmid in reversed(form["id"].split(",")))
        return f'<?xml version="1.0" ?>\n<PubmedArticleSet>{found}</PubmedArticleSet>\n'


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        address = urlsplit(self.path)
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.requests.append(form)
        fault = self.server.faults.popleft() if self.server.faults else None
        if fault == "hang":
            self.server.closing.wait(10)
            return
        status, text = REFUSALS.get(fault) or (200, self.server.answer(address.path, form))
        whole = text.encode()
        body = whole[: len(whole) // 2] if fault in ("cut", "short") else whole
        self.send_response(status)
        self.send_header("Content-Type", "text/xml; charset=UTF-8")
        self.send_header("Content-Length", str(len(whole if fault == "cut" else body)))
        if status == 429:
            self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def pubmed_server(settings, monkeypatch):
    """The site's PubMed for one test. The client's waits are noted in `waits` and not slept."""
    with PubMedServer() as server:
        settings.PUBMED_URL = server.url
        monkeypatch.setattr(pubmed, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
