import json

from django.test import Client

from scheduling.actions.tokens import create_token
from scheduling.specs.tokens import TokenSpec
from tests.support.factories import ADMIN

OPERATION = {"name": "load", "steps": [{"name": "run", "kind": "command", "command": "echo hi"}]}
SCHEDULE = {
    "name": "nightly",
    "timezone": "UTC",
    "triggers": [{"kind": "cron", "expression": "0 2 * * *"}],
}
FILE = {
    "project": "warehouse",
    "operations": {"load": OPERATION},
    "schedules": {"nightly": SCHEDULE},
    "jobs": {"load": {"operation": "load", "schedule": "nightly"}},
}


class Api:
    def __init__(self, user, **scope):
        spec = TokenSpec.parse({"name": "test", **scope})
        self.token, self.secret = create_token(user, spec, by=ADMIN)
        self.client = Client(enforce_csrf_checks=True)

    def send(self, line, body=None, content_type="application/json", **headers):
        method, path = line.split(" ", 1)
        data = body if isinstance(body, str | bytes) else "" if body is None else json.dumps(body)
        headers = {"Authorization": f"Bearer {self.secret}", **headers}
        return self.client.generic(method, f"/api/v1{path}", data, content_type, headers=headers)

    def __call__(self, line, body=None, **headers):
        """The answer to a request that must succeed. A PUT overwrites."""
        response = self.send(line, body, **{"if_match": "*", **headers})
        assert response.status_code < 300, response.text
        return response.json() if response.content else None

    def refusal(self, line, body=None, **headers):
        """The status and the body of a request that must fail, in the one shape."""
        response = self.send(line, body, **headers)
        assert response.json().keys() == {"code", "message", "problems"}, response.text
        return response.status_code, response.json()

    def status(self, line, body=None, **headers):
        return self.refusal(line, body, **headers)[0]
