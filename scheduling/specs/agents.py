"""Private agents and Celery fleets, as an administrator adds them."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from scheduling.shapes import Hint, Name, Spec, Text
from scheduling.wire import MOST_CAPACITY

_BROKERS = ("redis", "rediss", "amqp", "amqps")


def _broker_url(text: str) -> str:
    try:
        parts = urlsplit(text.strip())
        is_sound = parts.scheme in _BROKERS and parts.hostname and parts.port != 0
    except ValueError:  # its message may quote the password
        is_sound = False
    # To Celery, what follows a semicolon is a second broker, of any kind.
    if not is_sound or ";" in text:
        raise ValueError("Give one URL that starts with redis://, rediss://, amqp:// or amqps://.")
    return text.strip()


def _queue_name(text: str) -> str:
    if not all(letter.isascii() and (letter.isalnum() or letter in "._-") for letter in text):
        raise ValueError("Use letters, digits, “.”, “_” and “-”.")
    return text


class AgentSpec(Spec):
    name: Annotated[Name, Hint(placeholder="warehouse-1")] = Field(
        title="Name", description="It cannot be changed later."
    )
    group: Name = Field(title="Agent group", description="A new name creates a group.")


class FleetSettings(Spec):
    broker: (
        Annotated[Text, AfterValidator(_broker_url), Hint(placeholder="redis://:password@host/0")]
        | None
    ) = Field(
        None,
        title="Broker URL",
        description="Redis or RabbitMQ. It is stored encrypted, and never shown again.",
        repr=False,
    )
    queue: Annotated[Name, AfterValidator(_queue_name)] = Field("rota", title="Celery queue")
    capacity: int = Field(
        8,
        ge=1,
        le=MOST_CAPACITY,
        title="Runs at a time",
        description="Best set to the sum of the workers' concurrency.",
    )


class _Named(Spec):
    name: Name = Field(title="Name", description="For the fleet and its agent group.")


class FleetSpec(FleetSettings, _Named):
    pass
