from scheduling.actions.starting import run_operation
from scheduling.models import Run
from tests.support.factories import ADMIN, make_operation

RETRY = {"attempts": 3, "delay": "1m"}


def ask(name, **fields):
    """Makes an operation and asks for a run of it. Returns the run's id."""
    return again(make_operation(name, **fields))


def again(operation, environment=None):
    return run_operation(operation, by=ADMIN, environment=environment).pk


def run(pk):
    return Run.objects.get(pk=pk)


def end_run(agent, pk, state="succeeded"):
    [held] = [each for each in agent.held.values() if each.run_id == pk]
    del agent.held[held.attempt_id]
    agent.exchange([agent.report(held, state, reason="" if state == "succeeded" else "It broke.")])
