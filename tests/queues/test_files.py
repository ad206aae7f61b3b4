from pathlib import Path

import pytest

from scheduling.files.document import Document
from scheduling.models import AgentGroup, AuditEntry, Queue
from tests.files.test_apply import STEPS, exported, put, refusal

pytestmark = pytest.mark.usefixtures("db", "clock")


def test_the_example_applies_whole_and_survives_export_and_apply():
    example = Document.open(str(Path(__file__).parents[1] / "runs/example.yaml")).data
    put(example)
    load = (first := exported())["operations"]["load-orders"]
    assert (load["queue"], load["retry"]) == ("warehouse", {"attempts": 3, "delay": "1m"})
    assert put(first, prune=True) == put(example) == []
    assert exported() == first
    assert list(Queue.objects.values_list("name", "width")) == [("warehouse", 1)]


def test_widths_and_reserves_survive_export_and_pruning_narrows_only_the_projects_own():
    queues = {"loads": {"width": 2, "environments": {"live": 4}}, "shared/db": {"width": 3}}
    controls = {"queues": queues, "agent_groups": {"built-in": {"reserved_slots": 2}}}
    rest = {
        "project": "p",
        "environments": {"live": {"deploy": "on_save"}},
        "operations": {"o": STEPS | {"queue": "shared/db"}},
    }
    put(rest | controls)
    told = AuditEntry.objects.filter(target_kind="queue").values_list("target_name", flat=True)
    assert sorted(told) == ["loads in default", "loads in live", "shared/db"]
    assert controls.items() <= exported().items()
    assert put(exported(), prune=True) == []
    put(rest, prune=True)
    assert exported()["queues"] == {"shared/db": {"width": 3}}
    assert AgentGroup.objects.get().reserved_slots == 2


@pytest.mark.parametrize(
    ("section", "place"),
    [
        ({"queues": {"q": {"width": 0}}}, "queues.q.width"),
        ({"queues": {"q": {"environments": {"nowhere": 2}}}}, "queues.q.environments.nowhere"),
        ({"agent_groups": {"nobody": {}}}, "agent_groups.nobody"),
    ],
)
def test_a_fault_is_refused_at_its_place(section, place):
    assert list(refusal({"project": "p", **section})) == [place]
