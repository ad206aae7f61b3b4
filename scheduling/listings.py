"""What an agent read from a directory, and what the engine made of it."""

from dataclasses import dataclass

MOST_ENTRIES = 50_000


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
    # The subjects of its people, with those of the groups within it.
    members: list[str]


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
