"""List, read, tag and export citations."""

from typing import Any

from django import forms
from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.refusals import Refusal

from ..actions.bulk_tags import MOST_AT_ONCE, retag
from ..downloads import CONTENT_TYPES, download
from ..models import Citation, Outcome
from ..permissions import Can
from ..queries.citations import Entry, entries, entry, found_by, select
from ..queries.exports import FORMATS, export, file_name
from ..selecting import SelectionForm, selection_from
from .base import CitationSerializer, IdField, ReviewAPI
from .screening import DecisionSerializer, NoteSerializer


def _parameter(name: str, field: forms.Field) -> OpenApiParameter:
    kind = {forms.IntegerField: int, forms.BooleanField: bool}.get(type(field), str)
    choices = [value for value, _ in getattr(field, "choices", ()) if value]
    many = isinstance(field, forms.MultipleChoiceField)
    return OpenApiParameter(name, kind, enum=choices or None, many=many, description=str(field.label or ""))


FILTERS = [_parameter(name, field) for name, field in SelectionForm.base_fields.items()]


class ListedCitationSerializer(CitationSerializer):
    outcome = serializers.ChoiceField(Outcome.choices, help_text="“unscreened” where blinding hides it.")
    duplicate_of = serializers.IntegerField(source="duplicate_of_id", allow_null=True)
    full_text_outcome = serializers.CharField(help_text="Empty unless its full text is sought.")
    exclusion_reason = serializers.CharField()
    decisions = DecisionSerializer(many=True)
    notes = NoteSerializer(many=True)
    tags = serializers.ListField(child=serializers.CharField())

    class Meta(CitationSerializer.Meta):
        fields = [
            *CitationSerializer.Meta.fields, "url", "duplicate_of", "outcome", "full_text_outcome",
            "exclusion_reason", "decisions", "notes", "tags",
        ]  # fmt: skip


class FoundBySerializer(serializers.ModelSerializer[Citation]):
    citation = serializers.IntegerField(source="pk")
    name = serializers.CharField(source="imported_by.name")
    database = serializers.CharField(source="imported_by.database")
    search_date = serializers.DateField(source="imported_by.search_date", allow_null=True)

    class Meta:
        model = Citation
        fields = ["citation", "source_id", "imported_by", "name", "database", "search_date"]


class CitationWithSourcesSerializer(ListedCitationSerializer):
    sources = FoundBySerializer(many=True)

    class Meta(ListedCitationSerializer.Meta):
        fields = [*ListedCitationSerializer.Meta.fields, "sources"]


class RetagSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    citations = serializers.ListField(child=IdField(), max_length=MOST_AT_ONCE, required=False)
    matching = serializers.BooleanField(default=False, help_text="All that the query's filters select.")
    remove = serializers.BooleanField(default=False, help_text="Take your own tag off.")


class RetaggedSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()


def _flat(found: Entry, **more: object) -> Any:
    return vars(found.citation) | vars(found) | more


class Citations(ReviewAPI):
    serializer_class = ListedCitationSerializer

    @extend_schema(parameters=FILTERS, responses=ListedCitationSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        """Search and filter the citations. Duplicates are left out unless asked for."""
        selected = select(self.member, selection_from(request.query_params))
        outcomes = self.paginate_queryset(selected.values_list("citation", "shown_outcome")) or []
        shown = [_flat(found) for found in entries(self.member, outcomes)]
        return self.get_paginated_response(ListedCitationSerializer(shown, many=True).data)


class OneCitation(ReviewAPI):
    @extend_schema(responses=CitationWithSourcesSerializer)
    def get(self, request: Request, review_id: int, citation_id: int) -> Response:
        found = entry(self.member, citation_id)
        sources = found_by(self.member, found.citation)
        return Response(CitationWithSourcesSerializer(_flat(found, sources=sources)).data)


class Retag(ReviewAPI):
    writes = Can.SCREEN

    @extend_schema(
        operation_id="reviews_citations_retag",
        parameters=FILTERS,
        request=RetagSerializer,
        responses=RetaggedSerializer,
    )
    def post(self, request: Request, review_id: int) -> Response:
        """Add or remove your tag on the listed citations, or on all that match."""
        sent = self.sent(RetagSerializer)
        if sent["matching"] and sent.get("citations"):
            raise Refusal("Send either `citations` or `matching`.")
        chosen = selection_from(request.query_params) if sent["matching"] else sent.get("citations", [])
        return Response({"count": retag(self.member, sent["name"], chosen, remove=sent["remove"])})


class Export(ReviewAPI):
    @extend_schema(
        parameters=[OpenApiParameter("extension", str, "path", enum=list(FORMATS)), *FILTERS],
        responses={(200, CONTENT_TYPES[name].partition(";")[0]): OpenApiTypes.BINARY for name in FORMATS},
    )
    def get(self, request: Request, review_id: int, extension: str) -> StreamingHttpResponse:
        """The selected citations with their screening. Duplicates are in it unless `duplicates=false`."""
        selection = selection_from(request.query_params, duplicates="true")
        return download(file_name(self.member, extension), export(self.member, selection, extension))


urlpatterns = [
    path("<int:review_id>/citations/", Citations.as_view()),
    path("<int:review_id>/citations/tags/", Retag.as_view()),
    path("<int:review_id>/citations/<int:citation_id>/", OneCitation.as_view()),
    path("<int:review_id>/export.<slug:extension>", Export.as_view()),
]
