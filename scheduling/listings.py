"""What an agent read from a directory, and what the engine made of it."""

from dataclasses import dataclass

MOST_ENTRIES = 25_000
# As JSON. It must fit in one message, beside its agent's reports.
MOST_BYTES = 10 * 2**20


@dataclass(slots=True)
class Person:
    # The entry's own id, which stays when it is renamed or moved.
    subject: str
    dn: str
    username: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    disabled: bool = False


@dataclass(slots=True)
class Team:
    subject: str
    name: str
    # Its people, with those of the groups within it, by their places in the listing.
    members: list[int]


@dataclass(slots=True)
class Listing:
    """A whole answer; a partial one is never sent. Repeated until the engine has replied."""

    attempt_id: int
    step: int
    people: list[Person]
    teams: list[Team]


@dataclass(slots=True)
class Synced:
    attempt_id: int
    step: int
    summary: str = ""
    failure: str = ""
