import re
from collections.abc import Sequence

from agents.clients.directory.entries import Entry


class Nesting:
    def __init__(self, people: Sequence[Entry], groups: Sequence[Entry]) -> None:
        by_dn = {person.dn.casefold(): place for place, person in enumerate(people)}
        by_uid = {uid: place for place, person in enumerate(people) for uid in person.all("uid")}
        known = {group.dn.casefold() for group in groups}
        self._people: dict[str, set[int]] = {}
        self._groups: dict[str, set[str]] = {}
        for group in groups:
            # A unique member's name may end in a string of bits.
            unique = (re.sub(r"#'[01]*'B$", "", dn) for dn in group.all("uniqueMember"))
            members = {dn.casefold() for dn in (*group.all("member"), *unique)}
            own = {by_dn[dn] for dn in members if dn in by_dn}
            own |= {by_uid[uid] for uid in group.all("memberUid") if uid in by_uid}
            self._people[group.dn.casefold()] = own
            self._groups[group.dn.casefold()] = members & known

    def people_in(self, group: Entry) -> list[int]:
        """At any depth. Each group is visited once, so a cycle ends."""
        waiting = [group.dn.casefold()]
        seen, people = set(waiting), set()
        while waiting:
            dn = waiting.pop()
            people |= self._people[dn]
            waiting += self._groups[dn] - seen
            seen |= self._groups[dn]
        return sorted(people)
