"""A member's own note and tags on a citation."""

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.refusals import Refusal

from ..actions.remarks import set_tags, write_note
from ..models.decision import LONGEST_NOTE
from ..permissions import Can
from .base import ReviewAPI, StageSerializer


class RemarksSerializer(StageSerializer):
    note = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE)
    tags = serializers.ListField(child=serializers.CharField(), required=False, max_length=100)


class Remarks(ReviewAPI):
    serializer_class = RemarksSerializer
    writes = Can.SCREEN

    def put(self, request: Request, review_id: int, citation_id: int) -> Response:
        """Replace your note, your tags or both."""
        sent = self.sent(RemarksSerializer)
        if not sent.keys() & {"note", "tags"}:
            raise Refusal("Send a note, tags or both.")
        # The note comes first, so that a tag that is refused does not cost it.
        if "note" in sent:
            write_note(self.member, citation_id, sent["note"], sent["stage"])
        if "tags" in sent:
            set_tags(self.member, citation_id, sent["tags"], sent["stage"])
        return Response(sent)


urlpatterns = [path("<int:review_id>/citations/<int:citation_id>/remarks/", Remarks.as_view())]
