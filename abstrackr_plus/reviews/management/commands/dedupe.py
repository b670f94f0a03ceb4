from argparse import ArgumentParser
from collections import Counter
from typing import Any

from abstrackr_plus.importers.duplicates import find_duplicates
from abstrackr_plus.importers.record import Record
from abstrackr_plus.importers.writers.tables import write_csv

from . import convert


class Command(convert.Command):
    help = "Print id,cluster for every record. Those in one cluster are what an import merges unasked."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        files = [(path, list(self.read(path, {}))) for path in options["files"]]
        clusters = find_duplicates([record for _, records in files for record in records]).clusters
        rows = zip(record_ids(files), (first + 1 for first in clusters), strict=True)
        self.stdout.buffer.writelines(write_csv(["id", "cluster"], rows, byte_order_mark=False))


def record_ids(files: list[tuple[str, list[Record]]]) -> list[str]:
    """A record's own id, or else its number. If files share an id, every id is prefixed with its file."""
    ids = [
        [record.source_id or str(number) for number, record in enumerate(records, 1)] for _, records in files
    ]
    if max(Counter(each for of_file in ids for each in set(of_file)).values(), default=1) == 1:
        return [each for of_file in ids for each in of_file]
    return [f"{path}:{each}" for (path, _), of_file in zip(files, ids, strict=True) for each in of_file]
