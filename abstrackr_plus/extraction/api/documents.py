"""The documents that a review extracts from."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.reviews.permissions import Can

from ..actions import documents as actions
from ..actions.gathering import follow_citations
from ..actions.spreading import catch_up
from ..models import Document, DocumentSet
from ..queries.documents import visible_documents
from ..queries.mentions import mentions_in
from .base import ExtractAPI, ExtractionWorkSerializer


class DocumentSetSerializer(serializers.Serializer[Any]):
    citations = serializers.ChoiceField(DocumentSet.choices)
    tag = serializers.CharField(max_length=100, default="", allow_blank=True)


class ExtractWorkspaceSerializer(DocumentSetSerializer):
    documents = serializers.IntegerField()
    gathering = ExtractionWorkSerializer()
    spreading = ExtractionWorkSerializer()


class DocumentSerializer(serializers.ModelSerializer[Document]):
    class Meta:
        model = Document
        fields = ["id", "citation", "name", "title", "year", "has_pdf", "length"]


class MentionSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    concept = serializers.IntegerField()
    found_by = serializers.CharField(help_text="annotation, dictionary, rule, svm or abbreviation")


class DocumentTextSerializer(DocumentSerializer):
    mentions = MentionSerializer(many=True)

    class Meta(DocumentSerializer.Meta):
        fields = [*DocumentSerializer.Meta.fields, "text", "mentions"]


class NewTextsSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(default="", allow_blank=True)
    text = serializers.CharField(default="", allow_blank=True)
    file = serializers.ListField(
        child=serializers.FileField(), default=list, help_text="Plain text; repeat it."
    )
    year = serializers.IntegerField(min_value=1000, max_value=2999, default=None, allow_null=True)


class TheWorkspace(ExtractAPI):
    @extend_schema(responses=ExtractWorkspaceSerializer, operation_id="extract_workspace")
    def get(self, request: Request, review_id: int) -> Response:
        """The chosen set, and whether gathering its documents and spreading annotations are done."""
        workspace = follow_citations(self.member.review)
        state = {
            "citations": workspace.citations,
            "tag": workspace.tag,
            "documents": visible_documents(self.member).count(),
            "gathering": workspace,
            "spreading": catch_up(self.member.review),
        }
        return Response(ExtractWorkspaceSerializer(state).data)

    @extend_schema(request=DocumentSetSerializer, responses=ExtractWorkspaceSerializer)
    def put(self, request: Request, review_id: int) -> Response:
        actions.choose_citations(self.member, **self.sent(DocumentSetSerializer))
        return self.get(request, review_id)


class Documents(ExtractAPI):
    serializer_class = DocumentSerializer

    @extend_schema(responses=DocumentSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        follow_citations(self.member.review)
        return self.paged(visible_documents(self.member).defer("text"))


class Texts(ExtractAPI):
    writes = Can.SCREEN
    pagination_class = None

    @extend_schema(request=NewTextsSerializer, responses={201: DocumentSerializer(many=True)})
    def post(self, request: Request, review_id: int) -> Response:
        """Add plain-text documents: a `text` with its `name`, or files."""
        sent = self.sent(NewTextsSerializer)
        added = actions.add_texts(self.member, sent["file"], sent["name"], sent["text"], sent["year"])
        return Response(DocumentSerializer(added, many=True).data, status=201)


class OneDocument(ExtractAPI):
    @extend_schema(responses=DocumentTextSerializer)
    def get(self, request: Request, review_id: int, document_id: int) -> Response:
        document = self.document(document_id)
        mentions = mentions_in(self.member.review, [document_id]).get(document_id, [])
        described = {**DocumentSerializer(document).data, "text": document.text}
        return Response({**described, "mentions": MentionSerializer(mentions, many=True).data})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, review_id: int, document_id: int) -> Response:
        """Remove an added text, with all that was said of it."""
        actions.remove_text(self.member, self.document(document_id))
        return Response(status=204)


urlpatterns = [
    path("", TheWorkspace.as_view()),
    path("documents/", Documents.as_view()),
    path("documents/<int:document_id>/", OneDocument.as_view()),
    path("texts/", Texts.as_view()),
]
