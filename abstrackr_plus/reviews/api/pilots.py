"""Pilot rounds."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ..actions.pilots import LARGEST_PILOT, end_pilot, start_pilot
from ..queries.pilots import Round, rounds
from .base import ReviewAPI
from .screening import DecisionSerializer


class PilotAgreementSerializer(serializers.Serializer[Any]):
    method = serializers.CharField()
    citations = serializers.IntegerField()
    observed = serializers.FloatField()
    kappa = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class DisagreementSerializer(serializers.Serializer[Any]):
    citation = serializers.IntegerField(source="citation.pk")
    title = serializers.CharField(source="citation.title")
    outcome = serializers.CharField()
    decisions = DecisionSerializer(many=True)


class RoundSerializer(serializers.Serializer[Round]):
    number = serializers.IntegerField(source="pilot.number")
    size = serializers.IntegerField(source="pilot.size")
    criteria_version = serializers.IntegerField(source="pilot.criteria.version")
    ended_at = serializers.DateTimeField(source="pilot.ended_at", allow_null=True)
    left = serializers.SerializerMethodField(help_text="Citations yet to read, by member id.")
    agreement = PilotAgreementSerializer(allow_null=True)
    disagreements = DisagreementSerializer(many=True)

    def get_left(self, round_: Round) -> dict[str, int]:
        return {str(member.pk): left for member, left in round_.waiting_for}


class RoundsSerializer(serializers.Serializer[Any]):
    results = RoundSerializer(many=True)


class NewPilotSerializer(serializers.Serializer[Any]):
    size = serializers.IntegerField(min_value=1, max_value=LARGEST_PILOT)


class Pilots(ReviewAPI):
    serializer_class = RoundsSerializer

    def get(self, request: Request, review_id: int) -> Response:
        """Every round, the latest first."""
        return Response(RoundsSerializer({"results": rounds(self.member)}).data)

    @extend_schema(request=NewPilotSerializer, responses={201: RoundSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Start a round, in which everyone is served the same citations."""
        start_pilot(self.member, **self.sent(NewPilotSerializer))
        return Response(RoundSerializer(rounds(self.member)[0]).data, status=201)


class EndPilot(ReviewAPI):
    @extend_schema(request=None, responses=RoundSerializer)
    def post(self, request: Request, review_id: int) -> Response:
        """End the round without waiting for everyone."""
        end_pilot(self.member)
        return Response(RoundSerializer(rounds(self.member)[0]).data)


urlpatterns = [
    path("<int:review_id>/pilots/", Pilots.as_view()),
    path("<int:review_id>/pilots/end/", EndPilot.as_view()),
]
