"""Settings, read from the environment. docs/operating.md describes each variable."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from abstrackr_plus.secret_key import stored_secret_key

env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent

# The site

DATA_DIR = Path(env.str("ABSTRACKR_DATA_DIR", "abstrackr-data")).expanduser().resolve()
CACHE_DIR = Path(env.str("ABSTRACKR_CACHE_DIR", str(DATA_DIR / "cache"))).expanduser().resolve()
SECRET_KEY = env.str("ABSTRACKR_SECRET_KEY", "") or stored_secret_key(DATA_DIR)
DEBUG = env.bool("ABSTRACKR_DEBUG", False)
SITE_URL = env.str("ABSTRACKR_URL", "").strip().rstrip("/").lower()
if SITE_URL and not re.fullmatch(r"https?://[^/?#@\s]+", SITE_URL):
    raise SystemExit("ABSTRACKR_URL should look like https://reviews.example.org, with no path.")
TIME_ZONE = env.str("ABSTRACKR_TIME_ZONE", "UTC")
USE_I18N = False

EMBEDDING_MODEL = env.str("ABSTRACKR_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2")
PUBMED_URL = env.str("ABSTRACKR_PUBMED_URL", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils")
PUBMED_API_KEY = env.str("ABSTRACKR_PUBMED_API_KEY", "")
PUBMED_EMAIL = env.str("ABSTRACKR_PUBMED_EMAIL", "")

INSTALLED_APPS = [
    "abstrackr_plus.accounts",
    "abstrackr_plus.reviews",
    "abstrackr_plus.explore",
    "abstrackr_plus.extraction",
    "abstrackr_plus.operations",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "django_htmx",
    "django_q",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "abstrackr_plus.operations.middleware.log_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "abstrackr_plus.middleware.RefusalMiddleware",
]

ROOT_URLCONF = "abstrackr_plus.urls"
WEB_THREADS = env.int("ABSTRACKR_WEB_THREADS", 8)

# Pages

# A wheel carries the templates inside the package; a checkout keeps them beside it.
_templates = PACKAGE_DIR / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates if _templates.is_dir() else PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "abstrackr_plus.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
WHITENOISE_USE_FINDERS = True

# Storage

DATABASES = {"default": env.db_url_config(env.str("DATABASE_URL", "") or "sqlite://:memory:")}
if not env.str("DATABASE_URL", ""):
    DATABASES["default"]["NAME"] = str(DATA_DIR / "abstrackr.sqlite3")
DATABASES["default"].update(CONN_MAX_AGE=None, CONN_HEALTH_CHECKS=True)
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["ENGINE"] = "abstrackr_plus.operations.sqlite"
    DATABASES["default"]["OPTIONS"] = {
        "timeout": 30,
        # FULL, so that an acknowledged decision outlives a power cut.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000;"
        "PRAGMA journal_size_limit=67108864",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# In the database, so that every process on every host sees the same sign-in limits and heartbeats.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "shared_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

MEDIA_ROOT = Path(env.str("ABSTRACKR_UPLOADS_DIR", str(DATA_DIR / "uploads"))).expanduser().resolve()
STORAGES = {
    "default": {
        "BACKEND": env.str("ABSTRACKR_STORAGE", "abstrackr_plus.operations.storage.DurableStorage"),
        "OPTIONS": env.json("ABSTRACKR_STORAGE_OPTIONS", {}),
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MAX_UPLOAD_BYTES = env.int("ABSTRACKR_MAX_UPLOAD_MB", 4096) * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

# Background work

REDIS_URL = env.str("REDIS_URL", "")
_DAY = 24 * 60 * 60
Q_CLUSTER: dict[str, Any] = {
    "name": "main",
    "broker_class": "abstrackr_plus.operations.brokers."
    + ("redis.RedisBroker" if REDIS_URL else "database.DatabaseBroker"),
    "orm": "default",
    "workers": env.int("ABSTRACKR_RANKING_WORKERS", 2),
    "poll": 0.01,
    "queue_limit": 1,
    "timeout": 3600,
    # The sweep re-enqueues lost work, so the broker's own retry only has to stay out of the way.
    "retry": 2 * _DAY,
    "ack_failures": True,
    "save_limit": -1,
    "catch_up": False,
    "recycle": 100_000,
    "max_rss": 3_500_000,
    "cache": "process",
    "ALT_CLUSTERS": {
        "slow": {"workers": env.int("ABSTRACKR_SLOW_WORKERS", 2), "poll": 0.02, "timeout": _DAY},
        "embeddings": {"workers": 1, "poll": 0.5, "timeout": _DAY},
    },
}

# Security

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("ABSTRACKR_ALLOWED_HOSTS", default=[])]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
BEHIND_TLS_PROXY = SITE_URL.startswith("https://")
TRUSTED_PROXY = env.str("ABSTRACKR_TRUSTED_PROXY", "127.0.0.1")
if BEHIND_TLS_PROXY:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * _DAY
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CSRF_FAILURE_VIEW = "abstrackr_plus.errors.expired_form"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", "blob:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

# People

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_ADAPTER = "abstrackr_plus.accounts.adapter.AccountAdapter"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Abstrackr Plus] "
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
# A whole class may register and sign in at once from one address. Wrong passwords have their own limits.
ACCOUNT_RATE_LIMITS = {"login": "300/m/ip", "signup": "100/m/ip", "login_failed": "30/m/ip,5/5m/key"}

SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_MAIL:
    vars().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.str(
    "ABSTRACKR_FROM_EMAIL", f"abstrackr@{urlsplit(SITE_URL).hostname or 'localhost'}"
)

OIDC_NAME = ""
OIDC_ADMITS_ALL = env.bool("ABSTRACKR_OIDC_ADMITS_ALL", False)
SOCIALACCOUNT_ADAPTER = "abstrackr_plus.accounts.adapter.SingleSignOnAdapter"
# By a link, because the content security policy lets no form lead to another site.
SOCIALACCOUNT_LOGIN_ON_GET = True
if _issuer := env.str("ABSTRACKR_OIDC_ISSUER", ""):
    OIDC_NAME = env.str("ABSTRACKR_OIDC_NAME", "Your institution")
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    _provider = {
        "provider_id": "sso",
        "name": OIDC_NAME,
        "client_id": env.str("ABSTRACKR_OIDC_CLIENT_ID"),
        "secret": env.str("ABSTRACKR_OIDC_CLIENT_SECRET"),
        "settings": {
            "server_url": _issuer.rstrip("/"),
            "oauth_pkce_enabled": True,
            "verified_email": env.bool("ABSTRACKR_OIDC_TRUST_EMAIL", False),
        },
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "abstrackr_plus.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "abstrackr_plus.api.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "abstrackr_plus.api.AnyAccept",
    "DEFAULT_PAGINATION_CLASS": "abstrackr_plus.api.Pagination",
    "DEFAULT_SCHEMA_CLASS": "abstrackr_plus.schema.AutoSchema",
    "EXCEPTION_HANDLER": "abstrackr_plus.api.answer_exception",
    # The schema describes the calls. OPTIONS would look for a serializer that most views do not name.
    "DEFAULT_METADATA_CLASS": None,
    "URL_FORMAT_OVERRIDE": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Abstrackr Plus API",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay beside their field. Shared components would need a name for each `label` and `status`.
    "POSTPROCESSING_HOOKS": [],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "abstrackr_plus": {"level": env.str("ABSTRACKR_LOG_LEVEL", "INFO").upper()},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
