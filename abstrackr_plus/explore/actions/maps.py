"""Ask for a map, and draw it in the background."""

from typing import Any

import numpy as np
from django.db import transaction

from abstrackr_plus.learning import store
from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.models import Member, Status
from abstrackr_plus.reviews.queries.blinding import is_blind

from ..models import Map
from ..queries.index import Index
from ..queries.maps import EXTENT, POINT, is_current, status_codes, statuses_key
from ..queries.statuses import IRRELEVANT, RELEVANT, STATUSES, UNDECIDED, statuses

FEWEST_OF_A_KIND = 2
NOTHING_TO_DRAW = "There is nothing to draw yet. Import citations first."


def request_map(member: Member, projection: str, *, afresh: bool = False) -> Map:
    """The review's map, queued for drawing if it is missing or no longer fits. `afresh` also retries."""
    owner = member if projection == "lda" else None
    key: dict[str, Any] = {"review": member.review, "member": owner, "projection": projection}
    drawn = Map.objects.filter(**key).first()
    if drawn and not _wants_drawing(drawn, member, afresh):
        return drawn
    if not member.review.standings.exists():
        raise Refusal(NOTHING_TO_DRAW)
    if owner:
        _check_decisions(member)
    with transaction.atomic():
        drawn, created = Map.objects.get_or_create(**key)
        if created:
            background.start(drawn)
        else:
            background.request(Map, drawn.pk)
    drawn.refresh_from_db()
    return drawn


def draw(work: Map) -> None:
    from abstrackr_plus.learning.exploring.projections import find_topics, project
    from abstrackr_plus.learning.exploring.regions import find_regions

    index = Index(work.review)
    if not len(index):
        raise Refusal(NOTHING_TO_DRAW)
    topics = store.cached(index.folder / "topics", np.ndarray, lambda: find_topics(index.features.stems))
    background.report_progress(work, 0.3)
    source: dict[str, Any] = {"corpus_key": work.review.corpus_key}
    classes = None
    if work.member:
        _check_decisions(work.member)
        source["blind"], classes = is_blind(work.member), status_codes(work.member, index)
        source["statuses_key"] = statuses_key(classes)
        classes[classes == STATUSES.index(UNDECIDED)] = 0
    places, laid_out = project(work.projection, topics, classes)
    background.report_progress(work, 0.8)
    regions = find_regions(index.features, places)
    points = np.empty(len(places), POINT)
    points["id"], points["region"] = index.ids, regions.of_points
    points["x"], points["y"] = np.rint(places.clip(0, 1) * EXTENT).T
    Map.objects.filter(pk=work.pk, claim=work.claim).update(
        points=points.tobytes(), laid_out=laid_out, region_terms=regions.terms, **source
    )


def _wants_drawing(drawn: Map, member: Member, afresh: bool) -> bool:
    if drawn.status == Status.FAILED:
        return afresh
    return drawn.status == Status.DONE and (
        not is_current(drawn, member) or (afresh and bool(drawn.member_id))
    )


def _check_decisions(member: Member) -> None:
    known = list(statuses(member).values())
    if min(known.count(RELEVANT), known.count(IRRELEVANT)) < FEWEST_OF_A_KIND:
        raise Refusal(
            "This map pulls the relevant citations away from the irrelevant, so it needs two decisions of "
            "each kind that you can see. Sort a few, or choose another projection."
        )
