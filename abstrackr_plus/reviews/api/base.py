"""What every API view below a review shares."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from ..models import Citation, Member, Stage
from ..permissions import Can, member_for


class ReviewAPI(GenericAPIView[Any]):
    """Authorises the caller before the handler runs, and leaves their membership in `self.member`."""

    reads = Can.VIEW
    writes = Can.LEAD
    member: Member

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        can = self.reads if request.method in SAFE_METHODS else self.writes
        self.member = member_for(request.user, kwargs["review_id"], can)

    def sent(self, serializer: type[serializers.BaseSerializer[Any]], **options: Any) -> dict[str, Any]:
        """The validated query of a GET, or the validated body of any other request."""
        data = self.request.query_params if self.request.method in SAFE_METHODS else self.request.data
        checked = serializer(data=data, **options)
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)

    def paged(self, rows: QuerySet[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


class StageSerializer(serializers.Serializer[Any]):
    stage = serializers.ChoiceField(Stage.choices, default=Stage.ABSTRACT)


class CitationSerializer(serializers.ModelSerializer[Citation]):
    """A citation's own fields, which blinding never hides."""

    authors = serializers.ListField(child=serializers.CharField())
    keywords = serializers.ListField(child=serializers.CharField())
    publication_types = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Citation
        fields = [
            "id", "source_id", "title", "abstract", "authors", "journal", "year", "volume", "issue",
            "pages", "doi", "pmid", "keywords", "publication_types", "language", "design",
        ]  # fmt: skip
