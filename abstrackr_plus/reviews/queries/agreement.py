"""Agreement between members, which counts only the decisions that they made blind."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet

from abstrackr_plus.learning.agreement import Agreement, agreement

from ..models import Decision


def blind_labels(decisions: QuerySet[Decision]) -> list[dict[int, str]]:
    """Return {member id: label} for each citation. Pass superseded decisions too.

    A change made after seeing another's decision is not blind, so the label before it is the one that counts.
    """
    labels: defaultdict[tuple[int, str], dict[int, str]] = defaultdict(dict)
    blind = decisions.filter(blind=True, member__isnull=False, is_settlement=False).order_by("id")
    for citation, stage, member, label in blind.values_list("counts_for", "stage", "member", "label"):
        if label:
            labels[citation, stage][member] = label
        else:
            labels[citation, stage].pop(member, None)
    return [given for given in labels.values() if given]


def agreement_by_member(labels: list[dict[int, str]]) -> dict[int, Agreement | None]:
    """Set each member's labels against those of whoever else read the same citations."""
    pairs: defaultdict[int, list[Any]] = defaultdict(list)
    for given in labels:
        for member, label in given.items():
            pairs[member] += [{"own": label, "other": given[other]} for other in given if other != member]
    return {member: agreement(compared) for member, compared in pairs.items()}
