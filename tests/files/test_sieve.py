from datetime import timedelta

import pytest

from scheduling.actions.toggles import switch_off
from scheduling.files.apply import apply
from scheduling.files.project_file import ProjectFile
from scheduling.files.sieve import Sieve
from scheduling.models import Job, Project
from tests.support.factories import ADMIN

pytestmark = pytest.mark.usefixtures("db", "clock")


def file(command="true", **job):
    return ProjectFile.parse(
        {
            "project": "p",
            "operations": {"o": {"steps": [{"name": "s", "kind": "command", "command": command}]}},
            "schedules": {"s": {"triggers": [{"kind": "cron", "expression": "@daily"}]}},
            "jobs": {"j": {"operation": "o", "schedule": "s", **job}},
        }
    )


def left(sieve):
    wishes = sieve.wishes(Project.objects.get())
    return [name for key in ("operations", "schedules", "jobs") for name in wishes[key]]


def test_only_what_differs_is_left_for_the_lock():
    apply(file(), by=ADMIN)
    assert left(Sieve(file())) == []
    assert left(Sieve(file("false"))) == ["o"]


def test_an_edit_made_while_the_file_was_compared_is_still_overwritten():
    apply(file(), by=ADMIN)
    sieve = Sieve(file())
    apply(file("false"), by=ADMIN)
    assert left(sieve) == ["o", "s", "j"]


def test_an_unchanged_job_still_gets_the_toggle_that_the_file_states():
    apply(file(), by=ADMIN)
    switch_off(Job.objects.get(), by=ADMIN)
    assert [effect.name for effect in apply(file(enabled=True), by=ADMIN)] == ["j"]


def test_an_unchanged_file_brings_back_a_job_that_was_set_aside():
    apply(file(), by=ADMIN)
    Job.objects.update(problem="Its plan cannot be read.")
    apply(file(), by=ADMIN)
    assert Job.objects.get().problem == ""


def test_a_toggle_that_stands_as_the_file_states_it_is_left_alone(clock):
    apply(file(enabled=False), by=ADMIN)
    assert left(Sieve(file(enabled=False))) == []
    switch_off(Job.objects.get(), by=ADMIN, until=clock.now + timedelta(hours=1))
    assert left(Sieve(file(enabled=False))) == left(Sieve(file(enabled=True))) == ["j"]


def test_nothing_counts_as_new_in_a_project_that_was_created_meanwhile():
    sieve = Sieve(file())
    apply(file(), by=ADMIN)
    assert sieve.wishes(Project.objects.get())["jobs"]["j"].blank is None
