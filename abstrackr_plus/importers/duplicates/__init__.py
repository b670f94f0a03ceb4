"""Finding the records that describe the same publication, and combining their fields."""

from .candidates import KEYS_VERSION, match_keys, share_a_key
from .clusters import Duplicates, Match, find_duplicates
from .richest import MERGED_FIELDS, missing_fields, richest_fields
from .traits import ABSTRACT_OPENING
from .verdict import same_publication

__all__ = [
    "ABSTRACT_OPENING",
    "KEYS_VERSION",
    "MERGED_FIELDS",
    "Duplicates",
    "Match",
    "find_duplicates",
    "match_keys",
    "missing_fields",
    "richest_fields",
    "same_publication",
    "share_a_key",
]
