import sqlite3
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from abstrackr_plus.refusals import Refusal


class OperatorCommand(BaseCommand):
    """Answers what an operator can mend with one line instead of a traceback."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (Refusal, OSError) as error:
            raise CommandError(error) from error
        except (DatabaseError, sqlite3.Error) as error:
            raise CommandError(f"The database could not be used: {error}") from error
