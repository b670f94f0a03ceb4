import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from abstrackr_plus.importers.cleaning import FIELDS
from abstrackr_plus.importers.errors import MappingNeeded, UnreadableFile
from abstrackr_plus.importers.reading import open_citations
from abstrackr_plus.importers.record import Record, Skipped
from abstrackr_plus.importers.writers import WRITERS


class Command(BaseCommand):
    help = "Print the citations of search exports in another format. Nothing is fetched or stored."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--to", choices=WRITERS, required=True)
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=HEADER",
            help=f"for a table with unknown headers, the column that holds one of: {', '.join(FIELDS)}",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not all("=" in pair for pair in options["column"]):
            raise CommandError("Write --column as FIELD=HEADER, such as --column title=Titel.")
        mapping = dict(pair.split("=", 1) for pair in options["column"])
        records = (record for path in options["files"] for record in self.read(path, mapping))
        try:
            # Bytes, so that the output is UTF-8 whatever the terminal's locale.
            self.stdout.buffer.writelines(WRITERS[options["to"]].write(records))
            self.stdout.flush()
        except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes on exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def read(self, path: str, mapping: dict[str, str]) -> Iterator[Record]:
        found = False
        try:
            with open_citations(path, mapping=mapping) as file:
                for item in file:
                    if isinstance(item, Skipped):
                        self.stderr.write(f"{path}: skipped line {item.line}. {item.reason}")
                    else:
                        found = True
                        yield item
        except MappingNeeded as error:
            raise CommandError(f"{path}: {error} Use --column title=HEADER, and so on.") from error
        except UnreadableFile as error:
            raise CommandError(f"{path}: {error}") from error
        if not found:
            raise CommandError(f"{path}: None of its records could be read.")
