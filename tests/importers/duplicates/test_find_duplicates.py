from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstrackr_plus.importers.duplicates import find_duplicates, match_keys, richest_fields
from abstrackr_plus.importers.duplicates.candidates import candidate_pairs
from abstrackr_plus.importers.record import Record

TITLE = "Lanternol for night cramps in adults with hypertension: a randomised trial"
ABSTRACT = (
    "Night cramps trouble many older people and few treatments help. We randomly gave lanternol or a "
    "placebo to adults in twelve practices, and counted their cramps for a year."
)
PAPER = Record(
    title=TITLE,
    authors=["Müller, Anna", "Okafor, Ben", "Lee, C"],
    year=2019,
    journal="Journal of Sleep and Muscle",
    volume="12",
    issue="3",
    pages="394-399",
)
NOWHERE = {"volume": "", "issue": "", "pages": ""}
SUPPLEMENT = replace(PAPER, issue="Suppl 1", pages="S41", doi="10.1000/supplement")


def paper(**changes):
    return replace(PAPER, **changes)


def merged(*records):
    return len(set(find_duplicates(records).clusters)) == 1


@pytest.mark.parametrize(
    "copy",
    [
        paper(title=TITLE.upper() + "."),
        paper(title=f"[{TITLE}]. [Review] [53 refs]"),
        paper(title=TITLE + ".[Erratum appears in J Sleep Muscle. 2020 Note: Lee, C [added]]", pages=""),
        paper(title=TITLE.replace("randomised", "randomized"), pages=""),
        paper(title=TITLE.replace("Lanternol", "<i>Lanternol</i>"), pages=""),
        paper(title=TITLE.split(":")[0]),
        paper(title="Lanternol bei nächtlichen Wadenkrämpfen"),
        paper(authors=["Mueller A", "Okafor B"], journal="J Sleep Muscle", pages="394-9"),
        paper(authors=[]),
        paper(pages="12-Mar"),
        paper(pages="393-399"),
        paper(year=2018, **NOWHERE),
    ],
)
def test_another_databases_copy_is_merged(copy):
    assert merged(PAPER, copy)
    assert merged(copy, PAPER)


@pytest.mark.parametrize(
    "title",
    [
        f"Erratum: {TITLE}",
        f"Correction to: {TITLE}",
        f"Corrigendum to “{TITLE}”",
        f"{TITLE} (vol 12, pg 394, 2019)",
        f"{TITLE} (Journal of Sleep and Muscle (2019) 12 (394-399))",
        f"Retraction notice to {TITLE}",
        f"Comment on: {TITLE}",
        f"Re: {TITLE}",
        f"{TITLE} - Reply",
        f"{TITLE}: authors’ response",
        f"{TITLE}. Part II",
        TITLE.replace("hypertension", "hypotension"),
        TITLE.replace("adults", "children"),
    ],
)
@pytest.mark.parametrize("pages", ["", "401"])
def test_a_title_that_only_resembles_the_papers_is_not_merged(title, pages):
    assert not merged(PAPER, paper(title=title, pages=pages))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (paper(title=f"{TITLE}, part I", pages=""), paper(title=f"{TITLE}, part II", pages="")),
        (paper(title=f"{TITLE} [Part 1]", pages=""), paper(title=f"{TITLE} [Part 2]", pages="")),
        (paper(title=f"Hepatitis A and {TITLE}", pages=""), paper(title=f"Hepatitis and {TITLE}", pages="")),
        (PAPER, paper(pages="", publication_types=["Published Erratum"])),
        (PAPER, paper(authors=["Diaz, E"], pages="400")),
        (PAPER, SUPPLEMENT),
        (paper(abstract=ABSTRACT), paper(abstract=ABSTRACT, issue="Suppl 1", pages="")),
        (PAPER, paper(journal="Journal of Sleep and Muscle. Conference: Cramp 2018", year=2018, **NOWHERE)),
        (PAPER, paper(journal="Proceedings of the Cramp Society", **NOWHERE)),
        (SUPPLEMENT, replace(SUPPLEMENT, title=TITLE.replace("adults", "athletes"))),
        (SUPPLEMENT, replace(SUPPLEMENT, title="Quinine in pregnancy", authors=["Diaz, E"])),
        (SUPPLEMENT, replace(SUPPLEMENT, title=f"{TITLE}: effects on sleep")),
        (paper(**NOWHERE), paper(year=2020, **NOWHERE)),
        (paper(**NOWHERE), paper(authors=["Müller, Anna"], **NOWHERE)),
        (PAPER, paper(pages="", issue="", publication_types=["Letter", "Comment"])),
        (PAPER, paper(pages="", issue="", title=f"{TITLE}.[comment]")),
        (paper(abstract=ABSTRACT, **NOWHERE), paper(abstract=ABSTRACT[::-1], **NOWHERE)),
        (paper(pmid="1"), paper(pmid="2")),
        (paper(pages="CD001234", volume=""), paper(pages="CD001234", volume="", year=2020, issue="7")),
        (paper(title="Editorial", pages="5-6"), paper(title="Editorial", pages="5-6", issue="4")),
        (Record(title=TITLE), Record(title=TITLE)),
        (Record(), Record()),
        (paper(pmid="7"), Record(title="Quinine in pregnancy", authors=["Diaz, E"], pmid="7")),
    ],
)
def test_different_publications_are_not_merged(one, other):
    assert not merged(one, other)
    assert not merged(other, one)


