"""Conflicts and borderline citations that are waiting to be settled."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ..actions.conflicts import settle
from ..actions.decisions import Answer
from ..models import Label
from ..models.decision import LONGEST_NOTE
from ..permissions import Can
from ..queries.conflicts import disputes, to_settle
from .base import CitationSerializer, IdField, ReviewAPI, StageSerializer
from .screening import DecisionSerializer, SaidSerializer


class DisputeSerializer(SaidSerializer):
    citation = CitationSerializer()


class SettlementSerializer(StageSerializer):
    citation = IdField()
    label = serializers.ChoiceField([Label.RELEVANT.value, Label.IRRELEVANT.value])  # type: ignore[assignment]
    exclusion_reason = IdField(allow_null=True, default=None)
    rationale = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_NOTE)
    by_consensus = serializers.BooleanField(default=False, help_text="Needed if you read the citation.")


class Conflicts(ReviewAPI):
    serializer_class = DisputeSerializer
    reads = writes = Can.SCREEN

    @extend_schema(parameters=[StageSerializer], responses=DisputeSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        """Those that you may settle, with what was said on each."""
        stage = self.sent(StageSerializer)["stage"]
        found = disputes(self.paginate_queryset(to_settle(self.member, stage)) or [], stage)
        return self.get_paginated_response(DisputeSerializer(found, many=True).data)

    @extend_schema(request=SettlementSerializer, responses={201: DecisionSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Settle one. A conflict needs a rationale. The original decisions stay."""
        sent = self.sent(SettlementSerializer)
        how = {name: sent.pop(name) for name in ("rationale", "by_consensus")}
        return Response(DecisionSerializer(settle(self.member, Answer(**sent), **how)).data, status=201)


urlpatterns = [path("<int:review_id>/conflicts/", Conflicts.as_view())]
