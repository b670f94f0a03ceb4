"""Which tables make up a review. They are found from the models, so other apps need no code here.

A model belongs to a review if required foreign keys lead from it to Review. It stays out of the archive with
`archived = False`, and the fields in its `not_archived` come back as their defaults.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db import models

from ..models import Assignment, BackgroundWork, Invitation, Lease, Ranking, Reranking, Review
from ..models.imports import PubmedFill

# What people hold or were offered means nothing once they are placeholders.
LEFT_BEHIND = (Assignment, Invitation, Lease, Reranking)
RESET = {
    Review: ("corpus_key", "deleted_at"),
    Ranking: ("head",),
    PubmedFill: ("last_citation_id",),
    BackgroundWork: ("attempts", "claim", "claimed_until", "requested"),
}


@dataclass(frozen=True)
class Table:
    model: Any
    path: str  # The lookup that leads from a row to its review.

    @property
    def name(self) -> str:
        return str(self.model._meta.label_lower)

    @property
    def archived(self) -> bool:
        return getattr(self.model, "archived", True) and self.model not in LEFT_BEHIND

    @cached_property
    def fields(self) -> list[Any]:
        """Those that are archived, the primary key first."""
        reset = [name for kind, names in RESET.items() if issubclass(self.model, kind) for name in names]
        reset += getattr(self.model, "not_archived", ())
        kept = [field for field in self.model._meta.concrete_fields if field.name not in reset]
        return sorted(kept, key=lambda field: not field.primary_key)

    @property
    def file_fields(self) -> list[str]:
        return [
            field.name for field in self.model._meta.concrete_fields if isinstance(field, models.FileField)
        ]

    @property
    def self_references(self) -> list[str]:
        return [key.name for key in foreign_keys(self.model) if key.related_model is self.model]

    def rows_of(self, review_id: int) -> models.QuerySet[Any]:
        return self.model._base_manager.filter(**{self.path: review_id}).order_by()

    def ids_in(self, review_id: int) -> list[int]:
        return sorted(self.rows_of(review_id).values_list("pk", flat=True))

    def rows_with(self, ids: list[int]) -> models.QuerySet[Any]:
        return self.model._base_manager.filter(pk__in=ids)


def foreign_keys(model: Any) -> list[Any]:
    return [field for field in model._meta.concrete_fields if field.is_relation]


@cache
def review_tables() -> list[Table]:
    """Each comes after those that it refers to."""
    every = apps.get_models(include_auto_created=True)
    paths: dict[Any, str] = {Review: "pk"}
    while nearest := {
        model: f"{key.name}__{paths[key.related_model]}"
        for model in every
        for key in reversed(foreign_keys(model))
        if model not in paths and key.related_model in paths and not key.null
    }:
        paths |= nearest
    needs = {
        model: [
            key.related_model for key in foreign_keys(model) if key.related_model in paths.keys() - {model}
        ]
        for model in paths
    }
    return [Table(model, paths[model]) for model in TopologicalSorter(needs).static_order()]


def archived_tables() -> list[Table]:
    return [table for table in review_tables() if table.archived]
