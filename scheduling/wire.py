"""How the messages travel between a console and an agent that has no database."""

import ipaddress

from pydantic import TypeAdapter

from scheduling.messages import Exchange, Hello, Orders, Report

# Under it: `hello`, `reports`, `exchange` and `goodbye` by POST, and the websocket `bell`.
PREFIX = "/link/"
# A random text that tells one process from another with the same token.
NONCE_HEADER = "rota-nonce"
# Marks an error as the console's own. The body is then a sentence.
REFUSAL_HEADER = "rota-refusal"
LARGEST_MESSAGE = 16 * 2**20
MOST_CAPACITY = 1_000
# The name of the Celery task. Its arguments are an attempt's id and its single-use token.
TASK = "rota.attempt"

HELLO = TypeAdapter(Hello)
REPORTS = TypeAdapter(list[Report])
EXCHANGE = TypeAdapter(Exchange)
ORDERS = TypeAdapter(Orders)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
