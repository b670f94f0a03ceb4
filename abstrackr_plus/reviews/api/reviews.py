"""List, create, read and change reviews."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from abstrackr_plus.accounts.requests import signed_in_user

from ..actions.reviews import change_review
from ..actions.starting import start_review, start_sample_review
from ..models import Criteria, Member, Ranking, Review
from ..permissions import memberships
from ..queries.ranking import visible_ranking
from ..queries.reviews import citation_count, duplicate_count
from .base import ReviewAPI


class RankingSerializer(serializers.ModelSerializer[Ranking]):
    features = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Ranking
        fields = ["decisions", "strategy", "model", "features", "created_at"]


class ReviewSerializer(serializers.ModelSerializer[Review]):
    class Meta:
        model = Review
        fields = [
            "id", "title", "question", "inclusion", "exclusion", "strategy", "policy", "full_text_policy",
            "forbid_novice_pairs", "recall_target", "stopping_rule", "piloting", "created_at", "stopped_at",
        ]  # fmt: skip


class NewReviewSerializer(ReviewSerializer):
    known_relevant = serializers.CharField(
        required=False,
        allow_blank=True,
        write_only=True,
        help_text="PubMed IDs of citations known to be relevant.",
    )

    class Meta(ReviewSerializer.Meta):
        fields = [*ReviewSerializer.Meta.fields, "known_relevant"]


class ReviewDetailSerializer(ReviewSerializer):
    citations = serializers.SerializerMethodField(help_text="Every imported record, duplicates too.")
    duplicates = serializers.SerializerMethodField()
    ranking = serializers.SerializerMethodField()

    class Meta(ReviewSerializer.Meta):
        fields = [*ReviewSerializer.Meta.fields, "citations", "duplicates", "ranking"]

    def get_citations(self, review: Review) -> int:
        return citation_count(review)

    def get_duplicates(self, review: Review) -> int:
        return duplicate_count(review)

    @extend_schema_field(RankingSerializer(allow_null=True))
    def get_ranking(self, review: Review) -> Any:
        ranking = visible_ranking(self.context["member"])
        return ranking and RankingSerializer(ranking).data


class CriteriaSerializer(serializers.ModelSerializer[Criteria]):
    class Meta:
        model = Criteria
        fields = ["version", "question", "inclusion", "exclusion", "created_at"]


def _details(member: Member) -> Any:
    return ReviewDetailSerializer(member.review, context={"member": member}).data


class Reviews(ListAPIView[Review]):
    """The reviews that you are a member of."""

    serializer_class = ReviewSerializer

    def get_queryset(self) -> QuerySet[Review]:
        return Review.objects.filter(members__in=memberships(self.request.user)).order_by("-id")

    @extend_schema(request=NewReviewSerializer, responses={201: ReviewDetailSerializer})
    def post(self, request: Request) -> Response:
        """Create a review, which you then lead."""
        sent = NewReviewSerializer(data=request.data)
        sent.is_valid(raise_exception=True)
        lead = start_review(signed_in_user(request), **sent.validated_data)
        return Response(_details(lead), status=201)


class SampleReview(APIView):
    @extend_schema(request=None, responses={201: ReviewDetailSerializer})
    def post(self, request: Request) -> Response:
        """Create a small review of invented citations, to try things on."""
        lead = start_sample_review(signed_in_user(request))
        return Response(_details(lead), status=201)


class ReviewDetail(ReviewAPI):
    serializer_class = ReviewDetailSerializer

    def get(self, request: Request, review_id: int) -> Response:
        return Response(_details(self.member))

    @extend_schema(request=ReviewSerializer)
    def patch(self, request: Request, review_id: int) -> Response:
        """Change settings. No decision is lost by a change of policy, and earlier criteria are kept."""
        change_review(self.member, **self.sent(ReviewSerializer, partial=True))
        return self.get(request, review_id)


class CriteriaVersions(ReviewAPI):
    serializer_class = CriteriaSerializer

    @extend_schema(responses=CriteriaSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        return self.paged(self.member.review.criteria_versions.all())


urlpatterns = [
    path("", Reviews.as_view()),
    path("sample/", SampleReview.as_view()),
    path("<int:review_id>/", ReviewDetail.as_view()),
    path("<int:review_id>/criteria/", CriteriaVersions.as_view()),
]
