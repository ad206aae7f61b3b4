"""Reads every person and group of a directory, or fails."""

import json
from dataclasses import asdict
from pathlib import Path

from agents.clients.directory.entries import GROUP_ATTRIBUTES, PERSON_ATTRIBUTES
from agents.clients.directory.nesting import Nesting
from agents.clients.directory.search import search
from agents.workers.worker import StepFailed
from scheduling.directory_server import DirectoryError, bound
from scheduling.listings import MOST_BYTES, Team
from scheduling.specs.steps.directory_sync import GROUPS, DirectorySyncStep

_PATIENCE_SECONDS = 120


def read(*, step: DirectorySyncStep, password: str, path: str) -> None:
    names = [step.username_attribute] if step.username_attribute else ["sAMAccountName", "uid"]
    wanted, base, page = [*PERSON_ATTRIBUTES, *names], step.group_base or step.base, step.page_size
    login = step.bind_dn, password
    try:
        with bound(step.url, step.authority, *login, patience=_PATIENCE_SECONDS) as server:
            people = search(server, step.base, step.user_filter, wanted, page)
            chosen = every = search(server, base, step.group_filter, GROUP_ATTRIBUTES, page)
            # A group that is not brought in still passes its people on to one that is.
            if step.group_filter != GROUPS:
                every = chosen + search(server, base, GROUPS, GROUP_ATTRIBUTES, page)
        nesting = Nesting(people, every)
        teams = [Team(each.subject, each.first("cn"), nesting.people_in(each)) for each in chosen]
        found = [asdict(entry.as_person(names)) for entry in people]
    except DirectoryError as error:
        raise StepFailed(f"{error} Nothing was changed.") from None
    text = json.dumps([found, list(map(asdict, teams))])
    if len(text) > MOST_BYTES:
        raise StepFailed(f"What was read is over {MOST_BYTES // 2**20} MiB. Narrow the filters.")
    Path(path).write_text(text)
