"""Search, and citations by id."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.learning.exploring.choices import FUSIONS
from abstrackr_plus.reviews.api.base import IdField, ReviewAPI
from abstrackr_plus.reviews.models import Design

from ..queries.cards import citations_with_status
from ..queries.search import search_review
from .base import ExploredCitationSerializer

LONGEST_QUERY = 50_000


class SearchSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(
        max_length=LONGEST_QUERY,
        allow_blank=True,
        default="",
        help_text="Any word may match, in any inflection. Put a phrase in quotation marks.",
    )
    fusion = serializers.ChoiceField(
        list(FUSIONS.items()), default="none", help_text="How study design joins relevance."
    )
    design = serializers.ChoiceField(Design.choices, allow_blank=True, default="")
    unread = serializers.BooleanField(
        default=False, help_text="Only citations that you know of no reading of."
    )
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=20)
    offset = serializers.IntegerField(min_value=0, max_value=2**31, default=0)


class HighlightSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(help_text="Plain text, not HTML.")
    match = serializers.BooleanField()


@extend_schema_field(HighlightSerializer(many=True))
class HighlightsField(serializers.JSONField):
    """Passed on as they are: a thousand results hold tens of thousands."""


class HitSerializer(ExploredCitationSerializer):
    score = serializers.FloatField()
    highlighted_title = HighlightsField()
    snippet = HighlightsField()

    class Meta(ExploredCitationSerializer.Meta):
        fields = [*ExploredCitationSerializer.Meta.fields, "score", "highlighted_title", "snippet"]


class FoundSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    fusion = serializers.CharField(help_text="The one used: `svm` gives way until it has decisions to learn.")
    results = HitSerializer(many=True)


class WantedSerializer(serializers.Serializer[Any]):
    id = serializers.ListField(child=IdField(), min_length=1, max_length=100, help_text="Repeat it for each.")


class Search(ReviewAPI):
    @extend_schema(parameters=[SearchSerializer], responses=FoundSerializer)
    def get(self, request: Request, review_id: int) -> Response:
        """BM25 over title, abstract, keywords and publication types, best first."""
        return Response(FoundSerializer(search_review(self.member, **self.sent(SearchSerializer))).data)


class Citations(ReviewAPI):
    pagination_class = None

    @extend_schema(parameters=[WantedSerializer], responses=ExploredCitationSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        """The citations behind some points of a map."""
        citations = citations_with_status(self.member, self.sent(WantedSerializer)["id"])
        return Response(ExploredCitationSerializer(citations, many=True).data)


urlpatterns = [
    path("<int:review_id>/search/", Search.as_view()),
    path("<int:review_id>/map/citations/", Citations.as_view()),
]
