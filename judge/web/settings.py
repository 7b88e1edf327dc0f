"""Django's settings: the fixed ones, and those that follow from the command line."""

import logging
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django
from django.conf import settings

from judge.language.translation import ENGLISH
from judge.messages import Message
from judge.support.errors import InputError
from judge.web.language import offered_languages

_HERE = Path(__file__).parent
DATA_FOLDER = "server-data"
SECRET_KEY_FILE = "secret-key"
LTI_KEY_FILE = "lti-key.pem"
MAX_REQUEST_BYTES = 16 << 20

INSTALLED_APPS = ["django.contrib.sessions", "judge.web"]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "judge.web.language.in_readers_language",
    "judge.web.views.middleware.Guard",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "judge.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_HERE / "templates"],
        "OPTIONS": {"environment": "judge.web.views.templating.environment"},
    }
]
STATIC_URL = "/static/"
STATIC_ROOT = _HERE / "static"
WHITENOISE_MAX_AGE = 600
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
LANGUAGE_CODE = ENGLISH
LANGUAGES = offered_languages()
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"

SECURE_REFERRER_POLICY = "strict-origin"  # A page's address may be a sign-in link.
SESSION_COOKIE_AGE = 120 * 24 * 3600
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "judge.web.views.middleware.forged"

DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = 50


class _WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if record.name.startswith("django.security"):  # A bad request, and no fault of ours.
            record.exc_info = None
        return re.sub(
            r"(?<=/sign-in/)\S+|(?<=/lti/register/)\S+|[0-9a-f]{40,}", "...", super().format(record)
        )


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": _WithoutSecrets, "fmt": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "judge": {"level": "INFO"},
        "django": {"level": "ERROR"},  # A refused request is no news.
        "uvicorn": {"level": "ERROR"},
    },
}

_OVER_HTTPS = {
    "SECURE_SSL_REDIRECT": True,
    "SESSION_COOKIE_SECURE": True,
    "CSRF_COOKIE_SECURE": True,
    "SECURE_HSTS_SECONDS": 30 * 24 * 3600,
    # These two ask for includeSubDomains and preload, which would bind others who share the host.
    "SILENCED_SYSTEM_CHECKS": ["security.W005", "security.W021"],
}
# With HSTS, a browser gives no way past its warning about a certificate.
_SELF_SIGNED = {"SECURE_HSTS_SECONDS": 0, "SILENCED_SYSTEM_CHECKS": ["security.W004"]}

# `configure` replaces these.
COURSE_FOLDER = Path()
SERVER_DATA = Path(DATA_FOLDER)
SITE_URL = "http://127.0.0.1:8000"
BEHIND_PROXY = False
FINGERPRINT = ""
"""Of the certificate, if the judge made it."""


def configure(
    course: Path,
    database: str | None = None,
    url: str = SITE_URL,
    behind_proxy: bool = False,
    secret_key: str | None = None,
    fingerprint: str = "",
) -> None:
    """`url` is the address that people use. Only the site needs a lasting `secret_key`."""
    data = course / DATA_FOLDER
    chosen = {name: value for name, value in globals().items() if name.isupper()}
    chosen |= {
        "COURSE_FOLDER": course,
        "SERVER_DATA": data,
        "SITE_URL": url,
        "BEHIND_PROXY": behind_proxy,
        "SECRET_KEY": secret_key or secrets.token_urlsafe(48),
        "ALLOWED_HOSTS": [re.sub(r":\d+$", "", urlsplit(url).netloc), "localhost", "127.0.0.1"],
        "DATABASES": {
            "default": _postgresql(database) if database else sqlite(data / "database.sqlite3")
        },
    }
    if url.startswith("https:"):
        chosen |= _OVER_HTTPS | {"CSRF_TRUSTED_ORIGINS": [url]}
    if fingerprint:
        chosen |= _SELF_SIGNED | {"FINGERPRINT": fingerprint}
    if behind_proxy:
        chosen["SECURE_PROXY_SSL_HEADER"] = ("HTTP_X_FORWARDED_PROTO", "https")
    settings.configure(**chosen)
    django.setup()


def sqlite(path: Path) -> dict[str, Any]:
    """A transaction takes the write lock as it begins, and is on disk when it ends."""
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": pragmas},
    }


def _postgresql(url: str) -> dict[str, Any]:
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        given = conninfo_to_dict(url) if url.startswith(("postgresql://", "postgres://")) else {}
    except ProgrammingError:  # Its message would quote the password.
        given = {}
    if "dbname" not in given:
        raise InputError(Message("server.database_form"))
    # Without these, a connection to a machine that has gone would hang for many minutes.
    patience = {"connect_timeout": 5, "tcp_user_timeout": 20_000, "keepalives_idle": 10}
    # A machine that vanishes in mid-transaction must not keep its locks.
    patience_of_server = {"options": "-c idle_in_transaction_session_timeout=60s"}
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": given.pop("dbname"),
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": patience | patience_of_server | given,
    }
