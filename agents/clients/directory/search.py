from collections.abc import Sequence
from typing import Any

from agents.clients.directory.entries import Entry
from scheduling.directory_server import DirectoryError
from scheduling.listings import MOST_ENTRIES

_PAGED_RESULTS = "1.2.840.113556.1.4.319"


def search(server: Any, base: str, query: str, attributes: Sequence[str], page: int) -> list[Entry]:
    """Page by page. ldap3 itself fetches the rest of a long attribute from Active Directory."""
    entries: list[Entry] = []
    cookie = None
    while True:
        server.search(base, query, attributes=attributes, paged_size=page, paged_cookie=cookie)
        # ldap3 raises nothing for a size limit, a time limit or a referral.
        if server.result["result"] != 0:
            cause = server.result["description"]
            raise DirectoryError(f"The search under {base} was cut short: {cause}.")
        found = (each for each in server.response if each["type"] == "searchResEntry")
        entries += (Entry(each["dn"], each["raw_attributes"]) for each in found)
        if len(entries) > MOST_ENTRIES:
            raise DirectoryError(f"A search may find at most {MOST_ENTRIES:,} entries.")
        paging = server.result.get("controls", {}).get(_PAGED_RESULTS)
        if not (cookie := paging and paging["value"]["cookie"]):
            return entries
