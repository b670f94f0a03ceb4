"""The map."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.learning.exploring.choices import PROJECTIONS
from abstrackr_plus.reviews.api.base import ReviewAPI
from abstrackr_plus.reviews.models import Status
from abstrackr_plus.reviews.permissions import Can

from ..actions.maps import request_map
from ..queries.maps import EXTENT, picture


def _numbers(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), help_text=help_text)


class ProjectionSerializer(serializers.Serializer[Any]):
    projection = serializers.ChoiceField(list(PROJECTIONS.items()), default="pca")


class PointsSerializer(serializers.Serializer[Any]):
    id = _numbers("The citations. The other lists are in the same order.")
    x = _numbers(f"From 0 to {EXTENT}.")
    y = _numbers(f"From 0 to {EXTENT}.")
    region = _numbers("Places in `regions`.")
    status = _numbers("Places in `statuses`.")
    design = _numbers("Places in `designs`.")


class RegionSerializer(serializers.Serializer[Any]):
    terms = serializers.ListField(child=serializers.CharField())
    x = serializers.IntegerField()
    y = serializers.IntegerField()
    size = serializers.IntegerField()
    read = serializers.IntegerField(help_text="How many have a reading that you may know of.")


class DrawingSerializer(ProjectionSerializer):
    status = serializers.ChoiceField(Status.choices)
    progress = serializers.FloatField()
    error = serializers.CharField()


class MapSerializer(DrawingSerializer):
    laid_out = serializers.IntegerField(help_text="The sample's size. The rest lie beside their neighbours.")
    behind = serializers.BooleanField(help_text="Whether decisions changed since LDA learned from them.")
    statuses = serializers.ListField(child=serializers.CharField())
    designs = serializers.ListField(child=serializers.CharField())
    points = PointsSerializer()
    regions = RegionSerializer(many=True)


class Maps(ReviewAPI):
    writes = Can.VIEW

    @extend_schema(parameters=[ProjectionSerializer], responses={200: MapSerializer, 202: DrawingSerializer})
    def get(self, request: Request, review_id: int) -> Response:
        """The map, or 202 while it is being drawn: ask again. One that failed has only an `error`."""
        return self.answer(afresh=False)

    @extend_schema(request=ProjectionSerializer, responses={200: MapSerializer, 202: DrawingSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Draw again a map that failed, or an LDA map with the latest decisions."""
        return self.answer(afresh=True)

    def answer(self, *, afresh: bool) -> Response:
        drawn = request_map(self.member, **self.sent(ProjectionSerializer), afresh=afresh)
        # The points skip the serializer, which would take seconds over a large review.
        content = picture(drawn, self.member) if drawn.status == Status.DONE else {}
        return Response({**DrawingSerializer(drawn).data, **content}, status=202 if drawn.under_way else 200)


urlpatterns = [path("<int:review_id>/map/", Maps.as_view())]
