import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from abstrackr_plus.learning.extracting.corpus import Corpus
from abstrackr_plus.learning.extracting.passages import (
    cut,
    find_phrases,
    phrase_key,
    relocate,
    sentence_around,
    whole_tokens,
    without_references,
)
from abstrackr_plus.learning.extracting.word_tree import word_tree

TEXTS = st.text("ab AB.-,1\n(’é😀", max_size=40)


def test_sentences_end_where_a_reader_would_end_them():
    text = "Title\n\nDrug A vs. B gave 2.5 mg (Smith et al. 2001). E. coli grew.; It was\nbad."

    def around(word):
        return text[slice(*sentence_around(text, text.index(word), text.index(word) + len(word)))]

    assert around("Title") == "Title"
    assert around("gave") == "Drug A vs. B gave 2.5 mg (Smith et al. 2001)."
    assert around("grew") == "E. coli grew.;"
    assert around("bad") == "It was\nbad."


def test_a_phrase_is_found_whatever_its_case_and_spacing_but_not_across_sentences():
    corpus = Corpus.of(
        ["Double-blind trial.", "", "It was double -\nBLIND", "Double. Blind.", "double-blinded"]
    )
    assert corpus.document_at[corpus.find(phrase_key("double-blind"))].tolist() == [0, 2]
    assert len(corpus.find(phrase_key("double. blind"))) == len(corpus.find("unknown")) == 0


@given(st.lists(TEXTS, max_size=3))
def test_every_token_knows_its_place_and_its_wording_finds_it_again(texts):
    corpus = Corpus.of(texts)
    for position in range(len(corpus.words)):
        document, start, end = span = corpus.span(position)
        assert phrase_key(texts[document][start:end]) == corpus.key(position, 1)
        assert corpus.positions(span).tolist() == [position]
        assert (start, end, corpus.key(position, 1)) in find_phrases(
            texts[document], [corpus.key(position, 1)]
        )
        sentence = corpus.sentence(position)
        assert corpus.positions(sentence)[0] in corpus.find(phrase_key(corpus.wording(sentence)))


@given(TEXTS, st.lists(st.tuples(st.integers(0, 45), st.integers(0, 45)), max_size=4))
def test_marking_loses_no_text_and_a_selection_keeps_its_words(text, marks):
    assert "".join(piece.text for piece in cut(text, marks)) == text
    for start, end in marks:
        if span := whole_tokens(text, start, end):
            assert text[start:end].strip() in text[slice(*span)]


def test_a_report_loses_its_reference_list_and_nothing_else():
    body = "Contents\nReferences\n" + "We cite references here.\n" * 5 + "The end."
    listed = "\n7. REFERENCES\n1. A placebo trial.\n2. Another."
    assert without_references(body) == without_references(body + listed) == body
    assert without_references(f"{body}{listed}\nTable 1 Doses") == f"{body}\n\nTable 1 Doses"


def test_a_quote_follows_its_own_surroundings():
    old = "No placebo was used at first. Later a placebo tablet was given."
    new = f"Placebo study. {old}"
    start = old.rindex("placebo")
    assert relocate("placebo", start, old, new)[0] == new.rindex("placebo")
    assert relocate("placebo", start, old, "Placebos only") is None


def test_the_word_tree_branches_on_words_and_counts_sentences_and_documents():
    corpus = Corpus.of(
        ["A hot biopsy was done. A hot biopsy failed.", "Cold biopsy, twice.", "No biopsy, ever."]
    )
    tree = word_tree(corpus, "biopsy")

    def branches(side):
        return [(corpus.wording(b.words), b.sentences, b.documents.tolist()) for b in side.children]

    assert branches(tree.before) == [("a hot", 2, [0]), ("cold", 1, [1]), ("no", 1, [2])]
    assert {words for words, *_ in branches(tree.after)} == {"was done.", "failed.", ", twice.", ", ever."}
    narrow = word_tree(corpus, "biopsy", np.array([False, True, True]), width=1)
    assert (narrow.before.sentences, len(narrow.before.children), narrow.before.hidden) == (2, 1, 1)
