from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from scheduling.write_lock import begin_promptly


class SchedulingConfig(AppConfig):
    name = "scheduling"

    def ready(self) -> None:
        post_migrate.connect(_create_first_rows, sender=self)
        connection_created.connect(_watch_connection)


def _watch_connection(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "sqlite" and begin_promptly not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, begin_promptly)
    if connection.vendor == "postgresql":
        from scheduling import lifeline  # it loads psycopg

        with connection.wrap_database_errors:
            lifeline.watch(connection.connection, connection.get_connection_params())


def _create_first_rows(**_: Any) -> None:
    from scheduling.models import AgentGroup, Environment, Organisation
    from scheduling.models.groups import BUILT_IN_GROUP
    from scheduling.recurrence import rules_version
    from scheduling.specs.job import DEFAULT_ENVIRONMENT

    Organisation.objects.get_or_create(defaults={"rules_version": rules_version()})
    group, _created = AgentGroup.objects.get_or_create(
        name=BUILT_IN_GROUP,
        defaults={"timezone": settings.ROTA_HOST_TIMEZONE, "all_projects": True},
    )
    Environment.objects.get_or_create(
        name=DEFAULT_ENVIRONMENT, defaults={"agent_group": group, "deploys_on_save": True}
    )
