"""Doubtful pairs and merges."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ..actions import merges as actions
from ..models import Citation
from ..models.merges import Merge, Pair
from ..queries.merges import different_pairs, open_pairs, visible_merges, visible_pairs
from .base import CitationSerializer, IdField, ReviewAPI


class PairSerializer(serializers.ModelSerializer[Pair]):
    earlier = CitationSerializer()
    later = CitationSerializer()

    class Meta:
        model = Pair
        fields = ["id", "earlier", "later", "reason", "different"]


class PairFilterSerializer(serializers.Serializer[Any]):
    different = serializers.BooleanField(default=False, help_text="Those kept apart, not the open ones.")


class PairVerdictSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(actions.VERDICTS, help_text="`open` takes either of the others back.")


class MergeSerializer(serializers.ModelSerializer[Merge]):
    keep = IdField(source="citation.duplicate_of_id")
    duplicate = IdField(source="citation_id")

    class Meta:
        model = Merge
        fields = ["id", "keep", "duplicate", "reason", "member", "created_at"]


class NewMergeSerializer(serializers.Serializer[Any]):
    keep = IdField()
    duplicate = IdField()


class MergeFilterSerializer(serializers.Serializer[Any]):
    citation = IdField(default=None)


class Pairs(ReviewAPI):
    serializer_class = PairSerializer

    @extend_schema(parameters=[PairFilterSerializer], responses=PairSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        listed = different_pairs if self.sent(PairFilterSerializer)["different"] else open_pairs
        return self.paged(listed(self.member.review).select_related("earlier", "later"))


class OnePair(ReviewAPI):
    @extend_schema(request=PairVerdictSerializer, responses={204: None})
    def post(self, request: Request, review_id: int, pair_id: int) -> Response:
        pair = get_object_or_404(visible_pairs(self.member.review), pk=pair_id)
        actions.judge_pair(self.member, pair, **self.sent(PairVerdictSerializer))
        return Response(status=204)


class Merges(ReviewAPI):
    serializer_class = MergeSerializer

    @extend_schema(parameters=[MergeFilterSerializer], responses=MergeSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        citation_id = self.sent(MergeFilterSerializer)["citation"]
        return self.paged(visible_merges(self.member.review, citation_id).select_related("citation"))

    @extend_schema(request=NewMergeSerializer, responses={201: MergeSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        sent = self.sent(NewMergeSerializer)
        merge = actions.merge_citations(
            self.member, Citation(pk=sent["keep"]), Citation(pk=sent["duplicate"])
        )
        return Response(MergeSerializer(merge).data, status=201)


class OneMerge(ReviewAPI):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, review_id: int, merge_id: int) -> Response:
        """Undo the merge. No later import merges the two again."""
        actions.undo_merge(self.member, get_object_or_404(visible_merges(self.member.review), pk=merge_id))
        return Response(status=204)


urlpatterns = [
    path("<int:review_id>/duplicates/", Pairs.as_view()),
    path("<int:review_id>/duplicates/<int:pair_id>/", OnePair.as_view()),
    path("<int:review_id>/merges/", Merges.as_view()),
    path("<int:review_id>/merges/<int:merge_id>/", OneMerge.as_view()),
]
