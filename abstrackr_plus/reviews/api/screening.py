"""The screening loop: the next citation, a decision, an undo, the history."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ..actions.decisions import Answer, decide_and_serve
from ..actions.leases import serve
from ..models import Awaiting, Decision, Label, Lease, Note, ServedAs
from ..permissions import Can
from ..queries.cards import cards
from ..queries.progress import own_decisions, progress, why_nothing
from .base import CitationSerializer, IdField, ReviewAPI, StageSerializer


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    citation = serializers.IntegerField(source="counts_for_id")
    reader = serializers.CharField()

    class Meta:
        model = Decision
        fields = ["id", "citation", "stage", "reader", "label", "exclusion_reason", "created_at"]


class NoteSerializer(serializers.ModelSerializer[Note]):
    author = serializers.CharField(source="member")

    class Meta:
        model = Note
        fields = ["author", "text"]


class SaidSerializer(serializers.Serializer[Any]):
    awaiting = serializers.ChoiceField(Awaiting.choices)
    decisions = DecisionSerializer(many=True)
    notes = NoteSerializer(many=True)


class CardSerializer(CitationSerializer):
    served_as = serializers.ChoiceField(
        ServedAs.choices, required=False, help_text="Only under the single policy."
    )
    escalation = SaidSerializer(required=False, help_text="What others said, if you are to settle it.")
    note = serializers.CharField(required=False, help_text="Your own.")
    tags = serializers.ListField(child=serializers.CharField(), required=False, help_text="Your own.")

    class Meta(CitationSerializer.Meta):
        fields = [*CitationSerializer.Meta.fields, "served_as", "escalation", "note", "tags"]


class NextSerializer(StageSerializer):
    prefetch = serializers.BooleanField(default=False, help_text="Also hold the citation after this one.")


class UndoSerializer(NextSerializer):
    citation = IdField()
    key = serializers.CharField(max_length=200, default="", help_text="Makes it safe to send this again.")


class AnswerSerializer(UndoSerializer):
    label = serializers.ChoiceField(Label.choices)  # type: ignore[assignment]
    exclusion_reason = IdField(allow_null=True, default=None)
    seconds = serializers.FloatField(min_value=0, allow_null=True, default=None)


class HandSerializer(serializers.Serializer[Any]):
    upcoming = CardSerializer(allow_null=True)
    message = serializers.CharField(help_text="Why there is no citation, when there is none.")


class ServedSerializer(HandSerializer):
    citation = CardSerializer(allow_null=True)


class DecidedSerializer(HandSerializer):
    id = serializers.IntegerField()
    next = CardSerializer(allow_null=True)


class OwnDecisionSerializer(DecisionSerializer):
    title = serializers.CharField(source="counts_for.title")

    class Meta(DecisionSerializer.Meta):
        fields = [*DecisionSerializer.Meta.fields, "title", "is_settlement"]


class ProgressSerializer(serializers.Serializer[Any]):
    own = serializers.IntegerField()
    team = serializers.IntegerField(
        allow_null=True, help_text="Citations read by anyone; null while you are blind."
    )
    citations = serializers.IntegerField()
    quota = serializers.IntegerField(allow_null=True)
    pilot_left = serializers.IntegerField(allow_null=True)


class ScreeningAPI(ReviewAPI):
    reads = writes = Can.SCREEN

    def hand(self, name: str, stage: str, leases: list[Lease]) -> dict[str, Any]:
        shown: list[dict[str, Any] | None] = []
        for card in cards(self.member, stage, leases):
            # Plain attribute reads: building a serializer's fields would take a tenth of the request.
            data = {field: getattr(card.citation, field) for field in CitationSerializer.Meta.fields}
            data |= {"note": card.note, "tags": card.tags}
            if card.served_as:
                data["served_as"] = card.served_as
            if card.escalation:
                data["escalation"] = SaidSerializer(card.escalation).data
            shown.append(data)
        current, upcoming = [*shown, None, None][:2]
        return {
            name: current,
            "upcoming": upcoming,
            "message": "" if current else why_nothing(self.member, stage),
        }

    def answer(self, sent: dict[str, Any]) -> dict[str, Any]:
        prefetch = sent.pop("prefetch")
        decision, leases = decide_and_serve(self.member, Answer(**sent), prefetch=prefetch)
        return {"id": decision.pk, **self.hand("next", sent["stage"], leases)}


class Next(ScreeningAPI):
    @extend_schema(request=NextSerializer, responses=ServedSerializer)
    def post(self, request: Request, review_id: int) -> Response:
        """Lease the next citation. Until it is decided, asking again repeats it."""
        sent = self.sent(NextSerializer)
        return Response(self.hand("citation", sent["stage"], serve(self.member, **sent)))


class Decisions(ScreeningAPI):
    serializer_class = OwnDecisionSerializer

    @extend_schema(parameters=[StageSerializer], responses=OwnDecisionSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        """Your own decisions that stand, the latest first."""
        own = own_decisions(self.member, **self.sent(StageSerializer)).select_related("counts_for")
        return self.paged(own)

    @extend_schema(request=AnswerSerializer, responses={201: DecidedSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Decide a citation, or change your decision on it. A key sent again with another answer gets 409."""
        return Response(self.answer(self.sent(AnswerSerializer)), status=201)


class Undo(ScreeningAPI):
    @extend_schema(request=UndoSerializer, responses=DecidedSerializer)
    def post(self, request: Request, review_id: int) -> Response:
        """Withdraw your decision on a citation, which becomes your next one if it still needs a reader."""
        return Response(self.answer({**self.sent(UndoSerializer), "label": ""}))


class Progress(ScreeningAPI):
    @extend_schema(parameters=[StageSerializer], responses=ProgressSerializer)
    def get(self, request: Request, review_id: int) -> Response:
        return Response(progress(self.member, **self.sent(StageSerializer)))


urlpatterns = [
    path("<int:review_id>/next/", Next.as_view()),
    path("<int:review_id>/decisions/", Decisions.as_view()),
    path("<int:review_id>/undo/", Undo.as_view()),
    path("<int:review_id>/progress/", Progress.as_view()),
]
