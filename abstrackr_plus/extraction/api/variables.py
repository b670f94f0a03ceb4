"""Yes/no variables: predictions, feedback, the word tree and retraining."""

from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.learning.extracting.word_tree import WIDTHS
from abstrackr_plus.reviews.api.base import IdField
from abstrackr_plus.reviews.permissions import Can

from ..actions import variables as actions
from ..actions.gathering import follow_citations
from ..models import Feedback, FeedbackKind, Variable
from ..models.documents import MOST_DOCUMENTS
from ..queries.variables import (
    FILTERS,
    ORDERS,
    Findings,
    arrange,
    distribution,
    least_certain,
    visible_feedback,
)
from ..queries.word_tree import WIDEST, word_tree
from .base import ExtractAPI, ExtractionNameSerializer, ExtractionWorkSerializer, PassageSerializer


class VariableSerializer(serializers.ModelSerializer[Variable]):
    training = ExtractionWorkSerializer(source="*")
    untaught_changes = serializers.IntegerField(help_text="Changes of feedback since the last training.")
    accuracy = serializers.FloatField(allow_null=True, help_text="Cross-validated: `right` of `tested`.")
    yes_indicators = serializers.ListField(child=serializers.CharField())
    no_indicators = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Variable
        fields = [
            "id", "name", "training", "trained_at", "untaught_changes", "accuracy", "tested", "right",
            "yes_indicators", "no_indicators",
        ]  # fmt: skip


class VariableSummarySerializer(VariableSerializer):
    distribution = serializers.DictField(child=serializers.IntegerField())
    least_certain = IdField(allow_null=True, help_text="The document to answer next.")

    class Meta(VariableSerializer.Meta):
        fields = [*VariableSerializer.Meta.fields, "distribution", "least_certain"]


class VariableCellSerializer(serializers.Serializer[Any]):
    document = IdField()
    value = serializers.BooleanField(allow_null=True)
    source = serializers.CharField(help_text="person, phrase, model, contradiction, or empty")  # type: ignore[assignment]
    chance = serializers.FloatField(allow_null=True, help_text="The model's chance of yes.")
    confidence = serializers.FloatField(allow_null=True)
    changed = serializers.BooleanField()


class VariableMarkSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    kind = serializers.CharField(help_text="rationale, branch or indicator")
    value = serializers.BooleanField()


class HighlightedCellSerializer(VariableCellSerializer):
    highlights = VariableMarkSerializer(many=True)


class CellFilterSerializer(serializers.Serializer[Any]):
    show = serializers.ChoiceField(list(FILTERS), default="all")
    order = serializers.ChoiceField(list(ORDERS), default="added")


class VariableFeedbackSerializer(serializers.ModelSerializer[Feedback]):
    kind = serializers.CharField()

    class Meta:
        model = Feedback
        fields = [
            "id",
            "member",
            "kind",
            "value",
            "document",
            "start",
            "end",
            "quote",
            "settles",
            "created_at",
        ]


class NewVariableFeedbackSerializer(PassageSerializer):
    kind = serializers.CharField(help_text=f"One of {', '.join(FeedbackKind.values)}.")
    value = serializers.BooleanField(default=None, allow_null=True, help_text="All kinds but no_evidence.")
    document = IdField(default=None, allow_null=True, help_text="For a label or a rationale.")
    phrase = serializers.CharField(default="", allow_blank=True, help_text="For a branch or no_evidence.")


class ContradictionSerializer(serializers.Serializer[Any]):
    feedback = VariableFeedbackSerializer(many=True)
    documents = serializers.ListField(child=IdField(), help_text="Empty where it is about a phrase.")


class ResolutionSerializer(serializers.Serializer[Any]):
    documents = serializers.ListField(child=IdField(), max_length=MOST_DOCUMENTS)
    value = serializers.BooleanField()


class TreeQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=actions.LONGEST_PHRASE)
    width = serializers.IntegerField(min_value=1, max_value=WIDEST, default=WIDTHS[0])


class BranchSerializer(serializers.Serializer[Any]):
    words = serializers.CharField(help_text="What this branch adds.")
    phrase = serializers.CharField(help_text="All from the root to here: ask for it to drill down.")
    sentences = serializers.IntegerField()
    documents = serializers.IntegerField()
    yes = serializers.IntegerField()
    no = serializers.IntegerField()
    hidden = serializers.IntegerField(help_text="Further children that were left out.")
    children = serializers.ListField(child=serializers.DictField(), help_text="Branches like this one.")


class WordTreeSerializer(serializers.Serializer[Any]):
    before = BranchSerializer(allow_null=True)
    after = BranchSerializer(allow_null=True)
    documents = serializers.ListField(child=IdField())


class VariableAPI(ExtractAPI):
    writes = Can.SCREEN

    def findings(self) -> Findings:
        follow_citations(self.member.review)
        return Findings(self.member)


