"""Project files, as `rota apply` takes them."""

ZONES = ("UTC", "Europe/London", "America/New_York", "Asia/Kolkata", "Australia/Sydney")
EVERY_OTHER_DAY = "RRULE:FREQ=DAILY;INTERVAL=2"
NOOP = {"name": "run", "kind": "python", "function": "platform:python_version"}


def project(name, count, *, shared=None, queues=True):
    """Each job has an operation of its own, and a schedule too unless one is `shared`."""
    numbers = range(count)
    own = {f"times-{n}": _schedule(n) for n in numbers}
    return {
        "project": name,
        "variables": {"REGION": "eu"},
        "calendars": {"banking": {"country": "GB", "subdivision": "ENG"}},
        "operations": {f"load-{n}": _operation(queues and n % 25 == 0) for n in numbers},
        "schedules": {"shared": shared} if shared else own,
        "jobs": {
            f"Load {n} of {name}": {
                "operation": f"load-{n}",
                "schedule": "shared" if shared else f"times-{n}",
            }
            for n in numbers
        },
    }


def schedule_of(**trigger):
    return {"timezone": "UTC", "triggers": [trigger]}


def _operation(is_queued):
    return {"steps": [NOOP]} | ({"queue": "warehouse"} if is_queued else {})


def _schedule(n):
    hour, minute = n % 24, n * 7 % 60
    times = [f"{hour:02}:{minute:02}"]
    triggers = (
        {"kind": "daily", "times": times},
        {"kind": "cron", "expression": f"{minute} */6 * * *"},
        {"kind": "interval", "every": f"{60 + n % 180}m"},
        {"kind": "daily", "business_days": True, "times": times},
        {"kind": "weekly", "weekdays": ["mon", "thu"], "times": times},
        {"kind": "monthly", "days": [1 + n % 28], "times": times},
        {"kind": "rrule", "rule": f"DTSTART:20250101T{hour:02}{minute:02}00\n{EVERY_OTHER_DAY}"},
    )
    trigger = triggers[n % len(triggers)]
    calendar = {"calendar": "banking"} if "business_days" in trigger else {}
    return {"timezone": ZONES[n % len(ZONES)], "triggers": [trigger], **calendar}
