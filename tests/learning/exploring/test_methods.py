import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstrackr_plus.learning import text
from abstrackr_plus.learning.corpus import read_corpus
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.exploring import fusion, projections
from abstrackr_plus.learning.exploring.design import SHIPPED_WEIGHTS, shipped_classifier
from abstrackr_plus.learning.exploring.search import Query
from abstrackr_plus.learning.exploring.wording import SNIPPET_WORDS
from tests.explore.samples import CASE, REVIEW, TRIAL


def marked(spans):
    return "".join(f"[{span['text']}]" if span["match"] else span["text"] for span in spans)


@pytest.mark.parametrize(
    ("method", "weight", "expected"),
    [
        ("linear", None, [0.51, 0.75, 0.625]),
        ("weighted_linear", 0.2, [0.804, 0.6, 0.4]),
        ("multiplicative", None, [0.02**0.5, 0.5**0.5, 0.5]),
        ("weighted_multiplicative", 0.25, [0.02**0.25, 0.5**0.75, 0.25**0.75]),
        ("borda", None, [1, 1.25, 0.75]),
        ("weighted_borda", 0.8, [0.4, 1.4, 1.2]),
    ],
)
def test_fusions_follow_their_formulas(method, weight, expected):
    scores = fusion.fuse(method, np.array([8.0, 4, 2]), np.array([0.01, 0.6, 0.99]), weight)
    assert scores == pytest.approx(expected)


@pytest.mark.parametrize(
    ("abstract", "types", "design"),
    [
        (TRIAL, [], "trial"),
        (TRIAL, ["Journal Article"], "trial"),
        (TRIAL, ["Journal Article", "Comment"], "other"),
        (CASE, ["Comparative Study", "randomized controlled trial"], "trial"),
        (CASE, ["Meta-Analysis"], "review"),
        (CASE, ["Review"], "other"),
        (REVIEW, ["Review"], "review"),
        ("", [], "other"),
    ],
)
def test_a_telling_publication_type_wins_over_the_wording(abstract, types, design):
    [(found, score)] = shipped_classifier().classify(read_corpus([Document("", abstract)]), [types]).named()
    assert (found, score >= 0.5) == (design, design == "trial")


def test_the_shipped_weights_are_small_and_credit_their_labels():
    assert SHIPPED_WEIGHTS.stat().st_size < 300_000
    assert [bool(table["credit"]) for table in shipped_classifier().provenance["tables"]] == [True, True]


@pytest.mark.parametrize(
    ("query", "passage", "expected"),
    [
        ("the treated sjogren", "The Sjögren's treating", "The [Sjögren]'s [treating]"),
        ('"low back"', "Low-back pain, back then", "[Low]-[back] pain, back then"),
        ("covid-19", "COVID‑19", "[COVID]‑[19]"),
        ("头痛", "偏头痛", "偏[头][痛]"),
    ],
)
def test_matches_are_marked_as_they_are_written(query, passage, expected):
    assert marked(Query.parse(query).highlighter().whole(passage)) == expected


def test_a_snippet_is_the_stretch_with_most_matches():
    passage = "aspirin " + "filler " * 100 + "aspirin for migraine " + "filler " * 100
    snippet = marked(Query.parse("aspirin migraine").highlighter().snippet(passage))
    assert snippet.startswith("… filler") and snippet.endswith("filler …")
    assert "[aspirin] for [migraine]" in snippet and len(text.words(snippet)) == SNIPPET_WORDS


@given(st.text(), st.text())
def test_marking_never_changes_the_text(query, passage):
    spans = Query.parse(query + passage[:5]).highlighter().whole(passage)
    assert "".join(span["text"] for span in spans) == passage


@pytest.mark.parametrize("method", projections.SAMPLES)
def test_citations_outside_the_sample_land_among_their_likes(method, monkeypatch):
    monkeypatch.setitem(projections.SAMPLES, method, 60)
    groups = np.arange(300) % 4
    topics = np.eye(4, 8)[groups] + np.random.default_rng(0).normal(0, 0.05, (300, 8))
    points, laid_out = projections.project(method, topics)
    centres = np.array([points[groups == group].mean(axis=0) for group in range(4)])
    assert laid_out == 60
    assert (np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1) == groups).all()
