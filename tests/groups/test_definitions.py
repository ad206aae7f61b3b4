import pytest

from scheduling.actions.groups import delete_group
from scheduling.actions.starting import run_operation
from scheduling.models import AgentGroup, AuditEntry, Job
from scheduling.shapes import Invalid
from tests.files.test_apply import STEPS, exported, put, refusal
from tests.groups.support import Member, change_group, make_group
from tests.runs.support import edit
from tests.support.factories import ADMIN, make_job, make_operation, make_project, make_schedule
from tests.support.history import next_time

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.mark.parametrize("place", [{"agent_group": "etl"}, {"agent": "a"}])
def test_a_project_uses_a_group_only_while_it_is_granted(place):
    make_group(all_projects=False)
    Member("a")
    with pytest.raises(Invalid, match=f"{next(iter(place))}: The agent group “etl” is not granted"):
        make_operation(**place)
    with pytest.raises(Invalid, match="not granted"):
        make_job(**place)
    change_group(projects=["warehouse"])
    make_job("granted", **place)
    with pytest.raises(Invalid, match="The job “granted” of “warehouse” could not run"):
        change_group(projects=[])


def test_an_environments_group_needs_a_grant_too():
    operation = make_operation()
    change_group("built-in", all_projects=False)
    with pytest.raises(Invalid, match="“built-in” is not granted"):
        make_job(operation=operation)
    with pytest.raises(Invalid, match="“built-in” is not granted"):
        run_operation(operation, by=ADMIN)


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ({"agent_group": "elt"}, "There is no agent group “elt”"),
        ({"agent": "nobody"}, "There is no agent “nobody”"),
        ({"agent": "a", "agent_group": "etl"}, "not both"),
        ({"agent": "a", "only_on_primary": True}, "needs a group"),
    ],
)
def test_a_place_that_cannot_be_is_refused(pair, place, message):
    with pytest.raises(Invalid, match=message):
        make_operation(**place)


def test_the_primary_is_one_of_its_own_agents(pair):
    with pytest.raises(Invalid, match="primary: There is no agent “a”"):
        change_group("built-in", primary="a")


def zoneless_job(name="job", **fields):
    return make_job(name, schedule=make_schedule(name, "0 20 * * *", timezone=None), **fields)


def test_the_zone_follows_the_choice_of_group():
    make_group(timezone="Asia/Tokyo")
    make_group("paris", timezone="Europe/Paris")
    job = zoneless_job(operation=make_operation(agent_group="etl"))
    assert next_time(job) == "11:00"
    edit(job.operation, agent_group="paris")
    assert next_time(job) == "19:00"
    change_group("paris", timezone="UTC")
    assert next_time(job) == "20:00"


def test_a_group_takes_its_agents_zone_and_a_newcomer_moves_no_job():
    make_group(agents_timezone=True)
    job = zoneless_job(agent_group="etl")
    assert next_time(job) == "20:00"
    Member("a", timezone="Asia/Tokyo")
    Member("b", timezone="Europe/Paris")
    assert next_time(job) == "11:00"
    assert next_time(zoneless_job("pinned", agent="b")) == "19:00"
    change_group(primary="b")
    assert next_time(job) == "19:00"
    Member("b", timezone="Mars/Olympus")
    assert next_time(job) == "11:00"


def test_only_an_unused_group_is_deleted():
    make_job(agent_group=(used := make_group()).name)
    with pytest.raises(Invalid, match="the job “job” of “warehouse” runs in it"):
        delete_group(used, by=ADMIN)
    delete_group(make_group("spare"), by=ADMIN)
    assert AuditEntry.objects.latest("pk").action == "deleted"
    assert not AgentGroup.objects.filter(name="spare").exists()


def test_a_file_creates_and_grants_a_group_and_survives_export():
    shared = {
        "agent_groups": {"etl": {"timezone": "Asia/Tokyo", "granted": True}},
        "environments": {"live": {"deploy": "on_save", "agent_group": "etl"}},
    }
    job = {"only_on_primary": True, "operation": "o", "schedule": "s", "environment": "live"}
    schedules = {"s": {"triggers": [{"kind": "cron", "expression": "@daily"}]}}
    rest = {"project": "p", "operations": {"o": STEPS}, "schedules": schedules, "jobs": {"j": job}}
    put(rest | shared)
    plan = Job.objects.get().plan
    assert (plan.agent_group.name, plan.on_primary) == ("etl", True)
    assert shared.items() <= exported().items()
    assert put(exported(), prune=True) == []


def test_a_file_changes_only_the_keys_and_the_grant_that_it_states():
    make_project("other")
    make_group(all_projects=False, projects=["other"], timezone="Asia/Tokyo")
    put({"project": "p", "agent_groups": {"etl": {"granted": True}}})
    spec = AgentGroup.objects.get(name="etl").spec
    assert (spec.projects, spec.timezone) == (("other", "p"), "Asia/Tokyo")
    wrong = {"project": "p", "operations": {"o": STEPS | {"agent_group": "nowhere"}}}
    assert list(refusal(wrong)) == ["operations.o.agent_group"]
