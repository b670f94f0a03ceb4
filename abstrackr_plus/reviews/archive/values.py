"""From a value in an archive to one for the database. What a field cannot hold raises one of BAD_VALUE."""

from base64 import b64decode
from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, models

from abstrackr_plus.importers.duplicates import MERGED_FIELDS

BAD_VALUE = (ValueError, TypeError, OverflowError, ValidationError)
LISTS_OF_TEXT = ("authors", "keywords", "publication_types", "features")

Decoder = Callable[[Any], Any]


def decoder(field: Any) -> Decoder:
    decode = _by_type(field)
    if field.choices:
        blank = [""] if field.blank or not field.has_default() else []
        decode = _among({*dict(field.flatchoices), *blank}, decode)
    return or_null(decode) if field.null else decode


def or_null(decode: Decoder) -> Decoder:
    return lambda value: None if value is None else decode(value)


def of_type(*types: type) -> Decoder:
    def decode(value: Any) -> Any:
        if type(value) not in types:
            raise TypeError
        return value

    return decode


def _by_type(field: Any) -> Decoder:
    if isinstance(field, models.CharField | models.TextField):
        return of_type(str)
    if isinstance(field, models.BooleanField):
        return of_type(bool)
    if isinstance(field, models.IntegerField | models.FloatField):
        return _number(field)
    if isinstance(field, models.JSONField):
        return _json(field)
    if isinstance(field, models.BinaryField):
        return lambda value: b64decode(value, validate=True)
    if isinstance(field, models.DateTimeField):
        adapt = connection.ops.adapt_datetimefield_value
        return lambda value: adapt(_moment(value))
    return lambda value: field.get_db_prep_save(field.to_python(of_type(str)(value)), connection)


def _among(allowed: set[Any], decode: Decoder) -> Decoder:
    def chosen(value: Any) -> Any:
        if value not in allowed:
            raise ValueError
        return decode(value)

    return chosen


def _number(field: Any) -> Decoder:
    typed, validators = (
        of_type(int) if isinstance(field, models.IntegerField) else of_type(int, float),
        field.validators,
    )

    def decode(value: Any) -> Any:
        for validate in validators:
            validate(value)
        return typed(value)

    return decode


def _moment(value: Any) -> datetime:
    moment = datetime.fromisoformat(value)
    if moment.tzinfo is None or not 1900 < moment.year < 9000:
        raise ValueError
    return moment


def _json(field: Any) -> Decoder:
    if field.model._meta.app_label == "reviews" and field.name in LISTS_OF_TEXT:
        return _texts
    if field.model._meta.model_name == "borrowedfields":
        return _citation_fields
    return of_type(type(field.get_default())) if field.has_default() else of_type(list, dict)


def _texts(value: Any) -> Any:
    if type(value) is not list or not set(map(type, value)) <= {str}:
        raise TypeError
    return value


def _citation_fields(value: Any) -> Any:
    for name, held in of_type(dict)(value).items():
        if name not in MERGED_FIELDS:
            raise ValueError
        (_texts if name in LISTS_OF_TEXT else or_null(of_type(int)) if name == "year" else of_type(str))(held)
    return value
