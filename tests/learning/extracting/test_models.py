import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abstrackr_plus.learning.extracting.annotations import Annotation, Dictionary
from abstrackr_plus.learning.extracting.candidates import Annotator, next_candidates
from abstrackr_plus.learning.extracting.corpus import Corpus, Span
from abstrackr_plus.learning.extracting.feedback import Answer, Lesson
from abstrackr_plus.learning.extracting.indexing import TermIndex
from abstrackr_plus.learning.extracting.spreading import spread
from abstrackr_plus.learning.extracting.variables import train
from benchmarks import concepts, rationales, spreading
from benchmarks.entity_corpus import EntityCorpus
from tests.extraction.samples import DRUGS, SYMPTOMS, texts


def noisy(count, lengths):
    """Random words, and in every fourth text "placebo" once."""
    draw, words = random.Random(0), [f"word{number}" for number in range(300)]
    made = [" ".join(draw.choices(words, k=draw.choice(lengths))) for _ in range(count)]
    return [f"Placebo given. {text}" if number % 4 == 0 else text for number, text in enumerate(made)]


@pytest.mark.parametrize("answered", [range(8), [0, 4, 8, 12, 16, 20, 1, 2], [0, 4, 1, 2, 3, 5, 6, 7, 9, 10]])
def test_one_telling_word_decides_whatever_the_mix_of_answers_and_of_lengths(answered):
    answers = {d: Answer(d % 4 == 0, [Span(d, 0, 7)] * (d % 4 == 0), read=True) for d in answered}
    training = train(Corpus.of(noisy(80, [30, 600])), Lesson(answers))
    assert training.values == [number % 4 == 0 for number in range(80)]


def test_the_estimate_does_not_flatter_answers_that_cannot_be_learned():
    draw = random.Random(1)
    answers = {document: Answer(draw.random() < 0.5, read=True) for document in range(60)}
    estimate = train(Corpus.of(noisy(80, [40])), Lesson(answers)).estimate
    assert estimate.tested == 60 and estimate.right < 42


def test_spreading_finds_unlisted_terms_longer_phrases_and_abbreviations():
    sample = [*texts(60), "Some had severe nausea (SN) daily. SN passed.", "SN is tin."]
    corpus = Corpus.of(sample)
    entries = dict.fromkeys(DRUGS[:5], {0}) | dict.fromkeys([*SYMPTOMS, "severe nausea"], {1})
    mentions = spread(corpus, TermIndex.of(corpus), Dictionary([0, 1], entries)).mentions

    def found(document):
        return [
            (mention.term, mention.concept, mention.found_by)
            for mention in mentions
            if mention.span[0] == document
        ]

    assert found(5) == [("almotriptan", 0, "svm"), ("nausea", 1, "dictionary")]
    assert found(60) == [("severe nausea", 1, "dictionary"), *[("sn", 1, "abbreviation")] * 2]
    assert found(61) == []


def test_a_term_rests_before_it_comes_again_and_a_colleague_is_asked_the_same():
    corpus = Corpus.of(texts())
    judged = Annotation(1, DRUGS[2], corpus.span(corpus.find(DRUGS[2])[0]), 0)
    dictionary, index = Dictionary([0], {drug: {0} for drug in DRUGS[:3]}, [judged]), TermIndex.of(corpus)
    own, theirs = (
        next_candidates(corpus, index, dictionary, 12, Annotator(who, reserved=DRUGS[3:5])) for who in (1, 2)
    )
    assert own[0].term == DRUGS[5]
    assert not {candidate.term for candidate in own} & set(DRUGS[:5])
    assert judged.span in [candidate.span for candidate in theirs]


@settings(max_examples=25)
@given(st.lists(st.text("ab .-(1)A\n", max_size=25), min_size=2, max_size=4))
def test_odd_texts_break_no_model(sample):
    corpus, dictionary = Corpus.of(sample), Dictionary([0], {"a": {0}, "b - 1": {0}})
    index = TermIndex.of(corpus)
    spans = [mention.span for mention in spread(corpus, index, dictionary).mentions]
    assert all(a[0] < b[0] or a.end <= b.start for a, b in zip(spans, spans[1:], strict=False))
    assert all(
        c.term not in dictionary.entries for c in next_candidates(corpus, index, dictionary, 5, Annotator())
    )
    training = train(corpus, Lesson({0: Answer(True, [Span(0, 0, 3)], True), 1: Answer(False, read=True)}))
    assert training is None or np.isfinite(training.chances).all()


def entity_rows():
    kinds = dict.fromkeys(DRUGS, "Chemical") | dict.fromkeys(SYMPTOMS, "Disease")
    for text in texts(60):
        title, abstract = text.split("\n\n")
        joined = f"{title} {abstract}"
        found = [(joined.index(term), term) for term in kinds if term in joined]
        entities = [{"start": at, "end": at + len(term), "type": kinds[term]} for at, term in found]
        yield {"title": title, "abstract": abstract, "entities": entities}


def test_the_concept_benchmarks_leave_out_seeds_and_score_unseen_documents(tmp_path, monkeypatch, capsys):
    (file := tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, entity_rows())))
    monkeypatch.setattr("sys.argv", ["concepts", str(file), "--json"])
    concepts.main()
    suggested = json.loads(capsys.readouterr().out)
    assert suggested["Chemical"][0] == DRUGS[5] and "dry mouth" in suggested["Disease"][:3]
    assert not {*DRUGS[:5], "nausea"} & {*suggested["Chemical"], *suggested["Disease"]}
    assert spreading.measure(EntityCorpus.of(list(entity_rows())), 10)["Chemical"]["recall"] == 1


def test_the_rationale_benchmark_shows_a_gain_where_there_is_one():
    rows = [
        {"text": text, "label": d % 4 == 0, "rationales": [[0, 7]] * (d % 4 == 0)}
        for d, text in enumerate(noisy(80, [80]))
    ]
    sample, variables = rationales.read_variables(rows)
    gain = rationales.measure(rationales.TermCounts(Corpus.of(sample)), variables, 10, seeds=2)
    assert gain.labels_alone < gain.with_rationales == pytest.approx(1)
