"""What to paste on the other machine."""

import shlex

from scheduling.models import Agent


def agent_line(url: str, token: str) -> str:
    return f"ROTA_AGENT_TOKEN={token} rota agent --url {shlex.quote(url)}"


def worker_line(url: str, fleet: Agent) -> str:
    settings = f"ROTA_URL={shlex.quote(url)} CELERY_BROKER_URL=..."
    return f"{settings} celery -A agents.fleet worker -Q {fleet.queue}"
