import pytest

from abstrackr_plus.importers.term_lists import read_terms
from abstrackr_plus.refusals import Refusal


@pytest.mark.parametrize(
    "text",
    [
        "proton beam,2\nrats,-1\ncovid-19,1",
        "\ufeffText;Strength\r\n\r\nproton beam;+2\r\nrats;−1\r\ncovid-19;1.0\r\n;",
        '"proton beam"\tStrongly relevant\n"rats"\tIRRELEVANT\n"covid-19"\t',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text):
    assert read_terms(text, 1) == {"proton beam": 2, "rats": -1, "covid-19": 1}


def test_commas_part_terms_but_not_a_chemical_name():
    assert list(read_terms("mice, rats;2,4-dichlorophenol", -2)) == ["mice", "rats", "2,4-dichlorophenol"]


@pytest.mark.parametrize(("text", "cause"), [("a,1\nrats,0", "Line 2 ends in 0"), (" , \n", "at least one")])
def test_a_doubtful_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_terms(text, 1)
