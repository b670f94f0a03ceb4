"""Concept classes, their dictionaries, and what is known about them."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.reviews.api.base import IdField
from abstrackr_plus.reviews.models import Strength
from abstrackr_plus.reviews.permissions import Can

from ..actions import concepts as actions
from ..actions.spreading import catch_up
from ..models import Entry, Rule
from ..queries.dictionaries import alike_pairs, annotator_agreement, classes_of
from ..queries.mentions import Prevalence
from .base import ExtractAPI, ExtractionNameSerializer


class SeedsSerializer(serializers.Serializer[Any]):
    seeds = serializers.ListField(
        child=serializers.CharField(), default=list, max_length=actions.MOST_ENTRIES
    )


class NewConceptSerializer(ExtractionNameSerializer, SeedsSerializer):
    pass


class ConceptSerializer(serializers.Serializer[Any]):
    id = IdField()
    name = serializers.CharField()
    key = serializers.CharField(help_text="What an annotator presses.")
    terms = serializers.IntegerField()


class DictionaryEntrySerializer(serializers.ModelSerializer[Entry]):
    class Meta:
        model = Entry
        fields = ["id", "text", "origin"]


class TermsAddedSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()


class DictionarySourceSerializer(serializers.Serializer[Any]):
    review = IdField(default=None, allow_null=True, help_text="Another review of yours.")
    file = serializers.FileField(default=None, help_text="CSV or XLSX with the columns class and term.")


class ScreeningStrengthSerializer(serializers.Serializer[Any]):
    strength = serializers.ChoiceField(Strength.choices)


class ConceptYearSerializer(serializers.Serializer[Any]):
    year = serializers.IntegerField()
    documents = serializers.IntegerField()
    mentioning = serializers.IntegerField()
    share = serializers.FloatField()


class ConceptTermQuerySerializer(serializers.Serializer[Any]):
    term = serializers.CharField(default="", allow_blank=True, help_text="One term, not the whole class.")


class ConceptRuleSerializer(serializers.ModelSerializer[Rule]):
    words = serializers.CharField(source="__str__")

    class Meta:
        model = Rule
        fields = ["text", "concept", "words", "right", "examples"]


class AlikeSerializer(serializers.Serializer[Any]):
    first = IdField()
    second = IdField()
    alike = serializers.BooleanField(default=True)


class AnnotationTallySerializer(serializers.Serializer[Any]):
    pairs = serializers.IntegerField(help_text="Pairs of answers on one occurrence.")
    strict = serializers.IntegerField()
    lenient = serializers.IntegerField()


class AnnotatorAgreementSerializer(serializers.Serializer[Any]):
    overall = AnnotationTallySerializer()
    without_none = AnnotationTallySerializer()
    kappa = serializers.FloatField(allow_null=True)
    alike = serializers.ListField(child=serializers.ListField(child=IdField()))


class ConceptAPI(ExtractAPI):
    def described(self, concept_id: int) -> dict[str, Any]:
        return ConceptSerializer({c.pk: c for c in classes_of(self.member.review)}.get(concept_id)).data


class Concepts(ConceptAPI):
    serializer_class = ConceptSerializer

    @extend_schema(responses=ConceptSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        return self.paged(classes_of(self.member.review))

    @extend_schema(request=NewConceptSerializer, responses={201: ConceptSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        concept = actions.add_class(self.member, **self.sent(NewConceptSerializer))
        return Response(self.described(concept.pk), status=201)


class OneConcept(ConceptAPI):
    @extend_schema(request=ExtractionNameSerializer, responses=ConceptSerializer)
    def put(self, request: Request, review_id: int, concept_id: int) -> Response:
        actions.rename_class(self.member, self.concept(), **self.sent(ExtractionNameSerializer))
        return Response(self.described(concept_id))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, review_id: int, concept_id: int) -> Response:
        actions.remove_class(self.member, self.concept())
        return Response(status=204)


class Entries(ExtractAPI):
    serializer_class = DictionaryEntrySerializer

    @extend_schema(responses=DictionaryEntrySerializer(many=True))
    def get(self, request: Request, review_id: int, concept_id: int) -> Response:
        return self.paged(self.concept().entries.all())

    @extend_schema(request=SeedsSerializer, responses=TermsAddedSerializer)
    def post(self, request: Request, review_id: int, concept_id: int) -> Response:
        return Response(
            {"added": actions.add_seeds(self.member, self.concept(), self.sent(SeedsSerializer)["seeds"])}
        )


class OneEntry(ExtractAPI):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, review_id: int, concept_id: int, entry_id: int) -> Response:
        actions.remove_entry(self.member, get_object_or_404(self.concept().entries, pk=entry_id))
        return Response(status=204)


class ScreeningTerms(ExtractAPI):
    writes = Can.SCREEN

    @extend_schema(request=ScreeningStrengthSerializer, responses=TermsAddedSerializer)
    def post(self, request: Request, review_id: int, concept_id: int) -> Response:
        """Turn the class's terms into labelled terms for screening."""
        strength = self.sent(ScreeningStrengthSerializer)["strength"]
        return Response({"added": actions.use_for_screening(self.member, self.concept(), strength)})


class Years(ExtractAPI):
    pagination_class = None

    @extend_schema(parameters=[ConceptTermQuerySerializer], responses=ConceptYearSerializer(many=True))
    def get(self, request: Request, review_id: int, concept_id: int) -> Response:
        catch_up(self.member.review)
        shares = Prevalence(self.member).by_year(self.concept(), **self.sent(ConceptTermQuerySerializer))
        return Response(ConceptYearSerializer(shares, many=True).data)


class DictionaryImport(ExtractAPI):
    @extend_schema(request=DictionarySourceSerializer, responses=TermsAddedSerializer)
    def post(self, request: Request, review_id: int) -> Response:
        """Add the classes and terms of another review, or of a file."""
        sent = self.sent(DictionarySourceSerializer)
        return Response({"added": actions.reuse_dictionary(self.member, sent["review"], sent["file"])})


class Rules(ExtractAPI):
    serializer_class = ConceptRuleSerializer

    @extend_schema(responses=ConceptRuleSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        catch_up(self.member.review)
        return self.paged(self.member.review.rules.select_related("concept"))


class Agreement(ExtractAPI):
    @extend_schema(responses=AnnotatorAgreementSerializer)
    def get(self, request: Request, review_id: int) -> Response:
        found = annotator_agreement(self.member)
        alike = alike_pairs(self.member.review).values_list("first", "second")
        described = {**vars(found), "kappa": found.kappa and found.kappa.kappa, "alike": alike}
        return Response(AnnotatorAgreementSerializer(described).data)

    @extend_schema(request=AlikeSerializer, responses=AnnotatorAgreementSerializer)
    def post(self, request: Request, review_id: int) -> Response:
        """Say whether two classes count as agreeing."""
        actions.set_alike(self.member, **self.sent(AlikeSerializer))
        return self.get(request, review_id)


urlpatterns = [
    path("concepts/", Concepts.as_view()),
    path("concepts/<int:concept_id>/", OneConcept.as_view()),
    path("concepts/<int:concept_id>/terms/", Entries.as_view()),
    path("concepts/<int:concept_id>/terms/<int:entry_id>/", OneEntry.as_view()),
    path("concepts/<int:concept_id>/screening-terms/", ScreeningTerms.as_view()),
    path("concepts/<int:concept_id>/years/", Years.as_view()),
    path("dictionary/", DictionaryImport.as_view()),
    path("rules/", Rules.as_view()),
    path("agreement/", Agreement.as_view()),
]
