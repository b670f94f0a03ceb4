"""Settings, read from the environment."""

from pathlib import Path

import environ

env = environ.Env()
DATA_DIR = Path(env.str("ABSTRACKR_DATA_DIR", "abstrackr-data")).resolve()
CACHE_DIR = Path(env.str("ABSTRACKR_CACHE_DIR", str(DATA_DIR / "cache")))
EMBEDDING_MODEL = env.str("ABSTRACKR_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2")
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "abstrackr_plus.reviews"]