class Variables(ExtractAPI):
    serializer_class = VariableSerializer

    @extend_schema(responses=VariableSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        return self.paged(self.member.review.variables.all())

    @extend_schema(request=ExtractionNameSerializer, responses={201: VariableSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        variable = actions.add_variable(self.member, **self.sent(ExtractionNameSerializer))
        return Response(VariableSerializer(variable).data, status=201)


class OneVariable(VariableAPI):
    writes = Can.LEAD

    @extend_schema(responses=VariableSummarySerializer)
    def get(self, request: Request, review_id: int, variable_id: int) -> Response:
        findings, variable = self.findings(), self.variable()
        [column] = findings.cells([variable])
        summary = {"distribution": distribution(column), "least_certain": least_certain(column)}
        return Response({**VariableSerializer(variable).data, **summary})

    @extend_schema(request=ExtractionNameSerializer, responses=VariableSerializer)
    def put(self, request: Request, review_id: int, variable_id: int) -> Response:
        actions.rename_variable(self.member, self.variable(), **self.sent(ExtractionNameSerializer))
        return Response(VariableSerializer(self.variable()).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, review_id: int, variable_id: int) -> Response:
        actions.remove_variable(self.member, self.variable())
        return Response(status=204)


class Predictions(VariableAPI):
    serializer_class = VariableCellSerializer

    @extend_schema(parameters=[CellFilterSerializer], responses=VariableCellSerializer(many=True))
    def get(self, request: Request, review_id: int, variable_id: int) -> Response:
        """The variable's column of the grid."""
        [column] = self.findings().cells([self.variable()])
        return self.paged(arrange(column, **self.sent(CellFilterSerializer)))


class OnePrediction(VariableAPI):
    @extend_schema(responses=HighlightedCellSerializer)
    def get(self, request: Request, review_id: int, variable_id: int, document_id: int) -> Response:
        findings, variable, document = Findings(self.member), self.variable(), self.document(document_id)
        [[cell]] = findings.cells([variable], [document.pk])
        highlights = [mark._asdict() for mark in findings.marks(variable, document.pk)]
        return Response({**VariableCellSerializer(cell).data, "highlights": highlights})


class VariableFeedback(VariableAPI):
    serializer_class = VariableFeedbackSerializer

    @extend_schema(responses=VariableFeedbackSerializer(many=True))
    def get(self, request: Request, review_id: int, variable_id: int) -> Response:
        return self.paged(Findings(self.member).feedback(self.variable()))

    @extend_schema(request=NewVariableFeedbackSerializer, responses={201: VariableFeedbackSerializer})
    def post(self, request: Request, review_id: int, variable_id: int) -> Response:
        sent = self.sent(NewVariableFeedbackSerializer)
        sent["document"] = sent["document"] and self.document(sent["document"])
        item = actions.give_feedback(self.member, self.variable(), **sent)
        return Response(VariableFeedbackSerializer(item).data, status=201)


class OneFeedback(VariableAPI):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, review_id: int, variable_id: int, feedback_id: int) -> Response:
        actions.withdraw(
            self.member, get_object_or_404(visible_feedback(self.member, self.variable()), pk=feedback_id)
        )
        return Response(status=204)


class Contradictions(VariableAPI):
    serializer_class = ContradictionSerializer

    @extend_schema(responses=ContradictionSerializer(many=True))
    def get(self, request: Request, review_id: int, variable_id: int) -> Response:
        return self.paged(self.findings().disputes(self.variable()))

    @extend_schema(request=ResolutionSerializer, responses={204: None})
    def post(self, request: Request, review_id: int, variable_id: int) -> Response:
        """Settle these documents' answer. A contradiction about a phrase is resolved by withdrawing."""
        sent = self.sent(ResolutionSerializer)
        actions.resolve(self.member, self.variable(), sent["documents"], sent["value"])
        return Response(status=204)


class Retraining(VariableAPI):
    @extend_schema(request=None, responses={202: VariableSerializer})
    def post(self, request: Request, review_id: int, variable_id: int) -> Response:
        """Answers 409 while there are contradictions."""
        actions.retrain(self.member, self.variable())
        return Response(VariableSerializer(self.variable()).data, status=202)


class WordTree(VariableAPI):
    @extend_schema(parameters=[TreeQuerySerializer], responses=WordTreeSerializer)
    def get(self, request: Request, review_id: int, variable_id: int) -> Response:
        variable, sent = self.variable(), self.sent(TreeQuerySerializer)
        tree = word_tree(self.findings(), variable, sent["q"], sent["width"])
        return Response(asdict(tree) if tree else {"before": None, "after": None, "documents": []})


urlpatterns = [
    path("variables/", Variables.as_view()),
    path("variables/<int:variable_id>/", OneVariable.as_view()),
    path("variables/<int:variable_id>/predictions/", Predictions.as_view()),
    path("variables/<int:variable_id>/predictions/<int:document_id>/", OnePrediction.as_view()),
    path("variables/<int:variable_id>/feedback/", VariableFeedback.as_view()),
    path("variables/<int:variable_id>/feedback/<int:feedback_id>/", OneFeedback.as_view()),
    path("variables/<int:variable_id>/contradictions/", Contradictions.as_view()),
    path("variables/<int:variable_id>/retrain/", Retraining.as_view()),
    path("variables/<int:variable_id>/tree/", WordTree.as_view()),
]
