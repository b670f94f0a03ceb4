"""What the model can tell: its state, its reasons, terms worth labelling, and how the strategies compare."""

from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ..actions.comparison import request_comparison
from ..models import Strategy, Strength
from ..models.learning import Comparison
from ..permissions import Can
from ..queries.comparison import replays_of, visible_comparison
from ..queries.explanations import explanation_for
from ..queries.ranking import ranking_status
from ..queries.suggestions import suggested_terms
from .base import ReviewAPI


class RankingStatusSerializer(serializers.Serializer[Any]):
    model = serializers.CharField(source="ranking.model", allow_null=True)
    features = serializers.ListField(
        source="ranking.features", child=serializers.CharField(), allow_null=True
    )
    ranked_at = serializers.DateTimeField(source="ranking.created_at", allow_null=True)
    behind = serializers.BooleanField()
    embeddings = serializers.CharField(help_text="off, waiting, running, ready or failed")
    embedded = serializers.IntegerField()


class NeighbourSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    title = serializers.CharField()


class ExplanationSerializer(serializers.Serializer[Any]):
    against = serializers.ListField(child=serializers.CharField())
    nearest = NeighbourSerializer(many=True)

    def get_fields(self) -> dict[str, Any]:
        return {
            "for": serializers.ListField(source="in_favour", child=serializers.CharField()),
            **super().get_fields(),
        }


class SuggestedTermSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    strength = serializers.ChoiceField(Strength.choices)


class SuggestedTermsSerializer(serializers.Serializer[Any]):
    results = SuggestedTermSerializer(many=True)


class ReplaySerializer(serializers.Serializer[Any]):
    strategy = serializers.ChoiceField(Strategy.choices)
    wss = serializers.FloatField(source="curve.wss")
    loss = serializers.FloatField(source="curve.loss")
    read_for_95 = serializers.IntegerField(source="curve.read_for_95")
    recall = serializers.DictField(child=serializers.FloatField(), help_text="By the percentage read.")
    found_at = serializers.ListField(source="curve.found_at", child=serializers.IntegerField())


class ComparisonSerializer(serializers.ModelSerializer[Comparison]):
    results = serializers.SerializerMethodField()

    class Meta:
        model = Comparison
        fields = ["status", "progress", "error", "finished_at", "citations", "results"]

    @extend_schema_field(ReplaySerializer(many=True))
    def get_results(self, comparison: Comparison) -> Any:
        return ReplaySerializer(replays_of(comparison), many=True).data


class RankingState(ReviewAPI):
    @extend_schema(responses=RankingStatusSerializer)
    def get(self, request: Request, review_id: int) -> Response:
        return Response(RankingStatusSerializer(ranking_status(self.member)).data)


class CitationExplanation(ReviewAPI):
    @extend_schema(responses=ExplanationSerializer)
    def get(self, request: Request, review_id: int, citation_id: int) -> Response:
        return Response(ExplanationSerializer(explanation_for(self.member, citation_id)).data)


class TermSuggestions(ReviewAPI):
    @extend_schema(responses=SuggestedTermsSerializer)
    def get(self, request: Request, review_id: int) -> Response:
        return Response(SuggestedTermsSerializer({"results": suggested_terms(self.member)}).data)


class StrategyComparison(ReviewAPI):
    reads = Can.LEAD

    @extend_schema(responses=ComparisonSerializer)
    def get(self, request: Request, review_id: int) -> Response:
        if not (comparison := visible_comparison(self.member)):
            raise Http404("There is no comparison to show. POST here to start one.")
        return Response(ComparisonSerializer(comparison).data)

    @extend_schema(request=None, responses={202: ComparisonSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        request_comparison(self.member)
        return Response(ComparisonSerializer(visible_comparison(self.member)).data, status=202)


urlpatterns = [
    path("<int:review_id>/ranking/", RankingState.as_view()),
    path("<int:review_id>/citations/<int:citation_id>/explanation/", CitationExplanation.as_view()),
    path("<int:review_id>/terms/suggestions/", TermSuggestions.as_view()),
    path("<int:review_id>/comparison/", StrategyComparison.as_view()),
]
