from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from scheduling.directory_server import DirectoryError
from scheduling.listings import Person

_IDS = ["objectGUID", "entryUUID", "nsUniqueId"]
_LOCKS = ["userAccountControl", "pwdAccountLockedTime", "nsAccountLock"]
PERSON_ATTRIBUTES = [*_IDS, *_LOCKS, "uid", "givenName", "sn", "mail"]
GROUP_ATTRIBUTES = [*_IDS, "cn", "member", "uniqueMember", "memberUid"]
_ACCOUNT_DISABLED = 0x2


@dataclass
class Entry:
    dn: str
    # Looked up in any case.
    attributes: Mapping[str, Sequence[bytes]]

    def all(self, name: str) -> list[str]:
        return [value.decode(errors="replace") for value in self.attributes.get(name) or ()]

    def first(self, *names: str) -> str:
        return next((value for name in names for value in self.all(name)), "")

    @cached_property
    def subject(self) -> str:
        for name in _IDS:
            if values := self.attributes.get(name):
                return values[0].hex()
        raise DirectoryError(f"{self.dn} shows no lasting id ({', '.join(_IDS)}).")

    def as_person(self, username_attributes: Sequence[str]) -> Person:
        disabled = (
            int(self.first("userAccountControl") or 0) & _ACCOUNT_DISABLED
            or self.first("pwdAccountLockedTime")
            or self.first("nsAccountLock").lower() == "true"
        )
        username = self.first(*username_attributes)
        details = self.first("givenName"), self.first("sn"), self.first("mail")
        return Person(self.subject, self.dn, username, *details, disabled=bool(disabled))
