"""Labelled terms."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from abstrackr_plus.importers.term_lists import read_terms

from ..actions.terms import edit_term, label_terms, remove_term
from ..models import Strength, Term
from ..permissions import Can
from .base import ReviewAPI


class TermSerializer(serializers.ModelSerializer[Term]):
    class Meta:
        model = Term
        fields = ["id", "text", "strength"]


class AllTermsSerializer(serializers.Serializer[Any]):
    results = TermSerializer(many=True)


class PastedTermsSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(help_text="A term to a line or to a comma. A strength may end a line.")
    strength = serializers.ChoiceField(Strength.choices, help_text="For lines that give none.")


class TermsAPI(ReviewAPI):
    serializer_class = TermSerializer
    writes = Can.SCREEN


class Terms(TermsAPI):
    @extend_schema(responses=AllTermsSerializer)
    def get(self, request: Request, review_id: int) -> Response:
        return Response({"results": self.member.review.terms.values(*TermSerializer.Meta.fields)})

    @extend_schema(responses={201: TermSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Label a word or phrase, or give it another strength."""
        sent = self.sent(TermSerializer)
        return Response(
            TermSerializer(label_terms(self.member, {sent["text"]: sent["strength"]})[0]).data, 201
        )


class PastedTerms(TermsAPI):
    @extend_schema(request=PastedTermsSerializer, responses={201: AllTermsSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        sent = self.sent(PastedTermsSerializer)
        terms = label_terms(self.member, read_terms(sent["text"], sent["strength"]))
        return Response(AllTermsSerializer({"results": terms}).data, status=201)


class OneTerm(TermsAPI):
    def patch(self, request: Request, review_id: int, term_id: int) -> Response:
        term = get_object_or_404(self.member.review.terms, pk=term_id)
        wanted = {"text": term.text, "strength": term.strength, **self.sent(TermSerializer, partial=True)}
        return Response(TermSerializer(edit_term(self.member, term, **wanted)).data)

    def delete(self, request: Request, review_id: int, term_id: int) -> Response:
        remove_term(self.member, get_object_or_404(self.member.review.terms, pk=term_id))
        return Response(status=204)


urlpatterns = [
    path("<int:review_id>/terms/", Terms.as_view()),
    path("<int:review_id>/terms/pasted/", PastedTerms.as_view()),
    path("<int:review_id>/terms/<int:term_id>/", OneTerm.as_view()),
]
