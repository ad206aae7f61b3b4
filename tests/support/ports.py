"""Ports that stay free until a test uses them, and while it restarts what listens there."""

import socket

# Below those that the system hands out by itself, to any program at any moment.
_FIRST, _END, _BLOCK = 20_000, 32_000, 50


def _takes(unbound, port):
    try:
        unbound.bind(("127.0.0.1", port))
    except OSError:
        return False
    return True


def _own_ports():
    """A process owns a block for as long as it holds the UDP port of the block's first number."""
    claims = []
    for first in range(_FIRST, _END, _BLOCK):
        claim = socket.socket(type=socket.SOCK_DGRAM)
        if _takes(claim, first):
            claims.append(claim)
            yield from range(first, first + _BLOCK)
        else:
            claim.close()


_ports = _own_ports()


def free_port():
    """No other call, in this process of tests or another, gets the same one."""
    for port in _ports:
        with socket.socket() as probe:
            if _takes(probe, port):
                return port
    raise OSError(f"No port from {_FIRST} to {_END} is free.")
