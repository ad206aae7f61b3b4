from pathlib import Path

from agents.steps.in_worker import call_built_in
from agents.turn import Outcome, Turn
from scheduling.specs.placeholders import fill
from scheduling.specs.steps import EmailStep
from scheduling.specs.steps.email import check_address, split_addresses


async def run(step: EmailStep, turn: Turn) -> Outcome:
    brief, attachments = turn.brief, {}
    values = brief.texts(step)
    recipients = split_addresses([fill(text, values) for text in step.to])
    if not recipients:
        return Outcome("It has no recipients.")
    if step.attach:
        rows = turn.scratch_file("rows", [each.name for each in brief.steps].index(step.attach))
        if not Path(rows).exists():
            return Outcome(
                f"There is nothing to attach: “{step.attach}” gave no result in this run."
            )
        attachments[f"{step.attach.replace('/', '-')}-{brief.day}.csv"] = rows
    return await call_built_in(
        turn,
        "agents.clients.mail:send",
        url=brief.grants.mail_url,
        recipients=list(map(check_address, recipients)),
        subject=fill(step.subject, values),
        body=fill(step.body, values),
        attachments=attachments,
    )
