"""A whole review: its archive, its deletion, and bringing either back."""

from datetime import datetime
from typing import Any, cast

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.accounts.models import User

from ..actions import archives, deletion
from ..models import Review, Status
from ..models.archives import ArchiveImport
from .base import ReviewAPI


class ArchiveExportSerializer(serializers.Serializer[Any]):
    unblind = serializers.BooleanField(
        default=False, help_text="A blinded lead must send true, which is logged."
    )


class ArchiveUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class ArchiveImportSerializer(serializers.ModelSerializer[ArchiveImport]):
    review = serializers.SerializerMethodField(help_text="The new review's id, once the import is done.")

    class Meta:
        model = ArchiveImport
        fields = ["id", "name", "status", "progress", "error", "review"]

    def get_review(self, work: ArchiveImport) -> int | None:
        return work.review_id if work.status == Status.DONE else None


class DeletionSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(help_text="The review's name, to confirm.")


class DeletedReviewSerializer(serializers.ModelSerializer[Review]):
    purged_on = serializers.SerializerMethodField()

    class Meta:
        model = Review
        fields = ["id", "title", "deleted_at", "purged_on"]

    def get_purged_on(self, review: Review) -> datetime | None:
        return deletion.purged_on(review)


class Export(ReviewAPI):
    @extend_schema(request=ArchiveExportSerializer, responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def post(self, request: Request, review_id: int) -> HttpResponseBase:
        """The whole review as one file. It is a POST because it is written in the audit log."""
        return archives.export_archive(self.member, **self.sent(ArchiveExportSerializer))


class ArchiveImports(GenericAPIView[Any]):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ArchiveUploadSerializer, responses={202: ArchiveImportSerializer})
    def post(self, request: Request) -> Response:
        """Make a new review from an archive, in the background. The caller becomes its only real member."""
        sent = ArchiveUploadSerializer(data=request.data)
        sent.is_valid(raise_exception=True)
        work = archives.start_archive_import(cast(User, request.user), sent.validated_data["file"])
        return Response(ArchiveImportSerializer(work).data, status=202)


class OneArchiveImport(GenericAPIView[Any]):
    serializer_class = ArchiveImportSerializer

    def get(self, request: Request, archive_id: int) -> Response:
        work = get_object_or_404(cast(User, request.user).archive_imports, pk=archive_id)
        return Response(ArchiveImportSerializer(work).data)


class Delete(ReviewAPI):
    @extend_schema(request=DeletionSerializer, responses=DeletedReviewSerializer)
    def post(self, request: Request, review_id: int) -> Response:
        deletion.delete_review(self.member, **self.sent(DeletionSerializer))
        return Response(DeletedReviewSerializer(self.member.review).data)


class Deleted(ListAPIView[Review]):
    """The deleted reviews that the caller can still bring back."""

    serializer_class = DeletedReviewSerializer
    queryset = Review.objects.none()

    def get_queryset(self) -> Any:
        led = deletion.restorable(cast(User, self.request.user)).values("review")
        return Review.objects.filter(pk__in=led).order_by("-deleted_at")


class Restore(GenericAPIView[Any]):
    @extend_schema(request=None, responses=DeletedReviewSerializer)
    def post(self, request: Request, deleted_id: int) -> Response:
        return Response(
            DeletedReviewSerializer(deletion.restore_review(cast(User, request.user), deleted_id)).data
        )


urlpatterns = [
    path("<int:review_id>/archive/", Export.as_view()),
    path("<int:review_id>/delete/", Delete.as_view()),
    path("archives/", ArchiveImports.as_view()),
    path("archives/<int:archive_id>/", OneArchiveImport.as_view()),
    path("deleted/", Deleted.as_view()),
    path("deleted/<int:deleted_id>/restore/", Restore.as_view()),
]
