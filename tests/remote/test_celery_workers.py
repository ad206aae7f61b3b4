"""Real Celery workers, on a real Redis."""

import json

import redis

from tests.agents.bench import is_alive
from tests.remote.site import lines, operation
from tests.support.service import eventually


def test_workers_run_each_attempt_once_with_live_logs_cancel_and_timeout(broker, site, tmp_path):
    marks = tmp_path / "marks"
    site.must("agents", "add-fleet", "fleet", input=broker)
    site.grant("fleet")
    python = {"name": "run", "kind": "python", "function": "platform:python_version"}
    site.define(
        operations={
            "hold": operation(
                f'echo "early$CELERY_BROKER_URL"; echo $$ >> {marks}; sleep 300', "fleet"
            ),
            "slow": operation("sleep 300", "fleet", timeout="1s"),
            "python": {"agent_group": "fleet", "steps": [python]},
        }
    )
    site.scheduler()
    web = site.web()
    site.must("run", "p/hold")
    with redis.from_url(broker) as queues:
        message = eventually(lambda: queues.lindex("rota", 0))
        for number in range(3):  # as a broker redelivers
            copy = json.loads(message)
            copy["properties"]["delivery_tag"] += str(number)
            queues.lpush("rota", json.dumps(copy))
        workers = [site.worker(name, web.url, broker) for name in ("one", "two")]
        eventually(lambda: sum(w.output.count("succeeded in") for w in workers) >= 3)

    eventually(lambda: site.must("logs", 1) == "early\n")
    assert len(lines(marks)) == 1
    site.must("run", "p/hold")
    assert site.rota("run", "p/slow", "--wait").returncode == 1
    site.must("run", "p/python", "--wait")
    assert len(lines(marks)) == 1, "the second run must wait for the first"
    site.must("cancel", 2)
    site.must("cancel", 1)
    eventually(lambda: not site.runs("--state", "running"))
    states = [run["state"] for run in site.runs()]
    assert states[:2] + states[3:] == ["succeeded", "timed_out", "cancelled"]
    assert not is_alive(lines(marks)[0])
    assert not any("Traceback" in worker.output for worker in workers)
