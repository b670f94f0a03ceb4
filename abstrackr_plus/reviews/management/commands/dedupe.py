from argparse import ArgumentParser
from typing import Any

from abstrackr_plus.importers.duplicates import find_duplicates
from abstrackr_plus.importers.writers.tables import write_csv

from . import convert


class Command(convert.Command):
    help = "Print id,cluster for every record. Those in one cluster are what an import merges unasked."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        files = [(path, list(self.read(path, {}))) for path in options["files"]]
        clusters = find_duplicates([record for _, records in files for record in records]).clusters
        rows = (
            [record.source_id or number, path]
            for path, records in files
            for number, record in enumerate(records, 1)
        )
        # Ids can repeat from one file to the next.
        columns = ["id", "cluster", "file"] if len(files) > 1 else ["id", "cluster"]
        table = (
            [own, first + 1, path][: len(columns)] for (own, path), first in zip(rows, clusters, strict=True)
        )
        self.stdout.buffer.writelines(write_csv(columns, table, byte_order_mark=False))
