"""What the calls below a review's extract/ share."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.response import Response

from abstrackr_plus.reviews.api.base import ReviewAPI
from abstrackr_plus.reviews.models import Status

from ..models import Concept, Document, Variable
from ..models.documents import LONGEST_DOCUMENT
from ..queries.documents import visible_documents


class ExtractAPI(ReviewAPI):
    def document(self, pk: int) -> Document:
        return get_object_or_404(visible_documents(self.member), pk=pk)

    def variable(self) -> Variable:
        return get_object_or_404(self.member.review.variables, pk=self.kwargs["variable_id"])

    def concept(self) -> Concept:
        return get_object_or_404(self.member.review.concepts, pk=self.kwargs["concept_id"])

    def paged(self, rows: QuerySet[Any] | list[Any]) -> Response:
        return super().paged(rows)  # type: ignore[arg-type]


class PassageSerializer(serializers.Serializer[Any]):
    """Offsets count Unicode characters of the document's `text`. A quote alone means its first occurrence."""

    start = serializers.IntegerField(min_value=0, max_value=LONGEST_DOCUMENT, default=None, allow_null=True)
    end = serializers.IntegerField(min_value=0, max_value=LONGEST_DOCUMENT, default=None, allow_null=True)
    quote = serializers.CharField(default="", allow_blank=True)


class ExtractionWorkSerializer(serializers.Serializer[Any]):
    status = serializers.CharField(help_text=f"One of {', '.join(Status.values)}.")
    error = serializers.CharField()


class ExtractionNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
