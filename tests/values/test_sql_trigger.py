import pytest

from scheduling.actions.connections import try_query
from scheduling.actions.schedules import save_schedule
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.engine import asking
from scheduling.engine.answers import answer
from scheduling.models import Cue, Run
from scheduling.shapes import Invalid
from tests.support.factories import ADMIN, make_job, make_schedule, schedule_spec, tick
from tests.support.history import history, next_time
from tests.values.support import make_environment, store

pytestmark = pytest.mark.usefixtures("agent")

AFTER_NOW = "SELECT MIN(at) FROM times WHERE at > :now"
AFTER_LAST = "SELECT MIN(at) FROM times WHERE at > @LastRun"


def triggers(query):
    return [{"kind": "sql", "connection": "theirs", "query": query}]


def job_on(database, query=AFTER_NOW, also=(), **fields):
    store("connection", "theirs", database.url)
    return make_job(schedule=make_schedule(triggers=[*triggers(query), *also], **fields))


def put(clock):
    errands = asking.take(asking.waiting(clock.now), clock.now)
    for errand in errands:
        errand.answer = errand.answer or answer(errand.question, clock.now)
    return errands


def ask(clock, time=None):
    if time:
        clock.set(time)
    tick()
    asking.record(put(clock), clock.now)


def problem():
    return Cue.objects.get(kind="sql").problem


@pytest.mark.parametrize("query", [AFTER_NOW, AFTER_LAST])
def test_each_time_in_the_table_runs_once(theirs, clock, agent, query):
    theirs.hold("09:00", "10:00")
    job = job_on(theirs, query)
    for time in ("08:30", "09:00", "09:30", "10:00"):
        ask(clock, time)
        agent.work()
    assert history() == ["09:00 succeeded", "10:00 succeeded"]
    assert (next_time(job), problem()) == (None, "The query returned no row, or NULL.")


def test_times_without_a_zone_are_in_the_schedules(theirs, clock):
    theirs.hold("17:00", "18:00")
    job = job_on(theirs, timezone="Asia/Tokyo")  # 17:30 there
    ask(clock)
    assert next_time(job) == "09:00"


@pytest.mark.parametrize(
    ("value", "due"), [("2030-03-05", "04 15:00"), ("2030-03-05T09:00Z", "05 09:00")]
)
def test_a_date_is_its_midnight_and_an_offset_is_kept(theirs, clock, value, due):
    job = job_on(theirs, f"SELECT '{value}'", timezone="Asia/Tokyo")
    ask(clock)
    assert next_time(job, "%d %H:%M") == due


def test_last_run_is_the_schedules_start_before_the_first(theirs, clock):
    later = "datetime(:last_run, '+30 hours')" if theirs.is_sqlite else ":last_run + interval '30h'"
    job = job_on(theirs, f"SELECT {later}")
    ask(clock)
    assert next_time(job, "%d %H:%M") == "05 06:00"


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("SELECT '2030-03-04 08:00'", "2030-03-04 08:00:00 (UTC), which has already passed"),
        ("SELECT 'soon'", "'soon', which is not a usable date"),
        ("SELECT 7", "'7', which is not a usable date"),
        ("SELECT '0001-01-01'", "not a usable date"),
        ("SELECT at FROM nowhere", "nowhere"),
        ("SELECT :then", "Nothing fills :then"),
        ("DELETE FROM times", "read"),
    ],
)
def test_a_useless_answer_is_shown_and_runs_nothing(theirs, clock, query, words):
    job = job_on(theirs, query)
    ask(clock)
    assert words in problem()
    assert (next_time(job), history()) == (None, [])


def test_a_problem_is_asked_about_again_after_a_minute(sqlite_file, clock):
    job = job_on(sqlite_file)
    ask(clock)
    sqlite_file.hold("09:00")
    ask(clock, "08:30:59")
    assert next_time(job) is None
    ask(clock, "08:31")
    assert (next_time(job), problem()) == ("09:00", "")


def test_after_an_outage_the_times_that_went_by_are_missed_and_the_job_goes_on(theirs, clock):
    theirs.hold("08:00", "09:00", "10:00", "11:00", "13:00")
    job = job_on(theirs, AFTER_LAST)
    ask(clock)
    ask(clock, "12:00")
    ask(clock, "12:30")
    assert history() == ["09:00 waiting", "10:00 missed"]
    assert Run.objects.get(state="missed").missed_count == 2
    assert (next_time(job), problem()) == ("13:00", "")


def test_a_long_outage_is_jumped_over(sqlite_file, clock):
    job = job_on(sqlite_file, "SELECT datetime(:last_run, '+1 minute')")
    ask(clock)
    assert next_time(job) == "08:31"
    ask(clock, "2030-06-01 12:00")
    assert next_time(job) == "12:01"


def test_times_that_a_pause_covered_are_not_missed(sqlite_file, clock):
    sqlite_file.hold("09:00", "10:00", "13:00")
    job = job_on(sqlite_file, AFTER_LAST)
    switch_off(job, by=ADMIN)
    clock.set("12:00")
    switch_on(job, by=ADMIN)
    ask(clock)
    assert (history(), next_time(job)) == ([], "13:00")


@pytest.mark.parametrize(
    ("table", "due"), [(["10:00", "12:00"], "10:00"), (["15:00"], "15:00"), ([], None)]
)
def test_an_armed_time_follows_the_table(theirs, clock, table, due):
    theirs.hold("12:00")
    job = job_on(theirs)
    ask(clock)
    theirs.hold(*table)
    ask(clock, "08:35")
    assert next_time(job) == due


