"""One JSON object a line, as `convert --to jsonl` prints."""

import json
import re
from collections.abc import Iterator

from ..cleaning import FIELDS, build_record
from ..record import Record, Skipped
from ..text import Upload

SIGNATURE = re.compile(r'\A\s*+\{(?=.*"title" *:).*\}[^\S\n]*$', re.M)


def read(upload: Upload) -> Iterator[Record | Skipped]:
    for number, line in enumerate(upload.lines(), start=1):
        if not line.strip():
            continue
        try:
            values = json.loads(line)
        except (ValueError, RecursionError):
            values = None
        if isinstance(values, dict):
            values.setdefault("source_id", values.get("id"))
            yield build_record(number, {field: _as_text(values.get(field)) for field in FIELDS})
        else:
            yield Skipped(number, "It is not a JSON object.")


def _as_text(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    return ";".join(str(item) for item in items if isinstance(item, str | int | float))
