import pytest

from abstrackr_plus.importers.errors import UnreadableFile

from .helpers import format_of, read

ABSTRACKR = """(internal) id,(source) id,pubmed id,title,tags,consensus,\
labeled_at,ann,labeled_at,bo,general notes (ann)
91,1,0,One,,1,,1,2024-08-15,1,fine
92,2,55,Two,,x,,-1,2024-08-15,0,
93,3,0,Three,,o,,0,2024-08-15,o,
94,4,0,Four,,-1,,1,2024-08-15,-1,
citations that are not yet labeled by anyone
95,5,0,Five
"""


def decisions(content, **options):
    return [record.decisions for record in read(content, **(options or {"decisions": True}))]


def test_abstrackrs_label_export():
    assert format_of(ABSTRACKR) == "Abstrackr label export"
    assert [(record.source_id, record.pmid) for record in read(ABSTRACKR)][:2] == [("1", ""), ("2", "55")]
    assert decisions(ABSTRACKR) == [
        {"ann": "relevant", "bo": "relevant"},
        {"ann": "irrelevant", "bo": "borderline"},
        {"ann": "borderline"},
        {"Consensus": "irrelevant"},
        {},
    ]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        (
            'RAYYAN-INCLUSION: {"Ann"=>"Included", "Bo"=>"Maybe"} | RAYYAN-EXCLUSION-REASONS: rats',
            {"Ann": "relevant", "Bo": "borderline"},
        ),
        ("<p>ASReview_irrelevant</p>", {"ASReview": "irrelevant"}),
        ("ASReview_not_seen", {}),
    ],
)
def test_decisions_in_notes_are_read_when_asked_for_and_never_left_to_be_seen(note, expected):
    content = f"TY  - JOUR\nTI  - One\nN1  - Cited by 3\nN1  - {note}\nLB  - 1\nER  - "
    assert decisions(content) == [expected]
    assert [(record.notes, record.decisions) for record in read(content)] == [("Cited by 3", {})]


def test_asreviews_label_column():
    content = "title,asreview_label\nOne,1\nTwo,0.0\nThree,\nFour,-1\n"
    assert decisions(content) == [{"ASReview": "relevant"}, {"ASReview": "irrelevant"}, {}, {}]
    assert decisions(content, decisions=False) == [{}] * 4


def test_mapped_columns_and_our_own():
    content = "title,Ann,decision: Bo\nOne,Yes,borderline\nTwo,EXCLUDE,\n"
    assert decisions(content, decision_columns=["Ann"]) == [{"Ann": "relevant"}, {"Ann": "irrelevant"}]
    assert decisions(content) == [{"Bo": "borderline"}, {}]


@pytest.mark.parametrize(
    ("cells", "reason"), [(("1", "later"), "Line 3: “later”"), (("0", "-1"), "both 0 and -1")]
)
def test_a_decision_that_could_mean_anything_is_not_guessed(cells, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read("title,Ann\nOne,{}\nTwo,{}\n".format(*cells), decision_columns=["Ann"])
