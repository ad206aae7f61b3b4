"""Addresses are judged here with a stand-in resolver. Nothing connects."""

import pytest

from scheduling.network import OutOfReach, reachable_addresses


@pytest.fixture
def judge(monkeypatch):
    def judged(*addresses, allowed=""):
        found = [(0, 0, 0, "", (address, 80)) for address in addresses]
        monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: found)
        return reachable_addresses("shop.test", 80, allowed)

    return judged


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.9", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "224.0.0.1", "::1", "::", "fe80::1%1", "fd00::1", "fec0::1", "ff02::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::"),
    ],
)
def test_one_private_address_puts_a_host_out_of_reach(judge, address):
    with pytest.raises(OutOfReach, match=r"shop\.test has a private"):
        judge("93.184.216.34", address)


def test_public_and_allowed_addresses_are_within_reach(judge):
    addresses = ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822", "10.1.0.7"]
    assert judge(*addresses, allowed="192.168.0.1, 10.1.0.0/16") == addresses


def test_a_faulty_list_of_networks_is_named(judge):
    with pytest.raises(OutOfReach, match=r"ROTA_ALLOWED_NETWORKS is faulty.*office"):
        judge("10.0.0.1", allowed="office")
