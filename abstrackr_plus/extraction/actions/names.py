"""The names that people give to variables and classes."""

from typing import Any

from django.db.models import QuerySet

from abstrackr_plus.refusals import Refusal


def free_name(name: str, others: QuerySet[Any]) -> str:
    """The name, tidied. Each heads a column of the evidence table, so no two may read the same."""
    name = " ".join(name.split())
    longest = others.model._meta.get_field("name").max_length
    if not 0 < len(name) <= longest:
        raise Refusal(f"Give a name of at most {longest} characters.")
    if name.casefold() in {other.casefold() for other in others.values_list("name", flat=True)}:
        raise Refusal(f"The name “{name}” is taken. Choose another.")
    return name
