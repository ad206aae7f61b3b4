"""Schemathesis makes requests from the OpenAPI document, valid and not. None may meet a fault.

What they define never runs: there is no scheduler and no agent, and each request is undone.
"""

from itertools import pairwise

import pytest
import requests
from django.apps import apps
from django.db import transaction
from django.test import Client
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from console.api.root import description
from scheduling.models import User
from tests.api.support import Api
from tests.system import sample

# Whose id an address holds, by the word before that id, where that is not the model's name.
MODELS = {
    "agent-groups": "scheduling.AgentGroup",
    "fleets": "scheduling.Agent",
    "trigger-urls": "scheduling.Token",
    "user-groups": "auth.Group",
    "values": "scheduling.ProjectValue",
    "{scope}": "scheduling.Job",
}


@pytest.mark.parametrize("count", [1, 25], ids=["few", "many"])
def test_no_generated_request_meets_a_fault(db, clock, count):
    import schemathesis  # Here, since it would add a second to every collection of tests.

    sample.fill(clock)
    secret, statuses = Api(User.objects.get(username="admin")).secret, []
    # These would connect to whatever the request, or the sample, names.
    schema = schemathesis.openapi.from_dict(description()).exclude(path_regex="/test$")
    checks = schemathesis.checks
    checks.load_all_checks()
    wanted = ["not_a_server_error", "response_schema_conformance", "content_type_conformance"]

    def probe(endpoint, mode):
        # Hypothesis starts with the simplest request, which other tests make anyway.
        @settings(max_examples=1 + count, phases=[Phase.generate])
        @given(endpoint.as_strategy(mode), real_ids(endpoint.path))
        def send(case, ids):
            case.path_parameters = {**case.path_parameters, **ids}
            request = requests.Request(**case.as_transport_kwargs("http://testserver")).prepare()
            answer = answer_to(request, secret)
            statuses.append(answer.status_code)
            headers = {name: [value] for name, value in answer.headers.items()}
            response = schemathesis.Response(
                answer.status_code, headers, answer.content, request, elapsed=0, verify=False
            )
            case.validate_response(response, checks=checks.CHECKS.get_by_names(wanted))

        send()

    for endpoint in (each.ok() for each in schema.get_all_operations()):
        probe(endpoint, schemathesis.GenerationMode.POSITIVE)
        if count > 1 and (endpoint.body or endpoint.query):
            probe(endpoint, schemathesis.GenerationMode.NEGATIVE)
    # The requests got past the gate and the ids, and some past validation.
    assert min(statuses.count(status) for status in (200, 201, 204, 422)) >= 5


def real_ids(path):
    """Random ones would hardly ever get past 404."""
    ids = {}
    for word, part in pairwise(path.split("/")):
        if part == "{pk}" or part.endswith("_id}"):
            model = apps.get_model(MODELS.get(word, f"scheduling.{word.removesuffix('s')}"))
            known = model.objects.order_by("pk").values_list("pk", flat=True)
            ids[part.strip("{}")] = st.sampled_from([*known] or [1])
    return st.fixed_dictionaries(ids)


def answer_to(request, secret):
    headers = {**request.headers, "If-Match": "*", "Authorization": f"Bearer {secret}"}
    kind = headers.pop("Content-Type", "application/json")
    with transaction.atomic():
        answer = Client().generic(
            request.method, request.path_url, request.body or "", kind, headers=headers
        )
        transaction.set_rollback(True)
    return answer
