"""One JSON object a line."""

import json
from collections.abc import Iterable, Iterator

from ..cleaning import FIELDS
from ..record import Record


def write(records: Iterable[Record]) -> Iterator[bytes]:
    for record in records:
        values = {"id": record.source_id} | {field: getattr(record, field) for field in FIELDS[1:]}
        yield json.dumps(values, ensure_ascii=False).encode() + b"\n"
