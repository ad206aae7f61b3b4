from pathlib import Path

from agents.workers.worker import StepFailed
from scheduling.mail import MailError, MailServer, compose


def send(
    *, url: str, recipients: list[str], subject: str, body: str, attachments: dict[str, str]
) -> None:
    message = compose(recipients, subject, body)
    for name, path in attachments.items():
        rows = Path(path).read_bytes()
        message.add_attachment(rows, "text", "csv", filename=name, params={"charset": "utf-8"})
    try:
        MailServer.at(url).send(message)
    except MailError as error:
        raise StepFailed(str(error)) from None
    print(f"[Sent to {', '.join(recipients)}]")
