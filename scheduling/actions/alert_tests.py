"""Send test: it bypasses the outbox, so that the person learns at once what happened."""

import threading

from scheduling import clock
from scheduling.actions.actor import Actor
from scheduling.engine import sql
from scheduling.engine.alerts.desk import Desk, Matter
from scheduling.engine.alerts.letters import Letter, link_to
from scheduling.engine.alerts.sending import prepare
from scheduling.models import Message, Project, Role, Task
from scheduling.shapes import Invalid
from scheduling.specs.alerts import Assignees

PATIENCE_SECONDS = 30
_TITLE = "A test of alerts"


def send_test(address: str, *, by: Actor, within: Project | None = None) -> None:
    """`within` is the project whose rules name the address."""
    by.require(Role.EDITOR, within)
    body = f"{by.name} sent this test. Nothing is wrong.\n\n{link_to('/')}"
    send = prepare(address, [Letter(Message.Tone.INFO, _TITLE, body)])
    errors = [f"The server gave no answer within {PATIENCE_SECONDS} seconds."]
    thread = threading.Thread(target=lambda: errors.append(send()), daemon=True)
    thread.start()
    thread.join(PATIENCE_SECONDS)
    if errors[-1]:
        raise Invalid.at(message=errors[-1])


def open_test_task(project: Project, assignees: Assignees, *, by: Actor) -> Task:
    by.require(Role.EDITOR, project)
    with sql.engine_lock():
        now = clock.now()
        key, reason = f"test {project.pk} {now}", f"{by.name} opened this test. Nothing is wrong."
        desk = Desk(now)
        desk.open(Matter(key, _TITLE, reason, [assignees], project.pk))
        desk.save()
        return Task.objects.open().get(key=key)
