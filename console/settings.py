import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from agents import machine
from console import configuration
from console.demo.folder import MARK
from console.sign_in.provider import chosen_provider
from scheduling import logbook

ROTA_HOME = machine.home()
ROTA_DEMO = os.path.isfile(ROTA_HOME / MARK)  # noqa: PTH113 (Path's raises if access is denied)
ROTA_URL = configuration.public_url()
# For links in alerts when there is no public address. `rota serve` tells its processes.
ROTA_SERVED_URL = os.environ.get("ROTA_SERVED_URL", "http://127.0.0.1:8000")
ROTA_HOST_TIMEZONE = machine.host_timezone()
ROTA_EMAIL_URL = os.environ.get("ROTA_EMAIL_URL", "")
ROTA_METRICS_TOKEN = os.environ.get("ROTA_METRICS_TOKEN", "")
ROTA_HEARTBEAT_URL = configuration.heartbeat_url()
ROTA_OIDC = chosen_provider()
ROTA_ALLOWED_NETWORKS = os.environ.get("ROTA_ALLOWED_NETWORKS", "")

# When empty, `scheduling.installation` fills it from the key file in ROTA_HOME.
SECRET_KEY = os.environ.get("ROTA_SECRET_KEY", "")
DATABASES = {"default": configuration.database(ROTA_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

USE_TZ = True
TIME_ZONE = "UTC"
USE_I18N = False

_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent

INSTALLED_APPS = [
    "console",
    "agents",
    "scheduling",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "heroicons",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "console.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "console.roomy_stack.roomy_stack",
    "console.middleware.AccessRules",
    "console.middleware.viewer_rights",
    "console.middleware.never_stored",
    "console.lists.download.Downloads",
    "console.middleware.ViewerZone",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "console.urls"
_TAGS = ("access", "components", "controls", "frame", "definitions", "runs", "times")
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [f"console.templatetags.{name}" for name in _TAGS],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True

CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if ROTA_URL:
    ALLOWED_HOSTS.append(str(urlsplit(ROTA_URL).hostname))
    CSRF_TRUSTED_ORIGINS = [ROTA_URL]
if ROTA_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(ROTA_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^health(/web)?$"]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    MIDDLEWARE.insert(0, "console.proxy.https_unless_told")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Cookies are shared by every port of a host, so the default names would clash with other apps.
SESSION_COOKIE_NAME = "rota_demo_session" if ROTA_DEMO else "rota_session"
CSRF_COOKIE_NAME = "rota_csrf"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{f"{kind}-src": ["'self'"] for kind in ("script", "style", "img", "connect")},
        "default-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
# A form has several inputs for each step and trigger.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "console.pages.errors.stale_form"
AUTH_USER_MODEL = "scheduling.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator")
]
PASSWORD_RESET_TIMEOUT = 3600
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "console.sign_in.backend.Passwords",
]

AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "console.sign_in.throttling.counted_name"
AXES_FAILURE_LIMIT = "console.sign_in.throttling.failure_limit"
AXES_LOCKOUT_CALLABLE = "console.sign_in.throttling.refusal"
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
# It stores what a failed request posted, except for these and `password`.
AXES_SENSITIVE_PARAMETERS = ["code", "new_password1", "new_password2", "csrfmiddlewaretoken"]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": logbook.FORMAT}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"rota": {"level": "INFO"}, "django.request": {"level": "ERROR"}},
}
