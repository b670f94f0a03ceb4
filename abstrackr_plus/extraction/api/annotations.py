"""Annotating: candidates, answers, undo and garbage."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.reviews.api.base import IdField
from abstrackr_plus.reviews.permissions import Can

from ..actions import annotations as actions
from ..actions.gathering import follow_citations
from ..actions.suggesting import ensure_candidates
from ..models import Annotation
from ..models.documents import LONGEST_DOCUMENT
from ..queries.candidates import desk_of, occurrence_at
from ..queries.documents import visible_documents
from .base import ExtractAPI, PassageSerializer


class SentencePieceSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    is_candidate = serializers.BooleanField()
    garbage = serializers.CharField(allow_null=True, help_text="The garbaged term that stands here.")


class TermCandidateSerializer(serializers.Serializer[Any]):
    document = IdField()
    document_name = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    quote = serializers.CharField()
    term = serializers.CharField()
    suggested = IdField(allow_null=True, help_text="The class that a new term resembles.")
    sentence = SentencePieceSerializer(many=True)
    sentence_start = serializers.IntegerField()


class GarbageSerializer(serializers.Serializer[Any]):
    term = serializers.CharField()
    text = serializers.CharField()
    people = serializers.IntegerField()


class DeskSerializer(serializers.Serializer[Any]):
    candidates = TermCandidateSerializer(many=True)
    garbage = GarbageSerializer(many=True, help_text="The last 100 terms that are hidden from you.")
    annotated = serializers.IntegerField()
    preparing = serializers.BooleanField(help_text="More candidates are on their way.")
    error = serializers.CharField()


class NewAnnotationSerializer(PassageSerializer):
    document = IdField()
    concept = IdField(default=None, allow_null=True, help_text="Null for None and for Garbage.")
    garbage = serializers.BooleanField(default=False)


class AnnotatedSerializer(DeskSerializer):
    id = IdField()


class AnnotationSerializer(serializers.ModelSerializer[Annotation]):
    class Meta:
        model = Annotation
        fields = ["id", "member", "document", "start", "end", "quote", "concept", "garbage", "created_at"]


class RestorationSerializer(serializers.Serializer[Any]):
    term = serializers.CharField()
    document = IdField(default=None, allow_null=True, help_text="With `start`: the occurrence to ask about.")
    start = serializers.IntegerField(min_value=0, max_value=LONGEST_DOCUMENT, default=0)


class AnnotatorAPI(ExtractAPI):
    writes = Can.SCREEN

    def desk(self, again: Annotation | None = None) -> dict[str, Any]:
        return DeskSerializer(desk_of(self.member, again)).data


class Candidates(AnnotatorAPI):
    reads = Can.SCREEN

    @extend_schema(responses=DeskSerializer)
    def get(self, request: Request, review_id: int) -> Response:
        gathering = follow_citations(self.member.review).under_way
        ensure_candidates(self.member)
        desk = self.desk()
        return Response({**desk, "preparing": desk["preparing"] or gathering})


class Annotations(AnnotatorAPI):
    serializer_class = AnnotationSerializer

    @extend_schema(responses=AnnotationSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        documents = visible_documents(self.member).values("pk")
        return self.paged(self.member.review.annotations.filter(document__in=documents))

    @extend_schema(request=NewAnnotationSerializer, responses={201: AnnotatedSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Answer a candidate, or annotate any other passage. The reply holds the next candidates."""
        sent = self.sent(NewAnnotationSerializer)
        annotation = actions.annotate(self.member, self.document(sent.pop("document")), **sent)
        return Response({"id": annotation.pk, **self.desk()}, status=201)


class OneAnnotation(AnnotatorAPI):
    @extend_schema(responses={200: DeskSerializer})
    def delete(self, request: Request, review_id: int, annotation_id: int) -> Response:
        """Undo an answer of your own. It is the first candidate again."""
        annotation = get_object_or_404(self.member.annotations, pk=annotation_id)
        actions.undo_annotation(self.member, annotation)
        return Response(self.desk(annotation))


class Restoration(AnnotatorAPI):
    @extend_schema(request=RestorationSerializer, responses=DeskSerializer)
    def post(self, request: Request, review_id: int) -> Response:
        """Take a term out of the garbage. It is the first candidate again."""
        sent = self.sent(RestorationSerializer)
        document = sent["document"] and self.document(sent["document"])
        again = actions.restore(self.member, sent["term"])
        return Response(self.desk(occurrence_at(document, sent["start"], again.term) if document else again))


urlpatterns = [
    path("candidates/", Candidates.as_view()),
    path("annotations/", Annotations.as_view()),
    path("annotations/<int:annotation_id>/", OneAnnotation.as_view()),
    path("garbage/restore/", Restoration.as_view()),
]
