from scheduling.models import Cue, Job, Operation, Project, Schedule
from tests.support.factories import make_job, make_operation, make_project, make_schedule


def test_one_page_creates_the_project_operation_schedule_and_job(visitor):
    page = visitor.save("/jobs/new/", {"command": "echo hi", "name": "greet"})
    job = Job.objects.get()
    assert (job.project.name, job.operation.spec.steps[0].command) == ("default", "echo hi")
    assert "Every minute" in page.text_of("figures")


def test_a_wrong_field_keeps_what_was_typed_and_says_why_beside_it(visitor):
    typed = {"command": "echo hi", "name": "", "triggers.0.every": "soon", "timezone": "London"}
    page = visitor.refused("/jobs/new/", typed)
    assert {name: page.form_data()[name] for name in typed} == typed
    assert "required" in page.text_of("box-name")
    assert "“soon” is not a duration" in page.text_of("box-triggers.0.every")
    assert "Did you mean “Europe/London”?" in page.text_of("box-timezone")
    assert not Project.objects.exists()


def test_a_taken_name_leaves_no_operation_behind(visitor):
    make_job("greet")
    page = visitor.refused("/jobs/new/", {"command": "true", "name": "greet"})
    assert "Another job has this name" in page.text_of("box-name")
    assert Operation.objects.count() == Schedule.objects.count() == 1


def test_a_job_is_added_for_an_existing_operation_and_edited(visitor):
    project = make_operation("load").project
    make_schedule("hourly")
    make_schedule("nightly", "0 2 * * *")
    typed = {"name": "feed", "operation": "load", "schedule": "hourly"}
    visitor.save(f"/jobs/add/?project={project.pk}", typed)
    page = visitor.save(f"/jobs/{Job.objects.get().pk}/edit/", {"schedule": "nightly"})
    assert "02:00" in page.text_of("figures")
    assert Job.objects.get().next_due_at.hour == 2


def test_several_jobs_are_deleted_only_after_a_question_that_names_them(visitor):
    first, second, kept = (make_job(name) for name in ("first", "second", "kept"))
    question = visitor.press("/jobs/delete/", id=[first.pk, second.pk])
    assert "first (in warehouse) second (in warehouse)" in question.replace(")s", ") s")
    assert Job.objects.count() == 3
    assert "Deleted 2 jobs" in visitor.confirm("/jobs/delete/", id=[first.pk, second.pk])
    assert [*Job.objects.all()] == [kept]
    assert "Select the jobs" in visitor.confirm("/jobs/delete/", id="x")


def test_a_schedule_is_assigned_and_stays_when_it_is_removed(visitor):
    operation, schedule = make_operation(), make_schedule()
    assert visitor.open(f"/schedules/{schedule.pk}/").options("operation")[1] == str(operation.pk)
    visitor.press("/jobs/assign/", operation=operation.pk, schedule=schedule.pk)
    assert "hourly" in visitor.open(f"/operations/{operation.pk}/").text_of("jobs")
    visitor.confirm(f"/jobs/{Job.objects.get().pk}/delete/")
    assert not Job.objects.exists()
    assert Schedule.objects.get() == schedule


def test_a_job_that_was_set_aside_says_why(visitor):
    job = make_job()
    Job.objects.update(problem="Its plan cannot be read.", next_due_at=None)
    job.plans.update(timing_json="{}")
    assert "Its plan cannot be read." in visitor.open(f"/jobs/{job.pk}/").text
    assert "Set aside" in visitor.open("/jobs/").text_of(f"row-{job.pk}")


def test_a_query_that_gave_no_time_is_shown_on_the_job(visitor):
    job = make_job()
    Job.objects.update(next_due_at=None)
    Cue.objects.create(job=job, kind=Cue.Kind.SQL, problem="The query returned no row.")
    assert "The query returned no row." in visitor.open(f"/jobs/{job.pk}/").text
    assert "No next time" in visitor.open("/jobs/").text_of(f"row-{job.pk}")


def test_a_job_on_an_interval_is_advised_to_wait_unless_that_is_settled(visitor):
    often = make_schedule("often", triggers=[{"kind": "interval", "every": "5m"}])
    make_operation("parallel", overlap="allow")
    url = f"/jobs/{make_job().pk}/edit/"

    def advised(url, **typed):
        return bool(visitor.preview(url, typed).find("suggestion"))

    assert advised("/jobs/new/")
    assert advised(url, schedule="often")
    assert not advised(url)
    assert not advised(url, schedule="often", starting_deadline="unlimited")
    assert not advised(url, schedule="often", operation="parallel")
    toast = visitor.press("/jobs/assign/", operation=make_operation().pk, schedule=often.pk)
    assert "wait for the previous run" in toast


def test_a_new_job_keeps_the_choice_to_wait(visitor):
    visitor.save(
        "/jobs/new/", {"command": "true", "name": "poll", "starting_deadline": "unlimited"}
    )
    assert Job.objects.get().spec.dump()["starting_deadline"] == "unlimited"


def test_two_jobs_of_an_operation_on_one_instant_get_a_warning(visitor):
    operation = make_job("daily", "0 1 * * *").operation
    sundays = make_job("sundays", "0 1 * * sun", operation=operation)
    for url in (f"/{each.scope}s/{each.pk}/" for each in (sundays, operation, sundays.schedule)):
        assert "never runs twice at once" in visitor.open(url).text
    saved = visitor.save(
        f"/schedules/{sundays.schedule_id}/edit/", {"triggers.0.expression": "0 3 * * sun"}
    )
    assert "never runs twice at once" not in saved.text


def test_a_job_that_would_break_the_spacing_is_refused_with_both_jobs(visitor):
    operation = make_operation(project=make_project(spacing={"at_least": "4h"}))
    make_job("daily", "0 1 * * *", operation=operation)
    make_schedule("sundays", "0 3 * * sun")
    typed = {"name": "weekly", "operation": "load", "schedule": "sundays"}
    page = visitor.refused(f"/jobs/add/?project={operation.project_id}", typed)
    assert all(word in page.text_of("form-problems") for word in ("daily", "weekly", "03:00"))
    rule = visitor.open(f"/operations/{operation.pk}/").text_of("spacing")
    assert rule == "Spacing: 4 hours apart (the project's rule)"


def test_the_form_of_a_chained_job_with_no_schedule_says_what_it_follows(visitor):
    make_operation("load")
    url = f"/jobs/{make_job(after={'operations': ['load']}).pk}/edit/"
    assert "Every hour" in visitor.preview(url).text_of("outlook")
    assert "When load succeeds" in visitor.preview(url, {"schedule": ""}).text_of("outlook")
