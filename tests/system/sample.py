"""Fills an installation with some of everything, through the real actions and engine."""

import io
import os
from pathlib import Path
from unittest.mock import patch

from django.core.management import call_command

from scheduling import one_time_codes
from scheduling.actions import agents, channels, members, people, second_factor, tasks, tokens
from scheduling.actions.jobs import delete_jobs
from scheduling.engine.notice import notice
from scheduling.models import Agent, Channel, Project, ProjectValue, Role, SecondFactor, Task
from scheduling.sealing import unseal
from scheduling.specs.agents import AgentSpec, FleetSpec
from scheduling.specs.alerts import ChannelSpec
from scheduling.specs.people import UserGroupSpec, UserSpec
from tests.support.factories import ADMIN, HandDrivenAgent, make_job

PASSWORD = "a phrase for the sample"
OUTPUT = "90 loaves — 完了 \0 \U0001f35e\n"
SEALED = {
    "TILL_TOKEN": "sésame ouvre-toi",
    "shop": "postgresql://baker:rye@db.example.com/shop",
    "channel": "jsons://hooks.example.com/on-call",
    "broker": "redis://:spelt@broker.example.com/0",
    "factor": "A" * 32,
}


def unsealed():
    values = ProjectValue.objects.exclude(kind="variable")
    return {value.name: value.reveal() for value in values} | {
        "channel": unseal(Channel.objects.get().sealed_url),
        "broker": unseal(Agent.objects.get(kind="fleet").broker),
        "factor": unseal(SecondFactor.objects.get().sealed_key),
    }


def fill(clock):
    """Leaves the clock at 12:30, with every run ended. Returns the agent."""
    team = _add_people(clock)
    channel = {"name": "on-call", "url": SEALED["channel"], "every_project": True}
    channels.save_channel(ChannelSpec.parse(channel), by=ADMIN)
    with patch.dict(os.environ, SAMPLE_SECRET=SEALED["TILL_TOKEN"]):
        _rota("apply", Path(__file__).with_name("sample.yaml"))
    _rota("deploy", "bakery", "--env", "Production")
    members.set_role(Project.objects.get(), team, Role.OPERATOR, by=ADMIN)
    members.set_trust(Project.objects.get(), True, by=ADMIN)
    agents.add_agent(AgentSpec.parse({"name": "oven-1", "group": "ovens"}), by=ADMIN)
    agents.add_fleet(FleetSpec.parse({"name": "vans", "broker": SEALED["broker"]}), by=ADMIN)
    delete_jobs([make_job("deleted", project=Project.objects.get()).pk], by=ADMIN)
    agent = HandDrivenAgent()
    for time, state in [
        *(("09:00", "succeeded"), ("09:01", "succeeded")),
        *(("12:00", "failed"), ("12:02", "failed")),
    ]:
        clock.set(time)
        agent.work(state, OUTPUT, "" if state == "succeeded" else "The oven was cold.")
        notice(clock.now)
    tasks.comment_on_task(Task.objects.earliest("pk"), "Lighting it.", by=ADMIN)
    clock.set("12:30")
    return agent


def _add_people(clock):
    admin, baker = (
        people.save_user(UserSpec.parse({"password": PASSWORD, **fields}), by=ADMIN)
        for fields in ({"username": "admin", "administrator": True}, {"username": "baker"})
    )
    team = UserGroupSpec.parse({"name": "bakers", "members": ["baker"]})
    group = people.save_user_group(team, by=ADMIN)
    code = one_time_codes._generator(SEALED["factor"]).generate(clock.now.timestamp()).decode()
    second_factor.add_second_factor(baker, SEALED["factor"], code, by=ADMIN)
    tokens.create_token(admin, tokens.TokenSpec(name="pipeline"), by=ADMIN)
    return group


def _rota(*arguments):
    call_command(*map(str, arguments), stdout=io.StringIO(), stderr=io.StringIO())
