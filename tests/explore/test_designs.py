import csv
import json

import pytest
from django.core.management import CommandError, call_command

from abstrackr_plus.explore.models import DesignRun
from abstrackr_plus.learning.exploring.design import Classifier
from abstrackr_plus.reviews.models import Citation
from tests.explore.samples import CASE, REVIEW, TRIAL
from tests.factories import add_citations, citation_ids, make_review, say, work_off

OWN_WORDS = {"Randomised trial": "zebra crossing", "review": "walrus tusk", "Other": "heron nest"}


def designs(member):
    return list(member.review.citations.order_by("id").values_list("design", flat=True))


def table(path, rows, header=("Title", "Abstract", "Design"), **dialect):
    with path.open("w", newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path


def own_labels(each=12):
    return [(f"{words} {n}", words, design) for design, words in OWN_WORDS.items() for n in range(each)]


def test_designs_follow_the_ranking_of_each_import():
    lead = make_review([{"title": "Aspirin", "abstract": abstract} for abstract in (TRIAL, REVIEW, CASE)])
    work_off()
    assert designs(lead) == ["trial", "review", "other"]
    add_citations(lead.review, [{"title": "Aspirin", "publication_types": ["Randomized Controlled Trial"]}])
    work_off()
    latest = Citation.objects.latest("id")
    assert (latest.design, latest.design_score) == ("trial", 1)


def test_a_decision_does_not_start_the_work_again():
    lead = make_review(3)
    work_off()
    finished = DesignRun.objects.get().finished_at
    say(lead, citation_ids(lead)[0], "relevant")
    work_off()
    assert DesignRun.objects.get().finished_at == finished


@pytest.mark.django_db(transaction=True)
def test_a_site_trains_on_its_own_labels_and_goes_back(tmp_path):
    lead = make_review([{"title": words, "abstract": words} for words in OWN_WORDS.values()])
    work_off()
    call_command("train_design", table(tmp_path / "own.csv", own_labels(), delimiter=";"))
    work_off()
    assert designs(lead) == ["trial", "review", "other"]
    call_command("train_design", "--reset")
    work_off()
    assert designs(lead) == ["other"] * 3


def test_weights_are_written_with_their_provenance(tmp_path):
    rows = [
        (title, abstract, int("trial" in design), int(design == "review"))
        for title, abstract, design in own_labels()
    ]
    labels = table(tmp_path / "own.csv", rows * 2, ("title", "abstract", "rct", "systematic_review"))
    call_command("train_design", labels, "--output", tmp_path / "weights.json", "--credit", "Our centre")
    provenance = Classifier.from_json((tmp_path / "weights.json").read_text()).provenance
    assert provenance["citations"] == {"other": 12, "trial": 12, "review": 12}
    assert provenance["cross_validated_auc"] == {"trial": 1, "review": 1}
    assert "Our centre" in json.dumps(provenance["tables"])


@pytest.mark.parametrize(
    ("rows", "header", "message"),
    [
        (own_labels(3), ("title", "abstract", "design"), "found 3 other, 3 trial, 3 review"),
        ([("A", "B", "cohort")], ("title", "abstract", "design"), "own.csv: Line 2: “cohort” is not"),
        ([("A", "B", "C")], ("title", "abstract", "year"), "needs a column named “design”"),
        ([("A", "B", "trial")], ("name", "abstract", "design"), "title"),
    ],
)
def test_unusable_labels_are_refused_with_the_cause(tmp_path, rows, header, message):
    with pytest.raises(CommandError, match=message):
        call_command("train_design", table(tmp_path / "own.csv", rows, header))
