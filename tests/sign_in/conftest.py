import base64
import hmac

import pytest
from django.test import Client

from scheduling.models import User

PASSWORD = "a long phrase"


@pytest.fixture
def ada(db, clock):
    return User.objects.create_user("ada", "ada@example.com", PASSWORD)


def sign_in(client=None, name="ada", password=PASSWORD, url="/sign-in/", **request):
    return (client or Client()).post(url, {"username": name, "password": password}, **request)


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def app_code(key, now):
    """As RFC 6238 has it, written apart from the product's."""
    period = (int(now.timestamp()) // 30).to_bytes(8)
    digest = hmac.digest(base64.b32decode(key.replace(" ", "")), period, "sha1")
    return f"{(int.from_bytes(digest[digest[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"
