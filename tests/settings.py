"""The real settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="abstrackr-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("ABSTRACKR_")] + ["REDIS_URL"]:
    os.environ.pop(_name, None)
os.environ.update(
    ABSTRACKR_DATA_DIR=_folder,
    ABSTRACKR_EMBEDDING_MODEL="off",
    ABSTRACKR_PUBMED_URL="http://127.0.0.1:9",
    # pytest-xdist already keeps every core busy.
    OMP_NUM_THREADS="1",
    OPENBLAS_NUM_THREADS="1",
)
# The tests' own database is chosen on purpose, never inherited from a site's environment.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from abstrackr_plus.settings import *  # noqa: E402, F403
from abstrackr_plus.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Looks static files up on demand, instead of listing them all for every test client.
WHITENOISE_AUTOREFRESH = True
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock it as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