def test_a_time_put_off_leaves_the_other_triggers_theirs(sqlite_file, clock):
    sqlite_file.hold("12:00")
    job = job_on(sqlite_file, also=[{"kind": "daily", "times": "13:00"}])
    ask(clock)
    sqlite_file.hold("15:00")
    ask(clock, "08:35")
    assert next_time(job) == "13:00"


def test_a_time_counted_from_now_is_not_put_off_for_ever(theirs, clock):
    later = "datetime(:now, '+1 hour')" if theirs.is_sqlite else ":now + interval '1h'"
    job = job_on(theirs, f"SELECT {later}")
    for time in ("08:30", "08:40", "09:25"):
        ask(clock, time)
    assert next_time(job) == "09:30"


def test_a_query_that_reads_its_databases_clock_never_puts_a_time_off(sqlite_file, clock):
    sqlite_file.hold("12:00")
    job = job_on(sqlite_file, "SELECT MIN(at) FROM times WHERE current_timestamp NOTNULL")
    ask(clock)
    sqlite_file.hold("15:00")
    ask(clock, "08:35")
    assert next_time(job) == "12:00"


def test_a_failing_database_leaves_the_armed_time(sqlite_file, clock):
    sqlite_file.hold("12:00")
    job = job_on(sqlite_file)
    ask(clock)
    sqlite_file.run("DROP TABLE times")
    ask(clock, "08:35")
    assert (next_time(job), problem()) == ("12:00", "The query failed: no such table: times.")


@pytest.mark.parametrize("query", [AFTER_NOW, AFTER_LAST])
@pytest.mark.parametrize(
    ("dates", "due"),
    [
        ({"start_date": "2030-03-10"}, "10"),
        ({"skip_closed_days": True}, "11"),
        ({"end_date": "2030-03-08"}, None),
    ],
)
def test_the_schedules_dates_are_respected(sqlite_file, clock, query, dates, due):
    sqlite_file.hold("2030-03-09 09:00", "2030-03-10 09:00", "2030-03-11 09:00")
    job = job_on(sqlite_file, query, **dates)
    ask(clock)
    assert next_time(job, "%d") == due


def test_a_finished_schedule_is_no_longer_asked(sqlite_file, clock):
    job_on(sqlite_file, end_date="2030-03-04")
    ask(clock, "2030-03-05 00:00")
    clock.advance("1h")
    assert (asking.waiting(clock.now), problem()) == ([], "")


def test_an_answer_to_an_earlier_plan_is_dropped(sqlite_file, clock):
    job = job_on(sqlite_file, "SELECT '2030-03-04 09:00'")
    late = put(clock)
    spec = schedule_spec(triggers=triggers("SELECT '2030-03-04 10:00'"))
    save_schedule(job.project, spec, by=ADMIN, schedule=job.schedule)
    fresh = put(clock)
    asking.record(late, clock.now)
    assert next_time(job) is None
    asking.record(fresh, clock.now)
    assert next_time(job) == "10:00"


def test_an_answer_never_replaces_a_time_that_has_come(sqlite_file, clock):
    sqlite_file.hold("09:00")
    job_on(sqlite_file)
    ask(clock)
    sqlite_file.hold("10:00")
    clock.set("08:59:59")
    late = put(clock)
    clock.set("09:00")
    asking.record(late, clock.now)
    tick()
    assert history() == ["09:00 waiting"]


def test_one_scheduler_takes_a_question_and_another_only_if_it_dies(sqlite_file, clock):
    job_on(sqlite_file)
    seen_by_both = asking.waiting(clock.now), asking.waiting(clock.now)
    assert [len(asking.take(each, clock.now)) for each in seen_by_both] == [1, 0]
    clock.advance("1m")
    assert len(put(clock)) == 1


def test_a_job_asks_its_own_environments_database(sqlite_file, postgres_database, clock):
    make_environment("test")
    sqlite_file.hold("09:00")
    postgres_database.hold("10:00")
    first = job_on(sqlite_file)
    store("connection", "theirs", postgres_database.url, "test")
    second = make_job("second", schedule=first.schedule, environment="test")
    ask(clock)
    assert (next_time(first), next_time(second)) == ("09:00", "10:00")


def test_a_new_url_is_asked_at_once(sqlite_file, clock):
    sqlite_file.hold("09:00")
    job = job_on(sqlite_file)
    store("connection", "theirs", "sqlite://")
    ask(clock)
    assert "no such table" in problem()
    store("connection", "theirs", sqlite_file.url)
    ask(clock)
    assert next_time(job) == "09:00"


def test_many_jobs_on_one_schedule_cost_one_question(sqlite_file, clock, count_queries):
    sqlite_file.hold("09:00")
    schedule, costs = job_on(sqlite_file).schedule, []
    for size in (2, 8):
        for number in range(size):
            make_job(f"{size} {number}", schedule=schedule)
        with count_queries() as queries:
            [errand] = put(clock)
            asking.record([errand], clock.now)
        costs.append(len(queries))
    assert costs[0] == costs[1]
    assert not Cue.objects.filter(due_at=None).exists()


def test_the_test_button_gives_the_time_or_the_cause(theirs, clock):
    job = job_on(theirs)
    with pytest.raises(Invalid, match="no row"):
        try_query(job.project, job.timing, by=ADMIN)
    theirs.hold("09:00")
    assert f"{try_query(job.project, job.timing, by=ADMIN):%H:%M}" == "09:00"
