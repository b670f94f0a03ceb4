import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from abstrackr_plus.learning.embeddings import Embedder
from abstrackr_plus.reviews import background, tasks
from abstrackr_plus.reviews.actions import embeddings
from abstrackr_plus.reviews.actions.reviews import change_review
from abstrackr_plus.reviews.actions.terms import label_terms
from abstrackr_plus.reviews.models import Reranking, Review, Strategy
from abstrackr_plus.reviews.models.learning import Embedding, EmbeddingRun
from abstrackr_plus.reviews.queries.queue import latest_ranking
from tests.factories import add_citations, api_as, citation_ids, join, make_review, say, work_off
from tests.learning.topical import write_embedding_model

pytestmark = pytest.mark.django_db

TITLES = [
    "Knee surgery in runners",
    "Aspirin for migraine in adults",
    "Hip surgery in rats",
    "Triptans in adults",
]


def ranked(lead):
    work_off()
    return latest_ranking(lead.review)


def status(lead):
    return api_as(lead).get(f"/api/reviews/{lead.review_id}/ranking/").json()


@pytest.fixture
def taught():
    lead = make_review(TITLES)
    knee, aspirin, *_ = citation_ids(lead)
    say(lead, aspirin, "relevant")
    say(lead, knee, "irrelevant")
    return lead


@pytest.fixture
def model_folder(settings, tmp_path):
    settings.EMBEDDING_MODEL = write_embedding_model(tmp_path / "model")
    return tmp_path / "model"


def test_the_model_grows_with_the_decisions_and_only_the_latest_ranking_keeps_its_head():
    lead = make_review(TITLES)
    knee, aspirin, hip, triptans = citation_ids(lead)
    assert (ranked(lead).model, ranked(lead).head[0]) == ("bm25", aspirin)
    say(lead, aspirin, "relevant")
    assert (ranked(lead).model, ranked(lead).head[0]) == ("rocchio", triptans)
    say(lead, knee, "irrelevant")
    assert (ranked(lead).model, ranked(lead).head, ranked(lead).decisions) == ("svm", [triptans, hip], 2)
    assert [bool(ranking.head) for ranking in lead.review.rankings.order_by("id")] == [False, False, True]


def test_there_is_no_ranking_before_there_are_citations():
    lead = make_review()
    label_terms(lead, {"aspirin": 1})
    assert ranked(lead) is None
    assert status(lead)["model"] is None


def test_a_borderline_citation_is_counted_but_neither_learned_from_nor_served_again():
    lead = make_review(TITLES)
    say(lead, citation_ids(lead)[1], "borderline")
    assert (ranked(lead).model, ranked(lead).decisions, len(ranked(lead).head)) == ("bm25", 1, 3)


def test_every_strategy_orders_the_unscreened(taught):
    *_, hip, triptans = citation_ids(taught)
    label_terms(taught, {"hip surgery": 2})
    models = []
    for strategy in Strategy.values:
        change_review(taught, strategy=strategy)
        models.append(ranked(taught).model)
        assert sorted(ranked(taught).head) == [hip, triptans]
        assert strategy != "terms" or ranked(taught).head[0] == hip
    assert models == ["svm", "svm", "terms", "rocchio", "bm25", "random"]


def test_a_re_rank_makes_few_queries(taught, django_assert_max_num_queries):
    work_off()
    background.request(Reranking, taught.review_id)
    with django_assert_max_num_queries(20):
        background.run(Reranking, taught.review_id)


@pytest.mark.parametrize("damage", ["deleted", "cut short", "overwritten", "another host", "unwritable"])
def test_a_lost_or_damaged_cache_changes_nothing(taught, settings, tmp_path, damage):
    before = ranked(taught)
    for path in settings.CACHE_DIR.rglob("*.npy"):
        content = path.read_bytes()
        path.unlink()
        path.write_bytes(content[:-3] + (b"" if damage == "cut short" else b"\xff\xff\x7f"))
    if damage in ("deleted", "unwritable"):
        shutil.rmtree(settings.CACHE_DIR)
    if damage == "unwritable":
        settings.CACHE_DIR.touch()
    if damage == "another host":
        settings.CACHE_DIR = tmp_path
    background.request(Reranking, taught.review_id)
    assert ranked(taught).pk > before.pk
    assert ranked(taught).head == before.head


