from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from abstrackr_plus.operations.backups import restore
from abstrackr_plus.operations.commands import OperatorCommand


class Command(OperatorCommand):
    help = "Put a backup in place, on SQLite or PostgreSQL, whichever it came from. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", type=Path, help="a file from backup, or one from the backups/ folder")
        parser.add_argument("--replace", action="store_true", help="needed if the site has any account")

    def handle(self, source: Path, replace: bool, **options: Any) -> None:
        kept = restore(source, replace=replace)
        self.stdout.write(f"The site is restored from {source}.")
        if kept:
            self.stdout.write(f"To undo that, restore {kept}.")
