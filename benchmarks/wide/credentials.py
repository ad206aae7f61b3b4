"""Signs an administrator in. Runs inside."""

from benchmarks.wide.pages import client_of
from scheduling.models import User


def main():
    client = client_of(User.objects.create_superuser("administrator"))
    cookie = "; ".join(f"{name}={each.value}" for name, each in client.cookies.items())
    return {"Authorization": client.defaults["HTTP_AUTHORIZATION"], "Cookie": cookie}
