"""Imports and their reports."""

from typing import Any

from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.api import JSONParser
from abstrackr_plus.importers.cleaning import FIELDS

from ..actions import imports as actions
from ..actions.import_undoing import undo_import
from ..actions.pubmed_fill import fill_from_pubmed
from ..models import Import
from ..models.imports import PubmedFill, SkippedRecord
from ..permissions import Can
from ..queries.imports import find_import, original_file
from .base import ReviewAPI

SEARCH_FIELDS = ["kind", "database", "search_date", "search_string"]


class FillSerializer(serializers.ModelSerializer[PubmedFill]):
    class Meta:
        model = PubmedFill
        fields = [
            "status",
            "progress",
            "error",
            "looked_up",
            "not_found",
            "abstracts_filled",
            "keywords_filled",
        ]


class ImportSerializer(serializers.ModelSerializer[Import]):
    """Once it is done, `seen` = `imported` + `merged` + `skipped`."""

    imported = serializers.IntegerField(source="imported_count")
    merged = serializers.IntegerField(source="merged_count")
    skipped = serializers.IntegerField(source="skipped_count")
    doubtful = serializers.IntegerField(source="doubtful_count")
    decisions = serializers.IntegerField(source="decision_count")
    needs_mapping = serializers.BooleanField(source="awaits_mapping")
    fill = FillSerializer(allow_null=True)

    class Meta:
        model = Import
        fields = [
            "id", "name", "status", "progress", "error", "needs_mapping", "created_at", "format",
            *SEARCH_FIELDS, "update_number", "seen", "imported", "merged", "skipped", "doubtful",
            "without_abstract", "decisions", "fill",
        ]  # fmt: skip


class StartedImportSerializer(ImportSerializer):
    """The last of the imports that were started, which is also the last to end."""

    ids = serializers.SerializerMethodField(help_text="One for each file, in the order sent.")

    class Meta(ImportSerializer.Meta):
        fields = [*ImportSerializer.Meta.fields, "ids"]

    def get_ids(self, source: Import) -> list[int]:
        return [started.pk for started in self.context["started"]]


class ImportSearchSerializer(serializers.ModelSerializer[Import]):
    class Meta:
        model = Import
        fields = SEARCH_FIELDS


class UploadSerializer(ImportSearchSerializer):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    pmids = serializers.CharField(default="", allow_blank=True, help_text="PubMed IDs, in any separation.")
    choose_columns = serializers.BooleanField(default=False, help_text="A table waits for its mapping.")

    class Meta(ImportSearchSerializer.Meta):
        fields = ["file", "pmids", *SEARCH_FIELDS, "with_decisions", "known_relevant", "choose_columns"]


class MappingSerializer(serializers.Serializer[Any]):
    mapping = serializers.DictField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False),
        help_text=f"The column for any of: {', '.join(FIELDS)}.",
    )
    decision_columns = serializers.ListField(child=serializers.CharField(trim_whitespace=False), default=list)


class TablePreviewSerializer(serializers.Serializer[Any]):
    columns = serializers.ListField(child=serializers.CharField(), default=list)
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()), default=list)
    mapping = serializers.DictField(child=serializers.CharField(), default=dict)


class SkippedRecordSerializer(serializers.ModelSerializer[SkippedRecord]):
    class Meta:
        model = SkippedRecord
        fields = ["line", "reason"]


class Imports(ReviewAPI):
    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser, FormParser, JSONParser]

    @extend_schema(responses=ImportSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        return self.paged(self.member.review.imports.listed().select_related("fill").order_by("pk"))

    @extend_schema(request=UploadSerializer, responses={201: StartedImportSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Import one or more files, or pasted PubMed IDs, in the background."""
        options = self.sent(UploadSerializer)
        started = actions.start_imports(self.member, options.pop("file"), **options)
        return Response(StartedImportSerializer(started[-1], context={"started": started}).data, status=201)


class OneImport(ReviewAPI):
    serializer_class = ImportSerializer

    def get(self, request: Request, review_id: int, import_id: int) -> Response:
        return Response(ImportSerializer(find_import(self.member, import_id)).data)

    @extend_schema(request=ImportSearchSerializer)
    def patch(self, request: Request, review_id: int, import_id: int) -> Response:
        source = find_import(self.member, import_id)
        actions.describe_import(self.member, source, **self.sent(ImportSearchSerializer, partial=True))
        return Response(ImportSerializer(source).data)

    def delete(self, request: Request, review_id: int, import_id: int) -> Response:
        """Undo an import that nobody has screened, cancel one under way, or remove one that failed."""
        undo_import(self.member, find_import(self.member, import_id))
        return Response(status=204)


class Skipped(ReviewAPI):
    serializer_class = SkippedRecordSerializer

    @extend_schema(responses=SkippedRecordSerializer(many=True))
    def get(self, request: Request, review_id: int, import_id: int) -> Response:
        return self.paged(find_import(self.member, import_id).skipped.all())


class Columns(ReviewAPI):
    reads = Can.LEAD
    serializer_class = TablePreviewSerializer

    def get(self, request: Request, review_id: int, import_id: int) -> Response:
        """The first rows of a table that waits for its mapping."""
        return Response(TablePreviewSerializer(find_import(self.member, import_id).preview).data)

    @extend_schema(request=MappingSerializer, responses=ImportSerializer)
    def post(self, request: Request, review_id: int, import_id: int) -> Response:
        source = find_import(self.member, import_id)
        actions.map_columns(self.member, source, **self.sent(MappingSerializer))
        return Response(ImportSerializer(source).data)


class Retry(ReviewAPI):
    @extend_schema(request=None, responses=ImportSerializer)
    def post(self, request: Request, review_id: int, import_id: int) -> Response:
        source = find_import(self.member, import_id)
        actions.retry_import(self.member, source)
        return Response(ImportSerializer(source).data)


class Fill(ReviewAPI):
    @extend_schema(request=None, responses={202: ImportSerializer})
    def post(self, request: Request, review_id: int, import_id: int) -> Response:
        """Fill missing abstracts and MeSH terms from PubMed. The import's `fill` shows the progress."""
        source = find_import(self.member, import_id)
        fill_from_pubmed(self.member, source)
        return Response(ImportSerializer(source).data, status=202)


class Original(ReviewAPI):
    reads = Can.LEAD

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, review_id: int, import_id: int) -> HttpResponseBase:
        return original_file(self.member, import_id)


ONE = "<int:review_id>/imports/<int:import_id>/"
urlpatterns = [
    path("<int:review_id>/imports/", Imports.as_view()),
    path(ONE, OneImport.as_view()),
    path(f"{ONE}skipped/", Skipped.as_view()),
    path(f"{ONE}columns/", Columns.as_view()),
    path(f"{ONE}retry/", Retry.as_view()),
    path(f"{ONE}fill/", Fill.as_view()),
    path(f"{ONE}file/", Original.as_view()),
]
