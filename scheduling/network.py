"""Which addresses users' requests may reach."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")


class OutOfReach(Exception):
    pass


def reachable_addresses(host: str, port: int, allowed_networks: str) -> list[str]:
    """Connect to one of these and not to the name, which may resolve otherwise the next time.

    Raises `OutOfReach` if any address of the host is neither public nor allowed.
    """
    try:
        networks = [ip_network(text, False) for text in allowed_networks.replace(",", " ").split()]
    except ValueError as error:
        raise OutOfReach(f"ROTA_ALLOWED_NETWORKS is faulty: {error}.") from None
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    for address in map(_unwrapped, addresses):
        if not (_is_public(address) or any(address in network for network in networks)):
            raise OutOfReach(
                f"{host} has a private, loopback or link-local address ({address}). "
                "An administrator can allow it in ROTA_ALLOWED_NETWORKS."
            )
    return addresses


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    """`is_global` alone lets through ::127.0.0.1, fec0::1 and multicast."""
    is_site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or is_site_local)


def _unwrapped(text: str) -> IPv4Address | IPv6Address:
    """An IPv6 address that stands for an IPv4 one is judged as that."""
    address = ip_address(text)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
