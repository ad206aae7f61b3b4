"""Trying a connection or a query. Each waits on a user's database, so call none under the lock."""

from datetime import datetime, timedelta
from urllib.parse import unquote

from django.conf import settings
from django.db import connection as own_database

from scheduling import clock
from scheduling.actions.actor import Actor
from scheduling.actions.references import find
from scheduling.databases import DatabaseError, OwnDatabase, connect, parse_url
from scheduling.databases.confinement import UnknownHost, confine, within_reach
from scheduling.engine.answers import Question, answer, sql_trigger
from scheduling.engine.holdings import Holdings, connection_url, read_holdings
from scheduling.models import Environment, Project, ProjectValue, Role
from scheduling.recurrence import Timing
from scheduling.shapes import Invalid
from scheduling.specs.job import DEFAULT_ENVIRONMENT

_PATIENCE = timedelta(seconds=5)


def try_connection(value: ProjectValue, *, by: Actor) -> str:
    """Returns the database's kind and version, or raises `Invalid` with the cause."""
    by.require(Role.EDITOR, value)
    holdings = Holdings()
    holdings.add(value)
    try:
        url = connection_url(holdings, value.name)
        with connect(url, timeout=_PATIENCE, read_only=True) as connection:
            dialect = connection.dialect
            return f"{dialect.name} {'.'.join(map(str, dialect.server_version_info or ()))}".strip()
    except DatabaseError as error:
        raise Invalid.at(message=str(error)) from None


def try_query(
    project: Project,
    timing: Timing,
    *,
    by: Actor,
    environment: str = DEFAULT_ENVIRONMENT,
    last_run: datetime | None = None,
) -> datetime:
    """The time that a scheduler would take from the `sql` trigger, or `Invalid` with the cause."""
    by.require(Role.EDITOR, project)
    if (trigger := sql_trigger(timing)) is None:
        raise Invalid.at(message="The schedule has no SQL query.")
    place, now = (project.pk, find(Environment.objects.all(), environment).pk), clock.now()
    try:
        url = connection_url(read_holdings([place])[place], trigger.connection)
    except DatabaseError as error:
        raise Invalid.at(message=str(error)) from None
    result = answer(Question(url, trigger, timing, last_run or timing.start_instant or now), now)
    if result.at is None:
        raise Invalid.at(message=result.problem)
    return result.at


def confined_for(url: str, by: Actor) -> str:
    """The URL as it will be opened if they save it. Waits for nothing."""
    try:
        return url if by.is_administrator else confine(url, settings.ROTA_ALLOWED_NETWORKS)
    except DatabaseError as error:
        raise Invalid.at(message=str(error)) from None


def refuse_out_of_reach(url: str, by: Actor) -> None:
    """Every use looks again, since a name may come to resolve otherwise."""
    try:
        within_reach(parse_url(confined_for(url, by)))
    except UnknownHost:  # an agent may know it
        pass
    except DatabaseError as error:
        raise Invalid.at(message=str(error)) from None


def refuse_own_database(url: str) -> None:
    """Looks only where Rota's could be, so saving is quick. Every use looks again."""
    kind, own_name = parse_url(url).get_backend_name(), own_database.settings_dict["NAME"]
    if kind == "sqlite" or (kind == own_database.vendor and own_name in unquote(url)):
        try:
            with connect(url, timeout=_PATIENCE, read_only=True):
                pass
        except OwnDatabase as error:
            raise Invalid.at(message=str(error)) from None
        except DatabaseError:  # it may be down, or not made yet
            pass
