from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from abstrackr_plus.operations.backups import back_up
from abstrackr_plus.operations.commands import OperatorCommand
from abstrackr_plus.operations.migrating import backup_path


class Command(OperatorCommand):
    help = "Save the database and the uploads to one file, and print its path. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "target",
            nargs="?",
            type=Path,
            help="a new file, or a folder (default: backups/ in the data folder)",
        )

    def handle(self, target: Path | None, **options: Any) -> str:
        if target is None or target.is_dir():
            target = backup_path("backup", ".zip", folder=target)
        elif not target.parent.is_dir():
            raise FileNotFoundError(f"There is no folder {target.parent}.")
        for name in back_up(target):
            self.stderr.write(f"The upload {name} is missing, so the backup goes without it.")
        return str(target)
