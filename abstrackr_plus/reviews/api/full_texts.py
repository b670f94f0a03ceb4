"""The reports that are sought, their PDFs and studies, and the reasons for excluding one."""

from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from ..actions import exclusion_reasons, pdfs, reports
from ..models import Citation, ExclusionReason
from ..models.full_text import FullText, PossibleMatch, Study
from ..pdf_responses import pdf_response
from ..permissions import Can
from ..queries import full_texts
from .base import IdField, ReviewAPI

A_PDF = {(200, "application/pdf"): OpenApiTypes.BINARY}


class PdfSerializer(serializers.ModelSerializer[FullText]):
    class Meta:
        model = FullText
        fields = ["id", "citation", "name", "size", "pages", "matched_by", "status", "error"]


class PossibleMatchSerializer(serializers.ModelSerializer[PossibleMatch]):
    title = serializers.CharField(source="citation.title")

    class Meta:
        model = PossibleMatch
        fields = ["citation", "title", "reason"]


class MatchedPdfSerializer(PdfSerializer):
    possible_matches = PossibleMatchSerializer(many=True)

    class Meta(PdfSerializer.Meta):
        fields = [*PdfSerializer.Meta.fields, "possible_matches"]


class UploadedPdfsSerializer(serializers.Serializer[Any]):
    pdfs = PdfSerializer(many=True)
    refused = serializers.ListField(child=serializers.CharField())


class StudySerializer(serializers.ModelSerializer[Study]):
    class Meta:
        model = Study
        fields = ["id", "name"]


class ReportCitationSerializer(serializers.ModelSerializer[Citation]):
    authors = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Citation
        fields = ["id", "source_id", "title", "authors", "journal", "year", "doi", "pmid"]


class SoughtReportSerializer(serializers.Serializer[Any]):
    citation = ReportCitationSerializer()
    outcome = serializers.CharField(help_text=f"One of: {', '.join(full_texts.STATES)}.")
    exclusion_reason = serializers.CharField(allow_blank=True)
    retrieval_note = serializers.CharField(allow_blank=True)
    pdf = PdfSerializer(allow_null=True)
    study = StudySerializer(allow_null=True)


class ReportFilterSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(list(full_texts.STATES.items()), required=False)
    has_pdf = serializers.BooleanField(default=None, allow_null=True)
    q = serializers.CharField(default="", allow_blank=True, max_length=500)


class PdfUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class PdfsUploadSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True))


class AttachmentSerializer(serializers.Serializer[Any]):
    citation = IdField()


class RetrievalNoteSerializer(serializers.Serializer[Any]):
    note = serializers.CharField(default="", allow_blank=True, max_length=500)


class LinkingSerializer(serializers.Serializer[Any]):
    citations = serializers.ListField(child=IdField(), max_length=reports.MOST_LINKED_AT_ONCE)
    name = serializers.CharField(required=False, allow_blank=True, max_length=200)


class ExclusionReasonSerializer(serializers.ModelSerializer[ExclusionReason]):
    class Meta:
        model = ExclusionReason
        fields = ["id", "text", "position"]


class NewReasonSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=200)


class FullTextAPI(ReviewAPI):
    writes = Can.SCREEN
    serializer_class: type[serializers.BaseSerializer[Any]] = SoughtReportSerializer

    def report(self, citation_id: int) -> Response:
        return Response(SoughtReportSerializer(full_texts.one_report(self.member, citation_id)).data)

    def pdfs(self) -> QuerySet[FullText]:
        possible = Prefetch("possible_matches", full_texts.possible_matches(self.member))
        return full_texts.visible_pdfs(self.member).prefetch_related(possible)


