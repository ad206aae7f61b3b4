"""Keeps a connection that no administrator saved to public or allowed addresses.

The terms travel inside the URL, so they hold on whichever machine opens it.
"""

from typing import TYPE_CHECKING

from scheduling.databases.errors import DatabaseError
from scheduling.databases.urls import parse_url
from scheduling.network import OutOfReach, reachable_addresses

if TYPE_CHECKING:
    from sqlalchemy import URL

_ALLOWED = "rota_allowed_networks"
# Drivers have others that name another host, a socket or a file to read.
_HARMLESS = ("application_name", "charset", "connect_timeout", "options", "sslmode")


def confine(text: str, allowed_networks: str) -> str:
    """Raises `DatabaseError` for a URL that could lead anywhere but to its one host."""
    url = parse_url(text)
    if not url.host or "/" in url.host or url.get_backend_name() in ("sqlite", "duckdb"):
        raise DatabaseError("Only an administrator may save a connection to a file or a socket.")
    for option in sorted(url.query.keys() - set(_HARMLESS)):
        raise DatabaseError(f"Only an administrator may give a connection the option “{option}”.")
    # A blank option would be dropped, and a comma is an empty list.
    return url.update_query_dict({_ALLOWED: allowed_networks or ","}).render_as_string(False)


def within_reach(url: "URL") -> "URL":
    """A confined URL is tied to the address that was checked. Others come back as they are."""
    if _ALLOWED not in url.query:
        return url
    try:
        address = reachable_addresses(str(url.host), url.port or 0, str(url.query[_ALLOWED]))[0]
    except OutOfReach as error:
        raise DatabaseError(str(error)) from None
    except (OSError, UnicodeError):
        raise UnknownHost(f"The host “{url.host}” cannot be found.") from None
    url = url.difference_update_query([_ALLOWED])
    if url.get_driver_name().startswith("psycopg"):  # the name stays, for the certificate
        return url.update_query_dict({"hostaddr": address})
    return url.set(host=address)


class UnknownHost(DatabaseError):
    pass
