"""Spread annotations over all the documents in the background."""

from collections import defaultdict

from abstrackr_plus.learning.extracting.spreading import Spread, spread
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.changes import changing
from abstrackr_plus.reviews.bulk import insert_rows
from abstrackr_plus.reviews.models import Review, Status

from ..models import Mentions, Rule, Spreading
from ..queries.dictionaries import dictionary_of, entries_of
from ..queries.shelf import Shelf


def spreading_of(review: Review) -> Spreading:
    idle = {"status": Status.DONE, "requested": False}
    return Spreading.objects.get_or_create(review=review, defaults=idle)[0]


def request_spreading(review: Review) -> None:
    Spreading.objects.filter(pk=spreading_of(review).pk).update(behind=False)
    background.request(Spreading, review.pk)


def fall_behind(review: Review) -> None:
    Spreading.objects.filter(pk=spreading_of(review).pk).update(behind=True)


def catch_up(review: Review) -> Spreading:
    """Call before showing what spreading found."""
    if spreading_of(review).behind:
        request_spreading(review)
    return spreading_of(review)


def spread_overdue(**signal: object) -> None:
    for review in Review.objects.filter(spreading__behind=True, deleted_at=None):
        request_spreading(review)


def spread_annotations(work: Spreading) -> None:
    review = work.review
    shelf = Shelf(review)
    shelf.discard_older()
    # Read even where there is nothing to spread, so that the word tree finds it ready.
    corpus = shelf.corpus
    dictionary = dictionary_of(shelf)
    result = spread(corpus, shelf.index, dictionary) if dictionary.entries and shelf.ids else Spread()
    places = defaultdict(list)
    for mention in result.mentions:
        document, start, end = mention.span
        found = [start, end, mention.found_by, mention.term]
        places[shelf.ids[document], mention.concept].append(found)
    with changing(review):
        background.report_progress(work, 1)
        if not shelf.is_current() or review.concepts.filter(pk__in=dictionary.concepts).count() < len(
            dictionary.concepts
        ):
            background.request(Spreading, work.pk)
            return
        Mentions.objects.filter(concept__review=review).delete()
        insert_rows(Mentions, ["document", "concept", "spans"], [(*key, own) for key, own in places.items()])
        _keep_rules(review, result)


def _keep_rules(review: Review, result: Spread) -> None:
    texts = dict(entries_of(review).filter(term__in=result.rules).values_list("term", "text"))
    review.rules.all().delete()
    Rule.objects.bulk_create(
        Rule(
            review=review,
            text=texts.get(term, term),
            conditions=rule.conditions,
            concept_id=rule.concept,
            right=rule.right,
            examples=rule.examples,
        )
        for term, rules in result.rules.items()
        for rule in rules
    )