def test_new_citations_replace_the_cache_and_a_deleted_review_leaves_none(taught, settings):
    work_off()
    (new,) = add_citations(taught.review, ["Aspirin for migraine in children"])
    assert ranked(taught).head[0] == new
    assert len(list(settings.CACHE_DIR.rglob("words"))) == 1
    Review.objects.update(deleted_at=timezone.now())
    tasks.sweep()
    assert not list(settings.CACHE_DIR.rglob("*.npy"))


def test_screening_starts_without_embeddings_and_any_host_gains_them(
    taught, settings, model_folder, tmp_path
):
    ligament, cephalalgia = add_citations(taught.review, ["ligament", "cephalalgia"])
    background.run(Reranking, taught.review_id)
    assert (status(taught)["model"], status(taught)["embeddings"]) == ("svm", "waiting")
    background.run(EmbeddingRun, taught.review_id)
    settings.CACHE_DIR = tmp_path / "another host"
    assert ranked(taught).head.index(cephalalgia) < ranked(taught).head.index(ligament)
    assert "sentence embeddings" in status(taught)["features"]


def test_only_new_citations_are_embedded_and_a_long_job_takes_turns(taught, model_folder, monkeypatch):
    work_off()
    monkeypatch.setattr(embeddings, "BATCH", 2)
    monkeypatch.setattr(embeddings, "TURN", 2)
    embedded, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, text: embedded.append(text) or embed(self, text))
    add_citations(taught.review, ["Migraine 1", "Migraine 2", "Migraine 3"])
    background.run(Reranking, taught.review_id)
    background.run(EmbeddingRun, taught.review_id)
    assert (status(taught)["embeddings"], status(taught)["embedded"]) == ("running", 6)
    work_off()
    assert (status(taught)["embeddings"], status(taught)["embedded"]) == ("ready", 7)
    assert set(embedded).isdisjoint(TITLES) and embedded.count("Migraine 1") == 1


def test_screening_goes_on_without_the_model_and_it_is_tried_again(taught, settings, tmp_path):
    settings.EMBEDDING_MODEL = str(tmp_path / "model")
    assert ranked(taught).model == "svm"
    assert status(taught)["embeddings"] == "failed"
    assert "could not be loaded" in EmbeddingRun.objects.get().error
    write_embedding_model(tmp_path / "model")
    EmbeddingRun.objects.update(finished_at=timezone.now() - timedelta(hours=1))
    say(taught, citation_ids(taught)[2], "irrelevant")
    assert "sentence embeddings" in ranked(taught).features


@pytest.mark.parametrize("name", ["model", "other"])
def test_the_model_can_be_swapped_or_turned_off(taught, settings, model_folder, name):
    work_off()
    settings.EMBEDDING_MODEL = write_embedding_model(model_folder.with_name(name), dimensions=6)
    change_review(taught, question="Does aspirin help?")
    assert "sentence embeddings" in ranked(taught).features
    assert {len(embedding.vector) for embedding in Embedding.objects.all()} == {12}
    settings.EMBEDDING_MODEL = "off"
    background.request(Reranking, taught.review_id)
    assert "sentence embeddings" not in ranked(taught).features
    assert status(taught)["embeddings"] == "off"


@pytest.mark.parametrize(("people", "rests"), [(4, 0), (5, 1)])
def test_the_ranker_rests_between_runs_only_while_a_crowd_is_deciding(monkeypatch, people, rests):
    lead, taken = make_review(people), []
    monkeypatch.setattr("abstrackr_plus.reviews.actions.ranking.LATELY", timedelta(hours=1))
    monkeypatch.setattr("time.sleep", taken.append)
    for citation in citation_ids(lead):
        say(join(lead), citation, "irrelevant")
    background.run(Reranking, lead.review_id)
    assert (lead.review.rankings.get().decisions, len(taken)) == (people, rests)
