"""The `abstrackr-plus` command, which `manage.py` also runs."""

import os
import secrets
import sys

from django.core.management import execute_from_command_line

# These work on files alone, so they should not leave a site's data folder behind.
WITHOUT_A_SITE = {"convert", "dedupe", "simulate", "help", "--help", "-h"}
MAKE_A_SITE = {"serve", "token", "restore"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "abstrackr_plus.settings")
    if len(sys.argv) < 2 or sys.argv[1] in WITHOUT_A_SITE:
        os.environ.setdefault("ABSTRACKR_SECRET_KEY", secrets.token_urlsafe(48))
    if len(sys.argv) > 1 and sys.argv[1] in MAKE_A_SITE:
        os.umask(0o077)  # The data folder may be an existing one that others can enter.
        # A site's processes already share the cores, and NumPy reads this when it is imported.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    execute_from_command_line()
