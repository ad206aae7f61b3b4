from urllib.parse import urlencode

from django import template

from console.templatetags.definitions import url_of
from scheduling.actions.runs import MARKABLE
from scheduling.engine.rescue import AGENT_SILENT
from scheduling.models import Run
from scheduling.specs.order import RUN_TYPES

register = template.Library()


@register.filter
def run_type(kind: str) -> str:
    return RUN_TYPES[kind]


@register.filter
def is_excusable(run: Run) -> bool:
    return run.state in MARKABLE


@register.filter
def has_silent_agent(run: Run) -> bool:
    return run.reason_code == AGENT_SILENT


@register.filter
def dialog_url(run: Run) -> str:
    """Of the Run dialog, filled in from the run."""
    query = {"ask": "", "environment": run.environment.name, "profile": run.asked.profile or ""}
    owner = run.job if run.job and not run.job.deleted_at else run.operation
    return f"{url_of(owner, 'run')}?{urlencode(query)}"
