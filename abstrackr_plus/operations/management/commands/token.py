from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from abstrackr_plus.accounts.models import User
from abstrackr_plus.accounts.tokens import issue_token
from abstrackr_plus.operations.commands import OperatorCommand
from abstrackr_plus.operations.migrating import migrate_safely


class Command(OperatorCommand):
    help = "Print a new API token, creating the account if needed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--experience", type=int, help="how many systematic reviews the person has done")

    def handle(self, email: str, experience: int | None, **options: Any) -> str:
        migrate_safely()
        user = User.objects.filter(email=User.objects.normalize_email(email)).first()
        if user is None:
            user = User(email=email.strip(), email_confirmed=True)
            user.set_unusable_password()
        if not user.is_active:
            raise CommandError(f"The account of {user.email} is deactivated.")
        if experience is not None:
            user.experience = experience
        try:
            user.clean_fields()
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        user.save()
        return issue_token(user, "Command line")[1]
