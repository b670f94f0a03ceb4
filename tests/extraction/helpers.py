"""A review's Extract workspace, as one member uses it through the API."""

import csv
import io

from tests.extraction.samples import DRUGS, SYMPTOMS, trial
from tests.factories import api_as, citation_ids, make_review, say, work_off


class Workspace:
    def __init__(self, member):
        self.member, self.client = member, api_as(member)
        self.url = f"/api/reviews/{member.review_id}/extract/"

    def send(self, method, path, **body):
        files = any(hasattr(value, "read") for value in body.values())
        options = {"format": "multipart"} if files else {}
        return getattr(self.client, method)(self.url + path, body, **options)

    def call(self, method, path, **body):
        response = self.send(method, path, **body)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, path="", **query):
        answer = self.call("get", path, **query)
        return answer.get("results", answer) if isinstance(answer, dict) else answer

    def post(self, path, **body):
        return self.call("post", path, **body)

    def refusal(self, path, status=400, method="post", **body):
        response = self.send(method, path, **body)
        assert response.status_code == status, response.content
        return response.json()["detail"]

    def table(self, path):
        return list(csv.DictReader(io.StringIO(self.send("get", path).getvalue().decode("utf-8-sig"))))

    def documents(self):
        return [document["id"] for document in self.get("documents/")]

    def variable(self, name="Placebo?"):
        """The new variable's path."""
        return f"variables/{self.post('variables/', name=name)['id']}/"

    def label(self, variable, document, value, quote=""):
        kind = "rationale" if quote else "label"
        return self.post(f"{variable}feedback/", kind=kind, document=document, value=value, quote=quote)

    def teach(self, variable):
        """Answers the first four trials, and trains."""
        quotes = ["placebo-controlled", "", "placebo", ""]
        for document, quote in zip(self.documents(), quotes, strict=False):
            self.label(variable, document, bool(quote), quote)
        self.retrain(variable)

    def retrain(self, variable):
        self.post(f"{variable}retrain/")
        work_off()

    def classes(self):
        """The ids of Drug and Symptom, each with two seeds."""
        seeds = {"Drug": DRUGS[:2], "Symptom": SYMPTOMS[:2]}
        return [self.post("concepts/", name=name, seeds=own)["id"] for name, own in seeds.items()]

    def annotate(self, document, quote, concept=None, **more):
        return self.post("annotations/", document=document, quote=quote, concept=concept, **more)

    def terms(self, concept):
        return [entry["text"] for entry in self.get(f"concepts/{concept}/terms/")]

    def settle(self):
        """Lets all the background work catch up."""
        self.get()
        work_off()

    def desk(self):
        self.get("candidates/")
        work_off()
        return self.get("candidates/")


def included_trials(count=12, **settings):
    """The lead of a review in which all the trials are included."""
    lead = make_review([trial(number) for number in range(count)], **settings)
    for citation in citation_ids(lead):
        say(lead, citation, "relevant")
    return lead


def furnish(lead):
    """Gives a review one of each thing in Extract, and returns their ids by the names in the routes."""
    space = Workspace(lead)
    [document] = space.post("texts/", name="Note", text="Sumatriptan beat placebo.")
    variable, concept = space.variable(), space.classes()[0]
    return {
        "document_id": document["id"],
        "variable_id": int(variable.split("/")[1]),
        "feedback_id": space.label(variable, document["id"], True, "placebo")["id"],
        "concept_id": concept,
        "entry_id": space.get(f"concepts/{concept}/terms/")[0]["id"],
        "annotation_id": space.annotate(document["id"], "Sumatriptan", concept)["id"],
    }
