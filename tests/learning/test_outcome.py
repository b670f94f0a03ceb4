from hypothesis import given
from hypothesis import strategies as st
from pytest import mark

from abstrackr_plus.learning.outcome import Vote, assess

LABELS = {"R": "relevant", "B": "borderline", "I": "irrelevant"}
POLICIES = ["single", "targeted", "dual"]


def votes(letters):
    return [Vote(reader, LABELS[letter]) for reader, letter in enumerate(letters)]


@mark.parametrize(
    ("letters", "single", "targeted", "dual"),
    [
        ("", "unscreened", "unscreened", "unscreened"),
        ("R", "included", "pending", "pending"),
        ("I", "excluded", "excluded", "pending"),
        ("B", "pending", "pending", "pending"),
        ("RR", "included", "included", "included"),
        ("II", "excluded", "excluded", "excluded"),
        ("RI", "conflict", "conflict", "conflict"),
        ("IB", "pending", "pending", "pending"),
        ("IIR", "conflict", "conflict", "conflict"),
    ],
)
def test_readings_add_up(letters, single, targeted, dual):
    assert [assess(votes(letters), policy=policy).outcome for policy in POLICIES] == [single, targeted, dual]


def test_a_doubted_exclusion_waits_for_its_second_reader():
    assert assess(votes("I"), policy="targeted", second_reading=True).awaiting == "reading"


def test_one_person_twice_is_not_two_readers():
    assert assess([Vote("ada", "irrelevant")] * 2, policy="dual").outcome == "pending"


def test_differing_reasons_are_a_conflict():
    both = [Vote(reader, "irrelevant", exclusion_reason=reader) for reader in (1, 2)]
    assert assess(both, policy="dual").outcome == "conflict"


@given(st.text("RBI", min_size=1, max_size=5), st.sampled_from(POLICIES), st.randoms())
def test_only_unanimous_readers_exclude_whatever_their_order(letters, policy, random):
    given_votes = votes(letters)
    assessment = assess(given_votes, policy=policy)
    random.shuffle(given_votes)
    assert assess(given_votes, policy=policy) == assessment
    assert assessment.outcome != "excluded" or set(letters) == {"I"}
    assert "B" not in letters or assessment.training_label is None
