import pytest

from scheduling.actions.profiles import copy_profile, delete_profile, enable_profile, save_profile
from scheduling.models import Job, Operation, Run
from scheduling.shapes import Invalid
from scheduling.specs.profile import Profile
from scheduling.specs.renames import Renames
from tests.runs.support import command, edit, order, runs
from tests.support.factories import ADMIN, make_job, make_operation, tick

WEEKEND = {
    "settings": {"SIZE": 5},
    "skip_steps": ["tidy"],
    "add_steps": [{"after": "tidy", "step": command("extra")}],
}


@pytest.fixture
def load(db):
    steps = [command("extract"), command("tidy")]
    return make_operation(steps=steps, settings={"SIZE": {"default": "1"}}, profiles={"w": WEEKEND})


def profiles(operation):
    return Operation.objects.get(pk=operation.pk).spec.profiles


def test_a_disabled_profile_skips_its_jobs_runs_and_refuses_manual_ones(agent, clock, load):
    make_job(operation=load, profile="w")
    enable_profile(load, "w", False, by=ADMIN)
    clock.set("09:00")
    tick()
    assert agent.claim() == []
    run = Run.objects.get()
    assert (run.state, run.reason) == ("skipped", "Skipped: the profile “w” is disabled.")
    assert (run.started_at, run.admitted, run.attempts.count()) == (None, False, 0)
    with pytest.raises(Invalid, match="disabled"):
        order(load, profile="w")


def test_a_profile_in_use_cannot_be_removed(load):
    make_job("weekly", operation=load, profile="w")
    with pytest.raises(Invalid, match="in use by the job “weekly”"):
        delete_profile(load, "w", by=ADMIN)
    with pytest.raises(Invalid, match=r"“weekly” could not start.*no profile “w”"):
        edit(load, profiles={})


def test_a_copy_can_be_deleted(load):
    name = copy_profile(load, "w", by=ADMIN)
    assert profiles(load)[name] == profiles(load)["w"]
    delete_profile(load, name, by=ADMIN)
    assert list(profiles(load)) == ["w"]


def test_jobs_and_parents_follow_a_renamed_profile(load):
    job = make_job(operation=load, profile="w")
    parent = make_operation("parent", steps=[runs("load", profile="w")])
    save_profile(load, "weekend", Profile.parse(WEEKEND), by=ADMIN, replacing="w")
    parent.refresh_from_db()
    assert '"weekend"' in Job.objects.get(pk=job.pk).plan.request
    assert parent.spec.steps[0].profile == "weekend"


def test_profiles_and_jobs_follow_a_renamed_step_and_setting(load):
    job = make_job(operation=load, values={"SIZE": "9"})
    renames = Renames(steps={"tidy": "clean"}, settings={"SIZE": "BATCH"})
    edit(
        load,
        renames,
        steps=[command("extract"), command("clean")],
        settings={"BATCH": {"default": "1"}},
        profiles=renames.in_profiles({"w": WEEKEND}),
    )
    profile = profiles(load)["w"]
    assert (profile.settings, profile.skip_steps) == ({"BATCH": "5"}, ("clean",))
    assert profile.add_steps[0].after == "clean"
    assert Job.objects.get(pk=job.pk).spec.values == {"BATCH": "9"}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("w", {}, "^name: Another profile"),
        (" ", {}, "^name: This is required"),
        ("x", {"skip_steps": ["tidi"]}, "^skip_steps.0: There is no step “tidi”. Did you mean"),
        ("x", {"settings": {"NOPE": "1"}}, "^settings.NOPE: "),
    ],
)
def test_a_profiles_problems_are_placed_within_it(load, name, data, cause):
    with pytest.raises(Invalid, match=cause):
        save_profile(load, name, Profile.parse(data), by=ADMIN)
