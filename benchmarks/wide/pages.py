"""Times every GET of the console and the API, through Django's test client. Runs inside."""

import logging
import re
import time
from pathlib import Path

from django.db import connection
from django.test import Client

from benchmarks.wide.addresses import Examples, Queries, routes
from scheduling.actions import Actor
from scheduling.actions.tokens import create_token
from scheduling.models import User
from scheduling.specs.tokens import TokenSpec

TRIES = 2


def main(only, by_processor):
    """By label: milliseconds in all, milliseconds in the database, and queries."""
    logging.disable(logging.ERROR)
    results, timer = {}, _processor_timer() if by_processor else time.perf_counter
    for user in User.objects.all():
        for label, figures in _visit(user, re.compile(only), timer):
            results[f"{label} ({user.username})"] = figures
    return results


def client_of(user):
    by = Actor(user, "benchmark")
    _, secret = create_token(user, TokenSpec(name="benchmark"), by=by)
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {secret}"})
    client.force_login(user)
    return client


def _visit(user, only, timer):
    client, examples = client_of(user), Examples()
    wanted = examples.special()
    filters = {}
    for route in dict.fromkeys(routes()):
        label = re.sub(r"<\w+:", "<", route)
        if not (only.search(label) and (address := examples.address(route))):
            continue
        if address.endswith(("/new/", "/add/", "/assign/", "/import/")):
            address += f"?project={examples.home.pk}"
        answer = client.get(address)
        if answer.status_code != 200:  # for POST, or for somebody else
            continue
        wanted[label] = address
        if answer.get("Content-Type", "").startswith("text/html") and "?" not in address:
            queries = filters[label] = Queries(answer.text).found
        else:  # the API's lists take their pages' filters
            queries = filters.get(f"{label.removeprefix('/api/v1')}/", {})
            queries = {shown: query for shown, query in queries.items() if "sort=" not in query}
        # Pages about one thing repeat the filters of the lists, over few rows.
        if "<pk>" not in label:
            wanted |= {label + shown: address + query for shown, query in queries.items()}
    for label, address in wanted.items():
        if only.search(label) and (figures := _best(client, address, timer)):
            yield label, figures


def _best(client, address, timer):
    tries = [_time(client, address, timer) for _ in range(TRIES)]
    return min(tries) if all(tries) else None


def _processor_timer():
    """Counts this process, and the one of PostgreSQL that serves it."""
    if connection.vendor == "sqlite":
        return time.process_time
    served = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    return lambda: time.process_time() + int(served.read_text().split()[0]) / 1e9


def _time(client, address, timer):
    spans = []

    def timed(execute, *arguments):
        began = timer()
        result = execute(*arguments)
        spans.append(timer() - began)
        return result

    with connection.execute_wrapper(timed):
        began = timer()
        answer = client.get(address)
        answer.getvalue()
        took = timer() - began
    return (took * 1_000, sum(spans) * 1_000, len(spans)) if answer.status_code == 200 else None
