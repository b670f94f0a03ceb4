"""Relevance feedback. A member sees only their own explorations."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.learning.exploring.choices import FEEDBACK_METHODS
from abstrackr_plus.reviews.api.base import IdField, ReviewAPI
from abstrackr_plus.reviews.models import Label
from abstrackr_plus.reviews.permissions import Can

from ..actions import explorations as actions
from ..models import Exploration
from ..queries.cards import citations_with_status
from ..queries.explorations import SHOWN_STEPS, workspace
from .base import BriefCitationSerializer

LONGEST_SEED = 200_000
LARGEST_SELECTION = 100_000


class FeedbackMethodSerializer(serializers.Serializer[Any]):
    method = serializers.ChoiceField(list(FEEDBACK_METHODS.items()), default="rocchio")


class SeedSerializer(FeedbackMethodSerializer):
    text = serializers.CharField(max_length=LONGEST_SEED, allow_blank=True, default="")
    citation = IdField(allow_null=True, default=None)
    protocol = serializers.BooleanField(default=False, help_text="The review's title, question and criteria.")


class SortingSerializer(serializers.Serializer[Any]):
    citation = IdField()
    label: Any = serializers.ChoiceField(Label.choices, allow_blank=True, help_text="Empty to undo.")
    key = serializers.CharField(max_length=200, default="", help_text="Makes it safe to send this again.")


class StrikingSerializer(serializers.Serializer[Any]):
    term = serializers.CharField(max_length=200)
    struck = serializers.BooleanField(default=True, help_text="False puts the term back.")


class SelectionSerializer(serializers.Serializer[Any]):
    citations = serializers.ListField(child=IdField(), min_length=1, max_length=LARGEST_SELECTION)


class SelectionTagSerializer(SelectionSerializer):
    name = serializers.CharField(max_length=200)


class SelectionCountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()


class ExplorationSerializer(serializers.ModelSerializer[Exploration]):
    class Meta:
        model = Exploration
        fields = ["id", "title", "method", "seed_citation", "updated_at"]


class QueryTermSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    weight = serializers.FloatField(help_text="The heaviest has 1.")


class StepSerializer(serializers.Serializer[Any]):
    created_at = serializers.DateTimeField()
    text = serializers.CharField(help_text="Empty for a decision, which has the three fields below.")
    citation = serializers.IntegerField(allow_null=True)
    title = serializers.CharField(allow_null=True)
    label: Any = serializers.CharField(allow_null=True, help_text="Empty for an undo.")


class WorkspaceSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="exploration.id")
    title = serializers.CharField(source="exploration.title")
    method = serializers.CharField(source="exploration.method")
    suggestions = BriefCitationSerializer(many=True, help_text="The latest batch, with any that you sorted.")
    relevant = BriefCitationSerializer(many=True)
    irrelevant = BriefCitationSerializer(many=True)
    terms = QueryTermSerializer(many=True)
    struck = serializers.ListField(child=serializers.CharField())
    timeline = StepSerializer(many=True, help_text=f"The latest {SHOWN_STEPS:,} steps, the latest first.")


class ExplorationAPI(ReviewAPI):
    reads = writes = Can.SCREEN

    def exploration(self) -> Exploration:
        return get_object_or_404(self.member.explorations, pk=self.kwargs["exploration_id"])

    def shown(self, exploration: Exploration, status: int = 200) -> Response:
        return Response(WorkspaceSerializer(workspace(exploration)).data, status=status)


class Explorations(ExplorationAPI):
    serializer_class = ExplorationSerializer

    @extend_schema(responses=ExplorationSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        """Your explorations, the latest first."""
        return self.paged(self.member.explorations.all())

    @extend_schema(request=SeedSerializer, responses={201: WorkspaceSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Start from a text, a citation or the protocol, and get the first suggestions."""
        return self.shown(actions.start_exploration(self.member, **self.sent(SeedSerializer)), 201)


class OneExploration(ExplorationAPI):
    @extend_schema(responses=WorkspaceSerializer)
    def get(self, request: Request, review_id: int, exploration_id: int) -> Response:
        """Resume: the suggestions, the bins, the query's heaviest terms and the timeline."""
        return self.shown(self.exploration())

    @extend_schema(request=FeedbackMethodSerializer, responses=WorkspaceSerializer)
    def patch(self, request: Request, review_id: int, exploration_id: int) -> Response:
        exploration = self.exploration()
        method = self.sent(FeedbackMethodSerializer, partial=True).get("method", exploration.method)
        actions.change_method(exploration, method=method)
        return self.shown(exploration)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, review_id: int, exploration_id: int) -> Response:
        """The decisions made in it stay."""
        self.exploration().delete()
        return Response(status=204)


class More(ExplorationAPI):
    @extend_schema(request=None, responses=WorkspaceSerializer)
    def post(self, request: Request, review_id: int, exploration_id: int) -> Response:
        """The next batch of suggestions."""
        actions.suggest_more(exploration := self.exploration())
        return self.shown(exploration)


class Sort(ExplorationAPI):
    @extend_schema(request=SortingSerializer, responses={201: BriefCitationSerializer})
    def post(self, request: Request, review_id: int, exploration_id: int) -> Response:
        """Decide any citation of the review, as picked by hand."""
        decision = actions.sort_citation(self.exploration(), **self.sent(SortingSerializer))
        [citation] = citations_with_status(self.member, [decision.counts_for_id], whole=False)
        return Response(BriefCitationSerializer(citation).data, status=201)


class Strike(ExplorationAPI):
    @extend_schema(request=StrikingSerializer, responses=WorkspaceSerializer)
    def post(self, request: Request, review_id: int, exploration_id: int) -> Response:
        """Take a word out of the query, and get new suggestions."""
        actions.strike_term(exploration := self.exploration(), **self.sent(StrikingSerializer))
        return self.shown(exploration)


class TagSelection(ExplorationAPI):
    @extend_schema(request=SelectionTagSerializer, responses=SelectionCountSerializer)
    def post(self, request: Request, review_id: int, exploration_id: int) -> Response:
        return Response(
            {"count": actions.tag_selection(self.exploration(), **self.sent(SelectionTagSerializer))}
        )


class ScreenNext(ExplorationAPI):
    @extend_schema(request=SelectionSerializer, responses=SelectionCountSerializer)
    def post(self, request: Request, review_id: int, exploration_id: int) -> Response:
        """Put the unread among these at the head of your screening queue, in place of earlier picks."""
        count = actions.screen_selection_next(self.exploration(), **self.sent(SelectionSerializer))
        return Response({"count": count})


_ONE = "<int:review_id>/explorations/<int:exploration_id>/"
urlpatterns = [
    path("<int:review_id>/explorations/", Explorations.as_view()),
    path(_ONE, OneExploration.as_view()),
    path(f"{_ONE}more/", More.as_view()),
    path(f"{_ONE}sort/", Sort.as_view()),
    path(f"{_ONE}strike/", Strike.as_view()),
    path(f"{_ONE}tag/", TagSelection.as_view()),
    path(f"{_ONE}screen-next/", ScreenNext.as_view()),
]
