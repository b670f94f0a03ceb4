"""The archive's fixed names and its limits."""

import re

from abstrackr_plus.refusals import Refusal

FORMAT = "abstrackr-plus-review"
VERSION = 1
MANIFEST = "manifest.json"
PEOPLE = "people.jsonl"
ENTRY_NAME = re.compile(r"manifest\.json|people\.jsonl|tables/\w+\.\w+\.jsonl|files/\d+(\.pdf)?", re.ASCII)

MOST_ENTRIES = 100_000
MOST_PEOPLE = 10_000
MOST_ROWS = 5_000_000
LONGEST_LINE = 32 * 2**20
MOST_BYTES = 32 * 2**30
# Citations pack to about a third. A large archive may unpack to no more than this many times its size.
MOST_EXPANSION = 100
ALWAYS_ALLOWED_BYTES = 256 * 2**20


class BadArchive(Refusal):
    def __init__(self, fault: str) -> None:
        super().__init__(f"This archive cannot be imported: {fault}. Nothing was changed.")


def table_entry(name: str) -> str:
    return f"tables/{name}.jsonl"
