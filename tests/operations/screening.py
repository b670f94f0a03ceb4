"""One small review on a live site, and what should be true of it."""

import csv
import io
import random
from string import ascii_lowercase
from uuid import uuid4

from tests.live import wait_until


def search_file(count, start=0):
    """Every fifth citation is about aspirin."""
    lines = ["id,title,abstract"]
    for number in range(start, start + count):
        chance = random.Random(number)
        title, abstract = (
            " ".join("".join(chance.sample(ascii_lowercase, 7)) for _ in range(6)) for _ in "12"
        )
        subject = "Knee surgery in athletes" if number % 5 else "Aspirin for migraine"
        lines.append(f"{number},{title},{subject} {abstract}")
    return "\n".join(lines)


class Screening:
    """Remembers each decision that the server has acknowledged."""

    def __init__(self, lead, citations=40):
        self.lead = lead
        self.id = lead.post("/api/reviews/", title="Headache", question="Aspirin?", policy="single")["id"]
        self.url = f"/api/reviews/{self.id}/"
        self.acknowledged = {}
        lead.import_file(self.id, search_file(citations))

    def next_answer(self, reader=None):
        citation = (reader or self.lead).post(f"{self.url}next/")["citation"]
        label = "relevant" if "Aspirin" in citation["abstract"] else "irrelevant"
        return citation["source_id"], {"citation": citation["id"], "label": label, "key": uuid4().hex}

    def send(self, source_id, answer, reader=None):
        (reader or self.lead).post(f"{self.url}decisions/", **answer)
        self.acknowledged[source_id] = "included" if answer["label"] == "relevant" else "excluded"

    def decide(self, count=1, reader=None):
        for _ in range(count):
            self.send(*self.next_answer(reader), reader)

    def rows(self):
        response = self.lead.api.get(f"{self.url}export.csv")
        return list(csv.DictReader(io.StringIO(response.raise_for_status().content.decode("utf-8-sig"))))

    def is_ranked(self):
        return self.lead.get(self.url)["ranking"]["decisions"] >= len(self.acknowledged)

    def check(self, citations=40):
        """Each citation is there once, each acknowledged decision once, and the ranking has caught up."""
        wait_until(self.is_ranked)
        assert self.lead.get(self.url)["ranking"]["decisions"] == len(self.acknowledged)
        rows = self.rows()
        assert sorted(int(row["source_id"]) for row in rows) == list(range(citations))
        outcomes = {row["source_id"]: row["outcome"] for row in rows if row["outcome"] != "unscreened"}
        assert outcomes == self.acknowledged
