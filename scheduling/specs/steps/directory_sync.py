import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from scheduling.shapes import Code, Hint, Name, Text
from scheduling.specs.names import ValueName
from scheduling.specs.steps.base import ADVANCED, Step

ADMINISTRATORS_ONLY = "Only an administrator may save an operation that syncs a directory."
# Active Directory's computers are of the class `user` too, but not of the category `person`.
PEOPLE = "(|(objectClass=inetOrgPerson)(&(objectCategory=person)(objectClass=user)))"
GROUPS = (
    "(|(objectClass=group)(objectClass=groupOfNames)"
    "(objectClass=groupOfUniqueNames)(objectClass=posixGroup))"
)


def _is_a_server(text: str) -> str:
    url = text.strip().rstrip("/")
    if not re.fullmatch(r"ldaps?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d+)?", url):
        raise ValueError("Write ldaps://host, or ldap://host for StartTLS. A port may follow.")
    if urlsplit(url).port == 0:
        raise ValueError("A port is from 1 to 65535.")
    return url


def _is_a_filter(text: str) -> str:
    text = text.strip()
    if not (text.startswith("(") and text.endswith(")")) or text.count("(") != text.count(")"):
        raise ValueError("A filter is in matching brackets, such as (objectClass=person).")
    return text


def _is_a_certificate(text: str) -> str:
    if text and not (text.isascii() and "-----BEGIN CERTIFICATE-----" in text):
        raise ValueError("Paste the certificate as PEM text, from -----BEGIN CERTIFICATE----- on.")
    return text


_Filter = Annotated[Code, AfterValidator(_is_a_filter), ADVANCED]


class DirectorySyncStep(Step):
    """Takes no values of the run, so whoever starts it cannot choose whom it lets in."""

    label = "Directory sync"

    kind: Literal["directory_sync"]
    directory: Name = Field(
        title="Directory name",
        description="Accounts belong to this name. Keep it, and give each directory its own.",
    )
    url: Annotated[Code, AfterValidator(_is_a_server), Hint(placeholder="ldaps://")] = Field(
        title="Server", description="ldap:// uses StartTLS. The certificate is always checked."
    )
    bind_dn: Code = Field(title="Read as", description="The DN of an account that may read.")
    bind_password: ValueName = Field(
        title="Its password's setting", description="The name of a setting of type secret."
    )
    base: Annotated[Code, Hint(placeholder="dc=example,dc=com")] = Field(title="Search under")
    dry_run: bool = Field(False, title="Dry run", description="Only log what would change.")
    authority: Annotated[
        Text, AfterValidator(_is_a_certificate), Hint(widget="code", advanced=True)
    ] = Field("", title="Certificate authority", description="PEM. Left blank, the system's.")
    user_filter: _Filter = Field(PEOPLE, title="People")
    username_attribute: Annotated[Name | None, ADVANCED] = Field(
        None, title="Username from", description="Left blank, sAMAccountName or else uid."
    )
    group_base: Annotated[Code | None, ADVANCED] = Field(
        None, title="Search for groups under", description="Left blank, where the people are."
    )
    group_filter: _Filter = Field(GROUPS, title="Groups")
    page_size: Annotated[int, ADVANCED] = Field(500, ge=1, le=1_000, title="Entries per page")
    most_leavers: Annotated[int, ADVANCED] = Field(
        50,
        ge=0,
        le=100,
        title="Most leavers, in percent",
        description="If more than this share, and more than 5 people, are gone, nothing changes.",
    )

    def summary(self) -> str:
        return f"{'Dry run of' if self.dry_run else 'Sync'} {self.base} from {self.url}"
