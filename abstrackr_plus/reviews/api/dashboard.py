"""The dashboard's figures, stopping and resuming, verification and predictions."""

from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework_dataclasses.serializers import DataclassSerializer

from abstrackr_plus.refusals import Refusal

from ..actions.stopping import cancel_verification, resume_screening, start_verification, stop_screening
from ..models.stopping import Stop
from ..permissions import Can
from ..queries.dashboard import Dashboard, Stopping, dashboard_for, stopping_for
from ..views.stopping import predictions_file
from .base import IdField, ReviewAPI


class StopSerializer(serializers.ModelSerializer[Stop]):
    class Meta:
        model = Stop
        exclude = ["review"]


class StoppingSerializer(DataclassSerializer[Stopping]):
    stops = StopSerializer(many=True)

    class Meta:
        dataclass = Stopping


class DashboardSerializer(DataclassSerializer[Dashboard]):
    stopping = StoppingSerializer()

    class Meta:
        dataclass = Dashboard


class NewVerificationSerializer(serializers.Serializer[Any]):
    member = IdField(help_text="The member who is to verify.")
    sample = serializers.IntegerField(
        min_value=1, allow_null=True, default=None, help_text="The size of a random sample, or null for all."
    )


class DashboardFigures(ReviewAPI):
    serializer_class = DashboardSerializer

    def get(self, request: Request, review_id: int) -> Response:
        """Progress, pace, members, queues and recall. A blind member gets only what they may know."""
        return Response(DashboardSerializer(dashboard_for(self.member)).data)


class StoppingBase(ReviewAPI):
    serializer_class = StoppingSerializer

    def state(self) -> Response:
        return Response(StoppingSerializer(stopping_for(self.member)).data)


class StoppingState(StoppingBase):
    def get(self, request: Request, review_id: int) -> Response:
        """Whether the recall target is met, the stops so far, and what verification has found."""
        return self.state()

    @extend_schema(request=None)
    def post(self, request: Request, review_id: int) -> Response:
        """Stop screening, whether or not the target is met. The unread citations become `not_screened`."""
        stop_screening(self.member)
        return self.state()

    @extend_schema(responses={200: StoppingSerializer})
    def delete(self, request: Request, review_id: int) -> Response:
        """Resume screening: what was set aside goes back into the queue."""
        resume_screening(self.member)
        return self.state()


class Verifying(StoppingBase):
    @extend_schema(request=NewVerificationSerializer)
    def post(self, request: Request, review_id: int) -> Response:
        """Give a member what a stop set aside, or a random sample of it. Their flags go to the lead."""
        sent = self.sent(NewVerificationSerializer)
        if not (verifier := self.member.review.members.filter(pk=sent["member"]).first()):
            raise Refusal("This review has no such member.")
        start_verification(self.member, verifier, sent["sample"])
        return self.state()

    @extend_schema(responses={200: StoppingSerializer})
    def delete(self, request: Request, review_id: int) -> Response:
        """Take back what has not been verified yet."""
        cancel_verification(self.member)
        return self.state()


class Predictions(ReviewAPI):
    reads = Can.LEAD

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, review_id: int) -> StreamingHttpResponse:
        """The model's prediction for each unread citation, most likely relevant first."""
        return predictions_file(self.member)


urlpatterns = [
    path("<int:review_id>/dashboard/", DashboardFigures.as_view()),
    path("<int:review_id>/stopping/", StoppingState.as_view()),
    path("<int:review_id>/verification/", Verifying.as_view()),
    path("<int:review_id>/predictions.csv", Predictions.as_view()),
]
