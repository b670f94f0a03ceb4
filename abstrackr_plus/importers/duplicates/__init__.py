"""Finding the records that describe the same publication, and combining their fields."""

from .clusters import Duplicates, Match, find_duplicates
from .richest import MERGED_FIELDS, richest_fields
from .traits import ABSTRACT_OPENING

__all__ = ["ABSTRACT_OPENING", "MERGED_FIELDS", "Duplicates", "Match", "find_duplicates", "richest_fields"]
