"""PostgreSQL reads rows in proportion to a file, whatever it believes of the tables' sizes."""

import pytest
from django.db import connection, transaction

from scheduling.files.project_file import ProjectFile
from scheduling.files.report import carry_out
from tests.limits import files
from tests.support.factories import ADMIN

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor == "sqlite", reason="it counts no rows"),
]
JOBS = 1_500


def ask(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchone()[0] if cursor.description else None


def rows_read_to_apply(project, count):
    file = {"project": project, **files.jobs(count)}
    so_far = """SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
                WHERE relnamespace = 'public'::regnamespace"""
    before = ask(so_far)
    carry_out(ProjectFile.parse(file), by=ADMIN, prune=False, dry_run=False)
    return ask(so_far) - before


@pytest.fixture
def undone(transactional_db):
    """Analysing inside it keeps autovacuum from doing so."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def test_a_session_that_knew_the_tables_when_they_were_small(undone):
    rows_read_to_apply("first", 10)
    ask("ANALYZE")
    rows_read_to_apply("second", 10)
    read = rows_read_to_apply("large", JOBS)
    assert read < 200 * JOBS
