from dataclasses import replace

from scheduling.actions.starting import run_job
from tests.support.factories import ADMIN, tick


def run_slowly(job, agent, clock, took, late="1s", state="succeeded"):
    run_job(job, by=ADMIN)
    tick()
    clock.advance(late)
    [assignment], started_at = agent.claim(), clock.now
    clock.advance(took)
    agent.held.clear()
    agent.exchange([replace(agent.report(assignment, state), started_at=started_at)])