def test_titles_in_other_scripts_are_compared():
    one = paper(title="Лечение ночных судорог у пожилых пациентов", pages="")
    assert merged(one, replace(one, title=one.title.upper()))
    assert not merged(one, replace(one, title="Лечение бессонницы у детей школьного возраста"))


def test_a_doubtful_pair_says_why():
    [match] = find_duplicates([PAPER, paper(pages="52-57")]).doubtful
    assert match == (0, 1, "Same title, authors, year, journal, volume and issue, but the pages differ.")


def test_records_with_only_a_title_go_to_a_person():
    [match] = find_duplicates([Record(title=TITLE), Record(title=TITLE)]).doubtful
    assert match.reason == "Same title, but too little else to be sure."


def test_the_same_row_of_an_export_is_merged_however_little_it_says():
    rows = [Record(source_id=str(number), title="Editorial") for number in range(20)]
    assert find_duplicates(rows * 2).clusters == [*range(20)] * 2


def test_proceedings_indexed_a_year_late_are_merged():
    talk = paper(journal="European Conference on Sleep", **NOWHERE)
    assert merged(talk, replace(talk, year=2020))


def test_a_sparse_record_does_not_chain_two_publications():
    clusters = find_duplicates([PAPER, paper(**NOWHERE), SUPPLEMENT]).clusters
    assert clusters[0] != clusters[2]
    assert len(set(clusters)) == 2


def test_records_said_to_differ_stay_apart_even_through_a_third():
    found = find_duplicates([PAPER, PAPER, PAPER], different=[(0, 1)])
    assert found.clusters == [0, 1, 0]
    assert found.doubtful == []


def test_earlier_records_are_not_compared_again_and_keep_their_merges():
    other = paper(title="Quinine for cramps in pregnancy: a cohort study", pages="12-20")
    found = find_duplicates(
        [PAPER, PAPER, Record(title="Unrelated"), other, other], first_new=4, merged=[(2, 3)]
    )
    assert found.clusters == [0, 1, 2, 2, 2]


def test_comparisons_stay_linear_when_thousands_share_a_title_or_doi():
    editorials = [
        paper(title="Editorial", volume=str(number), doi="10.1000/one") for number in range(1, 2001)
    ]
    assert len(candidate_pairs(editorials, match_keys(editorials), 0)) < 10 * len(editorials)


def test_copies_are_found_among_many_with_the_same_title():
    editorials = [paper(title="Editorial", volume=str(number), pages="1-2") for number in range(1, 301)]
    assert find_duplicates(editorials * 2).clusters == [*range(300)] * 2


def test_a_thousand_copies_are_one_cluster():
    assert merged(*[PAPER] * 1000)


text = st.text(max_size=12)
texts = dict.fromkeys(("title", "pages", "volume", "issue", "journal"), text)
any_record = st.builds(Record, **texts, authors=st.lists(text, max_size=2), pmid=st.sampled_from(["", "1"]))


@given(st.lists(any_record, max_size=6))
def test_any_records_get_clusters_named_by_their_first(records):
    clusters = find_duplicates(records).clusters
    assert all(first <= position and clusters[first] == first for position, first in enumerate(clusters))


def test_sibling_abstracts_under_one_doi_are_not_even_asked_about():
    sibling = replace(SUPPLEMENT, title=TITLE.replace("adults", "athletes"), pages="S77", abstract=ABSTRACT)
    assert find_duplicates([replace(SUPPLEMENT, abstract=ABSTRACT[::-1]), sibling]) == ([0, 1], [], [])


def test_a_garbled_volume_or_page_range_gives_way():
    assert richest_fields([paper(volume="1)", pages="12-Mar"), PAPER]) == {"volume": "12", "pages": "394-399"}


def test_the_first_copy_gains_the_richest_fields():
    first = paper(title=TITLE.split(":")[0], abstract="Cut short", keywords=["Cramp"], doi="10.1/a")
    second = paper(abstract=ABSTRACT, keywords=["cramp", "Sleep"], pmid="5", doi="10.1/b", journal="J Sleep")
    third = paper(title=TITLE + " [Review] [53 refs]")
    assert richest_fields([first, second, third]) == {
        "title": TITLE,
        "abstract": ABSTRACT,
        "keywords": ["Cramp", "Sleep"],
        "pmid": "5",
    }
