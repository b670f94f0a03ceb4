import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from abstrackr_plus.learning import text
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.explaining import reasons_for
from abstrackr_plus.learning.features import build_features
from abstrackr_plus.learning.meanings import build_meanings
from abstrackr_plus.learning.ranker import Learner
from abstrackr_plus.learning.retrieval import bm25
from abstrackr_plus.learning.simulation import Curve, replay, replay_until_found
from abstrackr_plus.learning.strategies import STRATEGIES
from abstrackr_plus.learning.svm import fit_svm
from abstrackr_plus.learning.topics import neighbourhoods
from tests.learning.topical import UNWANTED, WANTED, invented

DOCUMENTS, LABELS = invented()
FEATURES = build_features(DOCUMENTS)
FEW = np.array([4, 5])


def loss(learner, strategy="relevant"):
    return Curve.of(LABELS[replay_until_found(learner, LABELS, strategy, start=FEW)], len(LABELS)).loss


def term_weights(learner, rows, labels):
    (weights,) = (w for block, w in learner.fit(rows, labels).weights.items() if block.name == "terms")
    return dict(zip(learner.terms.texts, weights, strict=False))


def test_stems_are_weighed_as_scikit_learn_weighs_them():
    theirs = TfidfVectorizer(analyzer=text.stems, sublinear_tf=True).fit_transform(
        d.passage for d in DOCUMENTS
    )
    assert np.allclose(
        (FEATURES.stems @ FEATURES.stems.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-5
    )


def test_the_svm_finds_the_same_weights_as_liblinear():
    examples, costs = FEATURES.stems.toarray(), np.where(LABELS, 10, 0.035)
    theirs = LinearSVC(C=1, tol=1e-8).fit(examples, LABELS, sample_weight=costs)
    ours = fit_svm([examples], LABELS, costs)
    assert np.allclose([*ours.weights[0], ours.bias], [*theirs.coef_[0], *theirs.intercept_], atol=0.01)


def test_neighbourhood_features_give_the_kernel():
    points = np.random.default_rng(0).normal(size=(400, 4)).astype(np.float32)
    centred = points - points.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    features = neighbourhoods(points)
    assert np.allclose(features @ features.T, np.exp(2 * (centred @ centred.T - 1)), atol=0.01)


def test_bm25_prefers_rare_words_and_short_texts():
    titles = ["aspirin trial", "aspirin trial with many more words", "common trial", "knee"]
    short, long, common, none = bm25(build_features(map(Document, titles)), "Aspirin trials")
    assert short > long > common > none == 0


@pytest.mark.parametrize("strategy", ["relevant", "rocchio", "bm25", "terms"])
def test_each_informed_strategy_beats_chance(strategy):
    learner = Learner(FEATURES, protocol=" ".join(WANTED[:5]), terms={"relief": 1, "knee": -1, "nausea": 2})
    assert loss(learner, strategy) < 0.15 < 0.3 < loss(learner, "random")


def test_most_uncertain_starts_nearest_the_boundary():
    model = Learner(FEATURES).fit(FEW, LABELS[FEW], "uncertain")
    assert model.order(np.arange(120), 1)[0] == np.abs(model.scores).argmin()


def test_terms_change_the_weights_and_keep_their_order_while_decisions_are_few():
    # The order is the opposite of what the two decisions suggest.
    relevant, irrelevant = (set(DOCUMENTS[row].passage.split()) for row in (5, 4))
    terms = [*sorted(irrelevant - relevant)[:2], *sorted(relevant - irrelevant)[:2]]
    learner = Learner(FEATURES, terms=dict(zip(terms, [2, 1, -1, -2], strict=True)))
    strongly_for, weakly_for, weakly_against, strongly_against = term_weights(
        learner, FEW, LABELS[FEW]
    ).values()
    assert strongly_for > weakly_for > 0 > weakly_against > strongly_against


def test_many_decisions_overrule_a_wrong_term():
    documents, labels = invented(1200)
    # Nothing but the term tells the two kinds apart.
    documents = [
        Document(d.title, "zinc" if label else "") for d, label in zip(documents, labels[::-1], strict=True)
    ]
    labels, learner = labels[::-1], Learner(build_features(documents), terms={"zinc": -2})
    unread = np.arange(1000, 1200)

    def lead_of_zinc(rows):
        scores = learner.fit(rows, labels[rows]).scores[unread]
        return scores[labels[unread]].mean() - scores[~labels[unread]].mean()

    assert lead_of_zinc(np.arange(0)) < 0 < 1 < lead_of_zinc(np.arange(1000))


def test_flipped_terms_do_not_stop_the_learning():
    flipped = {**dict.fromkeys(WANTED[:3], -2), **dict.fromkeys(UNWANTED[:3], 2)}
    assert loss(Learner(FEATURES, terms=flipped)) < 0.15


def test_a_phrase_of_any_length_matches_in_any_inflection_but_within_one_field():
    features = build_features(
        [
            Document("Double-blind, placebo-controlled crossover trials of Café au lait"),
            Document("A crossover trial of cafe au lait, double blind and placebo controlled"),
            Document("Double blind placebo controlled", "crossover trial of cafe au lait"),
        ]
    )
    assert features.rows_with("double blind placebo controlled crossover trial of cafe au lait").tolist() == [
        0
    ]
    assert features.rows_with("CROSSOVER TRIALS").tolist() == [0, 1, 2]
    assert features.rows_with("crossover study").tolist() == []


def test_embeddings_lift_a_citation_that_shares_no_word():
    features = build_features([*DOCUMENTS, Document("Kopfschmerz"), Document("Kreuzband")])
    meanings = build_meanings(np.eye(2)[[*LABELS.astype(int), 1, 0]])
    headache, ligament = Learner(features, meanings).fit(np.arange(30), LABELS[:30]).scores[-2:]
    assert headache > ligament + 0.1


def test_citations_without_an_abstract_or_in_another_language_do_not_sink():
    odd = [
        Document("aspirin relief"),
        Document("Kopfschmerz bei Kindern"),
        Document("偏头痛的治疗"),
        Document(""),
    ]
    scores = Learner(build_features([*DOCUMENTS, *odd])).fit(np.arange(60), LABELS[:60]).scores
    assert scores[120:].min() > np.median(scores[60:120][~LABELS[60:]])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_wrong_exclusion_has_the_highest_held_out_score(strategy):
    labels = LABELS & (np.arange(120) != 11)
    held_out = Learner(FEATURES).fit(np.arange(120), labels, strategy, held_out=True).held_out_scores
    assert np.flatnonzero(~labels)[held_out[~labels].argmax()] == 11


def test_held_out_scores_of_exclusions_are_close_to_refitting_without_each():
    learner, rows = Learner(FEATURES), np.arange(60)
    held_out = learner.fit(rows, LABELS[rows]).held_out_scores
    for row in range(5):
        others = np.delete(rows, row)
        assert held_out[row] == pytest.approx(learner.fit(others, LABELS[others]).scores[row], abs=0.02)


def test_a_replay_reads_everything_once_in_growing_batches():
    orders = list(replay(Learner(FEATURES), LABELS, "rocchio", start=FEW))
    assert [len(order) for order in orders[17:22]] == [19, 20, 22, 24, 26]
    assert orders[-1][:2].tolist() == [4, 5] and sorted(orders[-1]) == list(range(120))


def test_the_measures_of_an_order():
    curve = Curve.of(np.array([1, 0, 1, 0, 0, 0, 0, 0, 0, 0]))
    assert (curve.loss, curve.waste, curve.recall(20)) == (1 / 16, 1 / 8, 0.5)
    assert curve.wss == pytest.approx(0.65)


@settings(max_examples=25)
@given(
    st.lists(st.text(max_size=30), min_size=2, max_size=5),
    st.text(max_size=10),
    st.sampled_from(list(STRATEGIES)),
)
def test_any_text_gets_a_score_and_reasons(titles, term, strategy):
    learner = Learner(build_features(map(Document, titles)), protocol=term, terms={term: 1, titles[0]: -2})
    model = learner.fit([0, 1], [True, False], strategy)
    assert np.isfinite(model.scores).all() and len(model.scores) == len(titles)
    reasons = reasons_for(learner, model, 0)
    assert set(reasons.in_favour).isdisjoint(reasons.against)


def test_most_uncertain_has_citations_on_both_sides_of_its_boundary():
    scores = Learner(FEATURES).fit(np.arange(60), LABELS[:60], "uncertain").scores[60:]
    assert np.mean((scores > 0) == LABELS[60:]) > 0.9
