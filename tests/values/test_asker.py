"""The worker's threads, and the whole of it inside a real scheduler."""

import psycopg

from scheduling.engine.asker import MOST_AT_ONCE, Asker
from scheduling.models import Cue
from tests.support.factories import make_job, make_schedule
from tests.support.history import next_time
from tests.support.service import eventually
from tests.values.support import store


def schedule_asking(name, query):
    trigger = {"kind": "sql", "connection": "theirs", "query": query, "timeout": "5m"}
    return make_schedule(name, triggers=[trigger])


def test_a_slow_query_holds_up_no_other_job(transactional_db, clock, postgres_database):
    postgres_database.hold("09:00")
    store("connection", "theirs", postgres_database.url)
    for number in range(MOST_AT_ONCE + 1):
        clock.advance("1s")
        slow = make_job(f"{number}", schedule=schedule_asking(f"{number}", "SELECT at FROM times"))
        slow.last_due_at = clock.now
        slow.save(update_fields=["last_due_at"])
    quick = make_job("quick", schedule=schedule_asking("quick", "SELECT '2030-03-04 10:00'"))
    with psycopg.connect(postgres_database.url) as holder:
        holder.execute("LOCK TABLE times")
        with Asker().in_background():
            assert eventually(lambda: next_time(quick)) == "10:00"
            assert next_time(slow) is None
            holder.rollback()
            eventually(lambda: not Cue.objects.filter(due_at=None).exists())
    assert next_time(slow) == "09:00"


def test_a_running_service_fires_what_the_query_says(service, sqlite_file):
    service.apply(f"""
        project: bank
        connections:
          days: {{url: "{sqlite_file.url}"}}
        operations:
          post: {{steps: [{{name: run, kind: command, command: "true"}}]}}
        schedules:
          soon:
            timezone: Asia/Tokyo
            triggers:
              - {{kind: sql, connection: days, query: "SELECT datetime(:now, '+2 seconds')"}}
        jobs:
          Post: {{operation: post, schedule: soon}}
    """)
    assert eventually(lambda: len(service.runs("--state", "succeeded")) >= 2)