class Reports(FullTextAPI):
    @extend_schema(parameters=[ReportFilterSerializer], responses=SoughtReportSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        found = self.paginate_queryset(
            full_texts.find_reports(self.member, **self.sent(ReportFilterSerializer))
        )
        return self.get_paginated_response(
            SoughtReportSerializer(full_texts.describe(found or []), many=True).data
        )


class OneReport(FullTextAPI):
    def get(self, request: Request, review_id: int, citation_id: int) -> Response:
        return self.report(citation_id)


class ReportPdf(FullTextAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=A_PDF)
    def get(self, request: Request, review_id: int, citation_id: int) -> HttpResponseBase:
        return pdf_response(full_texts.one_report(self.member, citation_id).pdf)

    @extend_schema(request=PdfUploadSerializer)
    def post(self, request: Request, review_id: int, citation_id: int) -> Response:
        """Give the report this PDF. One that it had is kept, unattached."""
        pdfs.upload_pdf(self.member, self.sent(PdfUploadSerializer)["file"], citation_id)
        return self.report(citation_id)

    @extend_schema(responses=SoughtReportSerializer)
    def delete(self, request: Request, review_id: int, citation_id: int) -> Response:
        """Take the PDF off the report. It is kept, unattached."""
        pdfs.detach_pdf(self.member, citation_id)
        return self.report(citation_id)


class ReportText(FullTextAPI):
    @extend_schema(responses=inline_serializer("PdfText", {"text": serializers.CharField(allow_blank=True)}))
    def get(self, request: Request, review_id: int, citation_id: int) -> Response:
        """Empty for a scan, and until the PDF has been read. Blank lines part the pages."""
        if not (pdf := full_texts.one_report(self.member, citation_id).pdf):
            raise Http404("This report has no PDF.")
        return Response({"text": pdf.text})


class NotRetrieved(FullTextAPI):
    @extend_schema(request=RetrievalNoteSerializer)
    def post(self, request: Request, review_id: int, citation_id: int) -> Response:
        reports.mark_not_retrieved(self.member, citation_id, **self.sent(RetrievalNoteSerializer))
        return self.report(citation_id)

    @extend_schema(responses=SoughtReportSerializer)
    def delete(self, request: Request, review_id: int, citation_id: int) -> Response:
        reports.mark_retrieved(self.member, citation_id)
        return self.report(citation_id)


class Studies(FullTextAPI):
    @extend_schema(request=LinkingSerializer, responses=StudySerializer)
    def post(self, request: Request, review_id: int) -> Response:
        """Make one study of these reports and any that they are linked to."""
        sent = self.sent(LinkingSerializer)
        return Response(
            StudySerializer(reports.link_reports(self.member, sent["citations"], sent.get("name"))).data
        )


class ReportStudy(FullTextAPI):
    @extend_schema(responses=SoughtReportSerializer)
    def delete(self, request: Request, review_id: int, citation_id: int) -> Response:
        reports.unlink_report(self.member, citation_id)
        return self.report(citation_id)


class Pdfs(FullTextAPI):
    serializer_class = MatchedPdfSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses=MatchedPdfSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        return self.paged(self.pdfs())

    @extend_schema(request=PdfsUploadSerializer, responses={202: UploadedPdfsSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Each is matched in the background, and attached only if the match is certain."""
        uploaded = pdfs.upload_pdfs(self.member, self.sent(PdfsUploadSerializer)["file"])
        return Response(UploadedPdfsSerializer(uploaded).data, status=202)


class Matching(FullTextAPI):
    @extend_schema(
        request=None, responses={202: inline_serializer("Rematch", {"pdfs": serializers.IntegerField()})}
    )
    def post(self, request: Request, review_id: int) -> Response:
        """Match the unattached PDFs again."""
        return Response({"pdfs": pdfs.match_again(self.member)}, status=202)


class OnePdf(FullTextAPI):
    serializer_class = MatchedPdfSerializer

    def get(self, request: Request, review_id: int, pdf_id: int) -> Response:
        return Response(MatchedPdfSerializer(get_object_or_404(self.pdfs(), pk=pdf_id)).data)

    @extend_schema(request=AttachmentSerializer, responses=SoughtReportSerializer)
    def put(self, request: Request, review_id: int, pdf_id: int) -> Response:
        """Attach it to a report."""
        pdf, citation_id = (
            get_object_or_404(self.pdfs(), pk=pdf_id),
            self.sent(AttachmentSerializer)["citation"],
        )
        pdfs.attach_pdf(self.member, pdf, citation_id)
        return self.report(citation_id)

    def delete(self, request: Request, review_id: int, pdf_id: int) -> Response:
        """Only an unattached PDF can be deleted."""
        pdfs.delete_pdf(self.member, get_object_or_404(self.pdfs(), pk=pdf_id))
        return Response(status=204)


class PdfFile(FullTextAPI):
    @extend_schema(responses=A_PDF)
    def get(self, request: Request, review_id: int, pdf_id: int) -> HttpResponseBase:
        return pdf_response(get_object_or_404(full_texts.visible_pdfs(self.member), pk=pdf_id))


class Reasons(ReviewAPI):
    serializer_class = ExclusionReasonSerializer

    @extend_schema(responses=ExclusionReasonSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        return self.paged(self.member.review.exclusion_reasons.all())

    @extend_schema(request=NewReasonSerializer, responses={201: ExclusionReasonSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        reason = exclusion_reasons.add_reason(self.member, **self.sent(NewReasonSerializer))
        return Response(ExclusionReasonSerializer(reason).data, status=201)


class OneReason(ReviewAPI):
    serializer_class = ExclusionReasonSerializer

    def patch(self, request: Request, review_id: int, reason_id: int) -> Response:
        changes = self.sent(ExclusionReasonSerializer, partial=True)
        return Response(
            ExclusionReasonSerializer(exclusion_reasons.change_reason(self.member, reason_id, **changes)).data
        )

    def delete(self, request: Request, review_id: int, reason_id: int) -> Response:
        exclusion_reasons.remove_reason(self.member, reason_id)
        return Response(status=204)


REPORT = "<int:review_id>/full-texts/<int:citation_id>/"
urlpatterns = [
    path("<int:review_id>/full-texts/", Reports.as_view()),
    path(REPORT, OneReport.as_view()),
    path(f"{REPORT}pdf/", ReportPdf.as_view(), name="full-text-pdf"),
    path(f"{REPORT}text/", ReportText.as_view()),
    path(f"{REPORT}not-retrieved/", NotRetrieved.as_view()),
    path(f"{REPORT}study/", ReportStudy.as_view()),
    path("<int:review_id>/studies/", Studies.as_view()),
    path("<int:review_id>/pdfs/", Pdfs.as_view()),
    path("<int:review_id>/pdfs/match/", Matching.as_view()),
    path("<int:review_id>/pdfs/<int:pdf_id>/", OnePdf.as_view()),
    path("<int:review_id>/pdfs/<int:pdf_id>/file/", PdfFile.as_view(), name="pdf-file"),
    path("<int:review_id>/exclusion-reasons/", Reasons.as_view()),
    path("<int:review_id>/exclusion-reasons/<int:reason_id>/", OneReason.as_view()),
]
