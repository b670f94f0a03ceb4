"""Whatever a team does, in whatever order, no decision is lost and no citation is stranded."""

from collections import Counter
from contextlib import suppress
from itertools import count

from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews.actions.conflicts import settle
from abstrackr_plus.reviews.actions.decisions import Answer, decide
from abstrackr_plus.reviews.actions.leases import serve
from abstrackr_plus.reviews.actions.merges import merge_citations, undo_merge
from abstrackr_plus.reviews.actions.outcomes import refresh_outcomes
from abstrackr_plus.reviews.actions.pilots import end_pilot, start_pilot
from abstrackr_plus.reviews.actions.reviews import change_review
from abstrackr_plus.reviews.actions.team import change_member, remove_member
from abstrackr_plus.reviews.models import Lease, Member
from abstrackr_plus.reviews.queries.conflicts import to_settle
from abstrackr_plus.reviews.queries.merges import visible_merges
from tests.factories import citation_ids, join, make_review

anyone = st.integers(0, 11)
labels = st.sampled_from(["relevant", "borderline", "irrelevant"])
policies = st.sampled_from(["single", "targeted", "dual"])


def among(choices, draw):
    choices = list(choices)
    return choices[draw % len(choices)] if choices else None


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.lead = None
        self.acknowledged = {}
        self.in_hand = []
        self.keys = count()

    @initialize(policy=policies, experience=st.integers(0, 3))
    def start(self, policy, experience):
        self.lead = make_review(4, policy=policy, experience=experience)
        self.review, self.citations = self.lead.review, citation_ids(self.lead)
        join(self.lead, experience=1)

    def screeners(self):
        return Member.objects.screeners().filter(review=self.review).select_related("review", "user")

    def say(self, member, citation, label):
        decision = decide(member, Answer(citation, label, key=str(next(self.keys))))
        self.acknowledged[decision.pk] = (member.pk, label)

    @rule(experience=st.integers(0, 4))
    def someone_joins(self, experience):
        if self.screeners().count() < 4:
            join(self.lead, experience=experience)

    @rule(who=anyone, leaves=st.booleans(), expertise=st.integers(0, 4))
    def someone_leaves_or_changes_rank(self, who, leaves, expertise):
        member = among(self.screeners(), who)
        if leaves and member != self.lead and self.screeners().count() > 2:
            remove_member(self.lead, member)
        else:
            change_member(self.lead, member, expertise=expertise)

    @rule(who=anyone, label=labels, hesitates=st.booleans())
    def someone_reads(self, who, label, hesitates):
        member = among(self.screeners(), who)
        for lease in serve(member, prefetch=hesitates)[:1]:
            citation = lease.standing.citation_id
            assert not member.decisions.filter(counts_for=citation).current().exists()
            if hesitates:
                self.in_hand.append((member.pk, citation))
            else:
                self.say(member, citation, label)

    @rule(label=labels)
    def a_late_answer_arrives(self, label):
        if self.in_hand:
            member_id, citation = self.in_hand.pop(0)
            if member := self.screeners().filter(pk=member_id).first():
                with suppress(Refusal):
                    self.say(member, citation, label)

    @rule(who=anyone, which=anyone, label=labels | st.just(""))
    def someone_changes_their_mind_or_undoes(self, who, which, label):
        member = among(self.screeners(), who)
        if earlier := among(member.decisions.current().order_by("id"), which):
            with suppress(Refusal):
                self.say(member, earlier.counts_for_id, label)

    @rule()
    def leases_expire(self):
        Lease.objects.update(expires_at=timezone.now())

    @rule(policy=policies, forbid=st.booleans())
    def the_policy_changes(self, policy, forbid):
        change_review(self.lead, policy=policy, forbid_novice_pairs=forbid)

    @rule()
    def a_pilot_starts_or_ends(self):
        self.review.refresh_from_db()
        with suppress(Refusal):
            end_pilot(self.lead) if self.review.piloting else start_pilot(self.lead, 1)

    @rule(one=anyone, other=anyone)
    def citations_merge(self, one, other):
        distinct = self.review.citations.distinct_records().order_by("id")
        if (keep := among(distinct, one)) != (duplicate := among(distinct, other)):
            merge_citations(self.lead, keep, duplicate)

    @rule(which=anyone)
    def a_merge_is_undone(self, which):
        if merge := among(visible_merges(self.review).order_by("id"), which):
            undo_merge(self.lead, merge)

    @rule(label=st.sampled_from(["relevant", "irrelevant"]))
    def the_lead_settles(self, label):
        if standing := to_settle(self.lead, "abstract").first():
            decision = settle(
                self.lead, Answer(standing.citation_id, label), rationale="So", by_consensus=True
            )
            self.acknowledged[decision.pk] = (self.lead.pk, label)

    @invariant()
    def no_decision_is_lost(self):
        rows = self.review.decisions.values_list("pk", "member", "label", "counts_for__duplicate_of")
        assert self.acknowledged.items() <= {pk: (member, label) for pk, member, label, _ in rows}.items()
        assert not any(merged_into for *_, merged_into in rows)

    @invariant()
    def stored_outcomes_equal_recomputed_ones(self):
        stored = list(self.review.standings.order_by("id").values())
        refresh_outcomes(self.review, self.citations)
        assert list(self.review.standings.order_by("id").values()) == stored

    @invariant()
    def a_verdict_rests_on_enough_different_people(self):
        self.review.refresh_from_db()
        for standing in self.review.standings.filter(stage="abstract", outcome__in=["included", "excluded"]):
            made = list(self.review.decisions.filter(counts_for=standing.citation_id).current())
            label = "relevant" if standing.outcome == "included" else "irrelevant"
            if settlements := [decision.label for decision in made if decision.is_settlement]:
                assert label in settlements
                continue
            twice = self.review.policy == "dual" or (self.review.policy, label) == ("targeted", "relevant")
            assert {decision.label for decision in made} == {label}
            assert len({decision.member_id for decision in made}) >= 1 + twice

    def teardown(self):
        try:
            if self.lead:
                self.nothing_is_stranded()
        finally:
            transaction.savepoint_rollback(self.savepoint)

    def nothing_is_stranded(self):
        """If those who are left just do what they are offered, every citation gets its verdict."""
        self.leases_expire()
        while True:
            before = len(self.acknowledged)
            for who in range(self.screeners().count()):
                self.someone_reads(who, "irrelevant", hesitates=False)
            self.the_lead_settles("relevant")
            if len(self.acknowledged) == before:
                break
        outcomes = Counter(self.review.standings.filter(stage="abstract").values_list("outcome", flat=True))
        assert outcomes.keys() <= {"included", "excluded", "duplicate"}, outcomes


def test_no_history_loses_a_decision_or_strands_a_citation():
    run_state_machine_as_test(Team, settings=settings(max_examples=25, stateful_step_count=30))
