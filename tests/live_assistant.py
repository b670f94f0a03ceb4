"""Runs a test's snippets on a live site's database: one line of JSON in, one out."""

import json
import sys
import traceback
from functools import partial

import django


def make_person(password, **fields):
    from django.contrib.auth.hashers import PBKDF2PasswordHasher
    from django.test import Client

    from abstrackr_plus.accounts.models import User
    from abstrackr_plus.accounts.tokens import issue_token

    user = User.objects.create_user(**fields)
    user.password = PBKDF2PasswordHasher().encode(password, "salt", iterations=1)
    user.save()
    client = Client()
    client.force_login(user)
    return user.pk, issue_token(user, "Tests")[1], client.session.session_key


if __name__ == "__main__":
    reply = partial(print, file=sys.stdout, flush=True)
    sys.stdout = sys.stderr
    django.setup()
    for line in sys.stdin:
        names = {"make_person": make_person}
        try:
            exec(json.loads(line), names)
            reply(json.dumps({"result": names.get("result")}, default=str))
        except Exception:
            reply(json.dumps({"error": traceback.format_exc()}))
        django.db.connection.close()
