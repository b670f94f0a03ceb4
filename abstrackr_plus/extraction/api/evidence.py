"""The evidence table, and the files that Extract hands out."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.importers.writers.tables import write_csv
from abstrackr_plus.importers.writers.workbook import write_xlsx
from abstrackr_plus.reviews.api.base import IdField
from abstrackr_plus.reviews.downloads import download

from ..actions.evidence import finish_work
from ..queries.dictionaries import DICTIONARY_HEADER, dictionary_rows
from ..queries.evidence import EvidenceTable
from .base import ExtractAPI
from .documents import DocumentSerializer

WRITERS = {"csv": write_csv, "xlsx": write_xlsx}
FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class EvidenceCellSerializer(serializers.Serializer[Any]):
    column = IdField(help_text="The variable or the class.")
    value = serializers.CharField(help_text="Yes, No, Contradictory, the class's terms, or empty.")
    filled_by = serializers.CharField()
    confidence = serializers.FloatField(allow_null=True)
    sentence = serializers.CharField()
    document = IdField()


class EvidenceRowSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    documents = DocumentSerializer(many=True)
    variables = EvidenceCellSerializer(many=True)
    concepts = EvidenceCellSerializer(many=True)


class EvidenceAPI(ExtractAPI):
    def table(self) -> EvidenceTable:
        finish_work(self.member.review)
        return EvidenceTable(self.member)


class Evidence(EvidenceAPI):
    @extend_schema(responses=EvidenceRowSerializer(many=True), operation_id="extract_evidence_rows")
    def get(self, request: Request, review_id: int) -> Response:
        table = self.table()
        studies = table.studies(list(self.paginate_queryset(table.groups) or []))
        return self.get_paginated_response(EvidenceRowSerializer(studies, many=True).data)


class EvidenceFile(EvidenceAPI):
    @extend_schema(responses=FILE, operation_id="extract_evidence_file")
    def get(self, request: Request, review_id: int, extension: str) -> StreamingHttpResponse:
        """As csv or xlsx."""
        table = self.table()
        return table_file("evidence", extension, table.header(), table.rows())


class DictionaryFile(ExtractAPI):
    @extend_schema(responses=FILE, operation_id="extract_dictionary_file")
    def get(self, request: Request, review_id: int, extension: str) -> StreamingHttpResponse:
        """As csv or xlsx."""
        return table_file("dictionary", extension, DICTIONARY_HEADER, dictionary_rows(self.member.review))


def table_file(
    name: str, extension: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> StreamingHttpResponse:
    if extension not in WRITERS:
        raise Http404("Ask for .csv or .xlsx.")
    return download(f"{name}.{extension}", WRITERS[extension](header, rows))


urlpatterns = [
    path("evidence/", Evidence.as_view()),
    path("evidence.<slug:extension>", EvidenceFile.as_view(), name="evidence-file"),
    path("dictionary.<slug:extension>", DictionaryFile.as_view(), name="dictionary-file"),
]
