"""Project files in which one thing comes `n` times."""

from datetime import date, timedelta

HOURLY = {"timezone": "UTC", "triggers": [{"kind": "cron", "expression": "0 * * * *"}]}


def step(name="run", **fields):
    return {"name": name, "kind": "command", "command": "true", **fields}


def operation(**fields):
    return {"operations": {"o": {"steps": [step()], **fields}}}


def schedule(*triggers, **fields):
    return {"schedules": {"s": {"timezone": "UTC", "triggers": list(triggers), **fields}}}


def scheduled(*triggers, **fields):
    return operation() | schedule(*triggers, **fields) | job()


def job(**fields):
    return {"jobs": {"j": {"operation": "o", "schedule": "s", **fields}}}


def named(n, value, prefix="N"):
    return {f"{prefix}{i}": value for i in range(n)}


def steps(n):
    return operation(steps=[step(f"s{i}") for i in range(n)])


def settings(n):
    return operation(settings=named(n, {"type": "integer", "default": 1}))


def profiles(n):
    return operation(profiles=named(n, {"add_steps": [{"step": step("more"), "after": "run"}]}))


def triggers(n):
    return scheduled(*({"kind": "cron", "expression": f"{i % 60} 3 * * *"} for i in range(n)))


def times(n):
    clock = [f"{i // 3_600 % 24:02}:{i // 60 % 60:02}:{i % 60:02}" for i in range(n)]
    return scheduled({"kind": "daily", "times": clock})


def dates(n):
    days = [str(date(2030, 1, 1) + timedelta(days=2 * i)) for i in range(n)]
    daily = {"kind": "daily", "business_days": True, "times": "09:00"}
    return {"calendars": {"c": {"holidays": days}}} | scheduled(daily, calendar="c")


def jobs(n):
    """Each with an operation and a schedule of its own."""
    own = {f"N{i}": {"operation": f"N{i}", "schedule": f"N{i}"} for i in range(n)}
    return {"operations": named(n, {"steps": [step()]}), "schedules": named(n, HOURLY), "jobs": own}


def jobs_of_one_operation(n):
    own = named(n, {"operation": "o", "schedule": "s"})
    return operation() | {"schedules": {"s": HOURLY}, "jobs": own}


def chained_jobs(n):
    own = {f"N{i}": {"operation": f"N{i}", "after": f"N{i - 1}"} for i in range(1, n)}
    after = {name: each | {"after": {"operations": [each["after"]]}} for name, each in own.items()}
    return {"operations": named(n, {"steps": [step()]}), "jobs": after}


def variables(n):
    return {"variables": named(n, "value")}


def values_of_a_job(n):
    return settings(n) | {"schedules": {"s": HOURLY}} | job(values=named(n, 2))


def arguments(n):
    return operation() | {"schedules": {"s": HOURLY}} | job(arguments=["a"] * n)


def nesting(n):
    def calls(i):
        return {"steps": [{"name": "call", "kind": "operation", "operation": f"N{i + 1}"}]}

    return {"operations": {f"N{i}": calls(i) for i in range(n)} | {f"N{n}": {"steps": [step()]}}}


def unknown_operations(n):
    own = {f"N{i}": {"operation": f"Missing {i}", "schedule": "s"} for i in range(n)}
    return {"operations": named(n, {"steps": [step()]}), "schedules": {"s": HOURLY}, "jobs": own}
