"""The audit log, for leads."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework_dataclasses.serializers import DataclassSerializer

from ..permissions import Can
from ..queries.audit_log import Entry, entries, log_keys
from .base import IdField, ReviewAPI


class LogEntrySerializer(DataclassSerializer[Entry]):
    class Meta:
        dataclass = Entry
        ref_name = "LogEntry"


class LogQuerySerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(
        required=False, help_text="Such as `decision`, `settings` or `team`. `changes` is all but decisions."
    )
    by = IdField(required=False, help_text="A member.")
    citation = IdField(required=False)


class AuditLog(ReviewAPI):
    reads = Can.LEAD
    serializer_class = LogEntrySerializer

    @extend_schema(parameters=[LogQuerySerializer], responses=LogEntrySerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        """Newest first. A blind lead sees others' decisions only on citations that they have decided."""
        keys = self.paginate_queryset(log_keys(self.member, **self.sent(LogQuerySerializer)))
        found = entries(self.member, keys or [])
        return self.get_paginated_response(LogEntrySerializer(found, many=True).data)


urlpatterns = [path("<int:review_id>/audit-log/", AuditLog.as_view())]
