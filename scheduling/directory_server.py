"""A connection to an LDAP server, always over verified TLS. Needs the extra `ldap`."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

_CONNECT_SECONDS = 5


class DirectoryError(Exception):
    pass


class WrongPassword(DirectoryError):
    pass


@contextmanager
def bound(url: str, authority: str, dn: str, password: str, *, patience: int) -> Iterator[Any]:
    """Yields an `ldap3.Connection`. `authority` is PEM text that replaces the system's."""
    # A server takes a name with no password as an anonymous visitor, and answers “success”.
    if not (dn and password):
        raise WrongPassword("The password is empty.")
    try:
        import ldap3
        from ldap3.core import exceptions
    except ImportError:
        raise DirectoryError("The LDAP client is missing: install rota[ldap].") from None

    parts = urlsplit(url)

    class Verified(ldap3.Tls):  # type: ignore[misc]
        def wrap_socket(self, connection: Any, do_handshake: bool = False) -> None:
            """ldap3's own turns off OpenSSL's check of the name, for a copy of an older one."""
            context = ssl.create_default_context(cadata=authority or None)
            connection.socket = context.wrap_socket(
                connection.socket, server_hostname=parts.hostname
            )

    is_ldaps = parts.scheme == "ldaps"
    server = ldap3.Server(
        parts.hostname,
        parts.port,
        use_ssl=is_ldaps,
        tls=Verified(),
        get_info=ldap3.NONE,
        connect_timeout=_CONNECT_SECONDS,
    )
    # As bytes, the password is sent as it was typed. A referral would take it to another server.
    connection = ldap3.Connection(
        server,
        dn,
        password.encode(),
        auto_referrals=False,
        read_only=True,
        receive_timeout=patience,
        raise_exceptions=True,
    )
    try:
        connection.open()
        if not (is_ldaps or connection.start_tls()):
            raise DirectoryError(f"{url} did not start TLS.")
        if not connection.bind():
            raise DirectoryError(f"{url} refused {dn}: {connection.result['description']}.")
        yield connection
    except exceptions.LDAPInvalidCredentialsResult:
        raise WrongPassword(f"{url} refused the password of {dn}.") from None
    except exceptions.LDAPOperationResult as error:
        raise DirectoryError(
            f"{url} answered: {error.description} {error.message}".strip() + "."
        ) from None
    except exceptions.LDAPInvalidFilterError as error:
        raise DirectoryError(f"A filter is faulty: {error}.") from None
    except (exceptions.LDAPException, OSError) as error:
        raise DirectoryError(f"Cannot use {url}: {error}.") from None
    finally:
        with suppress(exceptions.LDAPException, OSError):
            connection.unbind()
