"""The PRISMA flow diagram, the methods paragraph and the tables of studies."""

from typing import Any

from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ..actions.updates import move_search
from ..downloads import download
from ..queries.imports import find_import
from ..reporting.boxes import boxes_of
from ..reporting.diagram import FORMATS
from ..reporting.document import report_docx
from ..reporting.flow import Flow, count_flow
from ..reporting.methods import methods_paragraph
from ..reporting.studies import TABLES, study_tables, table_csv
from .base import ReviewAPI
from .full_texts import SoughtReportSerializer

A_FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class SourceCountSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text="database, register or other")
    name = serializers.CharField()
    records = serializers.IntegerField()


class ReasonCountSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField()
    reports = serializers.IntegerField()


class FlowSerializer(serializers.Serializer[Any]):
    identified = serializers.IntegerField(help_text="duplicates + screened + not_screened")
    sources = SourceCountSerializer(many=True)
    duplicates = serializers.IntegerField()
    not_screened = serializers.IntegerField(help_text="awaiting_screening + left_by_stopping_rule")
    awaiting_screening = serializers.IntegerField()
    left_by_stopping_rule = serializers.IntegerField()
    screened = serializers.IntegerField(help_text="excluded + awaiting_decision + sought")
    excluded = serializers.IntegerField(help_text="By people, on title and abstract.")
    awaiting_decision = serializers.IntegerField()
    sought = serializers.IntegerField(help_text="not_retrieved + awaiting_assessment + assessed")
    not_retrieved = serializers.IntegerField()
    awaiting_assessment = serializers.IntegerField()
    assessed = serializers.IntegerField(
        help_text="reports_excluded + reports_awaiting_decision + reports_included"
    )
    reports_excluded = serializers.IntegerField()
    reasons = ReasonCountSerializer(many=True)
    reports_awaiting_decision = serializers.IntegerField()
    reports_included = serializers.IntegerField()
    studies_included = serializers.IntegerField()


class SearchFlowSerializer(FlowSerializer):
    update = serializers.IntegerField(help_text="0 is the original search.")  # type: ignore[assignment]


class PrismaSerializer(FlowSerializer):
    """The whole review's counts, and under `searches` each search's own."""

    blinded = serializers.BooleanField(
        help_text="Whatever the caller has not decided is counted as awaiting."
    )
    searches = SearchFlowSerializer(many=True)


class WhichSearchSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(
        default="", allow_blank=True, help_text="A search's number, or `all`. By default the latest."
    )


class UpdateNumberSerializer(serializers.Serializer[Any]):
    update_number = serializers.IntegerField(min_value=0, max_value=10_000)


class StudyEntrySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    references = serializers.ListField(child=serializers.CharField())
    reports = SoughtReportSerializer(many=True)


class WrittenReportSerializer(serializers.Serializer[Any]):
    methods = serializers.CharField(allow_blank=True)
    blinded = serializers.BooleanField()
    included = StudyEntrySerializer(many=True)
    excluded = StudyEntrySerializer(many=True)
    not_retrieved = StudyEntrySerializer(many=True)


def _counts(flow: Flow) -> dict[str, Any]:
    return {name: getattr(flow, name) for name in FlowSerializer().get_fields()} | {
        "sources": [{**source._asdict(), "records": count} for source, count in flow.sources.items()],
        "reasons": [{"reason": reason, "reports": count} for reason, count in flow.reasons.items()],
    }


class PrismaCounts(ReviewAPI):
    serializer_class = PrismaSerializer

    def get(self, request: Request, review_id: int) -> Response:
        prisma = count_flow(self.member)
        searches = [{"update": number, **_counts(prisma.flow([number]))} for number in prisma.searches]
        return Response({**_counts(prisma.flow()), "blinded": prisma.blinded, "searches": searches})


class Diagram(ReviewAPI):
    @extend_schema(parameters=[WhichSearchSerializer], responses=A_FILE)
    def get(self, request: Request, review_id: int, extension: str) -> HttpResponseBase:
        boxes = boxes_of(count_flow(self.member), **self.sent(WhichSearchSerializer))
        return download(f"prisma.{extension}", [FORMATS[extension](boxes)])


class WrittenReport(ReviewAPI):
    serializer_class = WrittenReportSerializer

    def get(self, request: Request, review_id: int) -> Response:
        prisma = count_flow(self.member)
        tables = {name.replace("-", "_"): entries for name, entries in study_tables(self.member).items()}
        written = {"methods": methods_paragraph(self.member, prisma), "blinded": prisma.blinded, **tables}
        return Response(WrittenReportSerializer(written).data)


class ReportDocument(ReviewAPI):
    @extend_schema(parameters=[WhichSearchSerializer], responses=A_FILE)
    def get(self, request: Request, review_id: int) -> HttpResponseBase:
        """The methods, the diagram, the tables of studies and the search strategies, for Word."""
        return download("report.docx", [report_docx(self.member, **self.sent(WhichSearchSerializer))])


class StudyTable(ReviewAPI):
    @extend_schema(responses=A_FILE)
    def get(self, request: Request, review_id: int, table: str) -> HttpResponseBase:
        return download(f"{table}-studies.csv", table_csv(study_tables(self.member)[table]))


class SearchOfImport(ReviewAPI):
    serializer_class = UpdateNumberSerializer

    def put(self, request: Request, review_id: int, import_id: int) -> Response:
        """Count an import in the original search (0) or in an update."""
        source = find_import(self.member, import_id)
        move_search(self.member, source, self.sent(UpdateNumberSerializer)["update_number"])
        return Response(UpdateNumberSerializer(source).data)


ID = "<int:review_id>/"
urlpatterns = [
    path(f"{ID}prisma/", PrismaCounts.as_view()),
    *(
        path(f"{ID}prisma.{kind}", Diagram.as_view(), {"extension": kind}, f"prisma-{kind}")
        for kind in FORMATS
    ),
    path(f"{ID}report/", WrittenReport.as_view()),
    path(f"{ID}report.docx", ReportDocument.as_view(), name="report-docx"),
    *(
        path(f"{ID}report/{name}.csv", StudyTable.as_view(), {"table": name}, f"{name}-csv")
        for name in TABLES
    ),
    path(f"{ID}imports/<int:import_id>/update/", SearchOfImport.as_view()),
]
