"""The `abstrackr-plus` command, which `manage.py` also runs."""

import os
import secrets
import sys

from django.core.management import execute_from_command_line

# These work on files alone, so they should not leave a site's data folder behind.
WITHOUT_A_SITE = {"convert", "dedupe", "simulate", "help", "--help", "-h"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "abstrackr_plus.settings")
    if len(sys.argv) < 2 or sys.argv[1] in WITHOUT_A_SITE:
        os.environ.setdefault("ABSTRACKR_SECRET_KEY", secrets.token_urlsafe(48))
    if sys.argv[1:2] == ["serve"]:
        # Its processes already share the cores, and NumPy reads this when it is imported.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    execute_from_command_line()
