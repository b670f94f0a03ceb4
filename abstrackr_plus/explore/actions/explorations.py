"""Start an exploration, sort its suggestions, and steer its query."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from textwrap import shorten

import numpy as np
from django.db import transaction
from django.template.defaultfilters import pluralize

from abstrackr_plus.learning.exploring.choices import BATCH, FEEDBACK_METHODS
from abstrackr_plus.learning.exploring.feedback import stem_of_term, suggest
from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews.actions.changes import changing
from abstrackr_plus.reviews.actions.decisions import Answer, decide
from abstrackr_plus.reviews.actions.leases import screen_next
from abstrackr_plus.reviews.actions.remarks import tag_citations
from abstrackr_plus.reviews.models import Citation, Decision, Member, ServedAs
from abstrackr_plus.reviews.queries.features import protocol_of
from abstrackr_plus.reviews.queries.standings import standing_of

from ..models import Exploration, Step, Suggestion
from ..queries.explorations import weights_of
from ..queries.index import Index
from ..queries.statuses import statuses

MOST_STRUCK = 1000


def start_exploration(
    member: Member,
    *,
    text: str = "",
    citation: int | None = None,
    protocol: bool = False,
    method: str = "rocchio",
) -> Exploration:
    """With no seed, suggestions begin once something is in the relevant bin."""
    if sum(map(bool, (text, citation, protocol))) > 1:
        raise Refusal("Start from one thing: a text, a citation or the review’s protocol.")
    exploration = Exploration(review=member.review, member=member, method=method, seed=text)
    origin = f"“{_shortened(text)}”" if text else "your own finds"
    if citation:
        seed = exploration.seed_citation = standing_of(member.review, citation).citation
        exploration.seed = "\n".join([seed.title, seed.abstract, *seed.keywords])
        origin = f"“{_shortened(str(seed))}”"
    elif protocol:
        exploration.seed, origin = protocol_of(member.review), "the review’s question and criteria"
    exploration.title = f"From {origin}"
    with transaction.atomic():
        exploration.save()
        exploration.steps.create(text=f"Started from {origin}")
    if exploration.seed:
        suggest_more(exploration)
    return exploration


def suggest_more(exploration: Exploration) -> None:
    """A new batch. If the query is as it was, the batch goes on from where the last one ended."""
    earlier = exploration.suggestions.all()
    passed_over = [] if exploration.query_changed else list(earlier.values_list("citation", flat=True))
    batch = _best_unread(exploration, passed_over)
    if not batch and passed_over:
        batch, passed_over = _best_unread(exploration, []), []
    with changing(exploration.member.review), _updating(exploration):
        if passed_over:
            earlier.exclude(position=None).update(position=None)
        else:
            earlier.delete()
        # An import may have been undone since the batch was chosen.
        remaining = Citation.objects.filter(pk__in=batch).values_list("pk", flat=True)
        Suggestion.objects.bulk_create(
            Suggestion(exploration=exploration, citation_id=pk, position=batch.index(pk)) for pk in remaining
        )
        exploration.query_changed = False
        exploration.steps.create(text=f"Got {_counted(len(batch), 'suggestion')}")


def sort_citation(exploration: Exploration, *, citation: int, label: str, key: str = "") -> Decision:
    """A decision like any other, picked by hand. An empty label undoes it."""
    member = exploration.member
    with changing(member.review), _updating(exploration):
        # Found here, it is no draw from the ranking, even if the screening page holds it too.
        ranked = [ServedAs.RANKED, ServedAs.UNCERTAIN]
        member.leases.filter(standing=standing_of(member.review, citation), served_as__in=ranked).delete()
        decision = decide(member, Answer(citation, label, key=key))
        Step.objects.get_or_create(decision=decision, defaults={"exploration": exploration})
        exploration.query_changed = True
    return decision


def strike_term(exploration: Exploration, *, term: str, struck: bool = True) -> None:
    if not (stem := stem_of_term(term)):
        raise Refusal("Strike out one word at a time.")
    with _updating(exploration):
        if (stem in exploration.struck) == struck:
            return
        if not struck:
            del exploration.struck[stem]
        elif len(exploration.struck) < MOST_STRUCK:
            exploration.struck[stem] = term
        else:
            raise Refusal(f"An exploration can have up to {MOST_STRUCK:,} struck terms.")
        exploration.query_changed = True
        exploration.steps.create(text=f"{'Struck out' if struck else 'Put back'} “{term}”")
    suggest_more(exploration)


def change_method(exploration: Exploration, *, method: str) -> None:
    with _updating(exploration):
        if method == exploration.method:
            return
        exploration.method, exploration.query_changed = method, True
        exploration.steps.create(text=f"Switched to {FEEDBACK_METHODS[method]}")
    suggest_more(exploration)


def tag_selection(exploration: Exploration, *, citations: Sequence[int], name: str) -> int:
    count = tag_citations(exploration.member, set(citations), name)
    exploration.steps.create(text=f"Tagged {_counted(count, 'citation')} “{name}”")
    return count


def screen_selection_next(exploration: Exploration, *, citations: Sequence[int]) -> int:
    count = screen_next(exploration.member, citations)
    exploration.steps.create(text=f"Chose {_counted(count, 'unread citation')} to screen next")
    return count


def _best_unread(exploration: Exploration, passed_over: list[int]) -> list[int]:
    index = Index(exploration.member.review)
    unread = np.ones(len(index), bool)
    known = [*statuses(exploration.member), *passed_over, exploration.seed_citation_id or 0]
    unread[index.rows_of(known)] = False
    weights = weights_of(exploration, index)
    if not (weights > 0).any():
        return []
    rows = suggest(index.features, weights, exploration.method, np.flatnonzero(unread), BATCH)
    return index.ids[rows].tolist()


@contextmanager
def _updating(exploration: Exploration) -> Iterator[None]:
    """Two tabs may share an exploration, so change the row as it is now."""
    with transaction.atomic():
        fields = ["method", "struck", "query_changed"]
        exploration.refresh_from_db(fields=fields, from_queryset=Exploration.objects.select_for_update())
        yield
        exploration.save(update_fields=[*fields, "updated_at"])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def _shortened(text: str) -> str:
    return shorten(text[:500], 90, placeholder="…")
