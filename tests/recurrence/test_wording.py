import pytest

from scheduling.recurrence import Recurrence
from tests.recurrence.support import cron, daily, rrule

FIVE = {"times": "17:00"}


@pytest.mark.parametrize(
    ("trigger", "wording"),
    [
        ({"kind": "once", "at": "2027-01-05T09:00"}, "Once, on 5 January 2027 at 09:00"),
        (daily("9:00", "17:00:30"), "Every day at 09:00 and 17:00:30"),
        (daily("9:00", business_days=True), "Every business day at 09:00"),
        (
            daily("9:00", every=3, weekdays="mon-fri"),
            "Every 3 days (Monday to Friday only) at 09:00",
        ),
        (daily(repeat={"every": "1h"}), "Every hour"),
        (
            daily(weekdays="sat,sun", repeat={"every": "90m", "from": "22:00", "until": "2:00"}),
            "Every Saturday and Sunday, every 90 minutes from 22:00 to 02:00 the next day",
        ),
        ({"kind": "weekly", "weekdays": "fri", **FIVE}, "Every Friday at 17:00"),
        (
            {"kind": "monthly", "months": "3,6,9,12", "weeks": -1, "weekdays": "fri", **FIVE},
            "The last Friday of March, June, September and December at 17:00",
        ),
        (
            {"kind": "monthly", "days": [-1, 15], "shift": "before", **FIVE},
            "The 15th and last day of every month at 17:00, or the business day before if closed",
        ),
        (
            {"kind": "monthly", "every": 3, "business_day": -2, **FIVE},
            "The second last business day of every third month at 17:00",
        ),
        (
            {"kind": "yearly", "month": "dec", "day": 25, **FIVE},
            "Every year on 25 December at 17:00",
        ),
        ({"kind": "interval", "every": "90s"}, "Every 90 seconds"),
        ({"kind": "interval", "every": "2d12h"}, "Every 2 days 12 hours"),
        ({"kind": "after_end", "delay": "5m"}, "5 minutes after the previous run ends"),
        ({"kind": "startup", "on": "boot"}, "When the agent's machine boots"),
        (cron("* * * * *"), "Every minute"),
        (cron("*/15 9-17 * * 1-5"), "Every Monday to Friday, every 15 minutes from 09:00 to 17:45"),
        (cron("0 0 1 * 1"), "The 1st of every month, and every Monday, at 00:00"),
        (cron("0 0 */2 * 1"), "The odd days of every month, if it is a Monday, at 00:00"),
        (cron("0 14 LW * ?"), "The last weekday of every month at 14:00"),
        (cron("0 9 ? * MON#2"), "The second Monday of every month at 09:00"),
        (
            rrule("DTSTART:20270101T090000Z", "RRULE:FREQ=MONTHLY;BYDAY=1FR;COUNT=3"),
            "Every month on the first Friday at 09:00 (UTC), 3 times from 1 January 2027",
        ),
    ],
)
def test_a_trigger_is_put_in_plain_words(trigger, wording):
    assert Recurrence.parse({"triggers": [trigger]}).describe() == wording


def test_a_schedule_adds_its_limits():
    schedule = {
        "triggers": [daily("9:00"), {"kind": "startup"}],
        "skip_closed_days": True,
        "end_date": "2027-06-30",
    }
    assert Recurrence.parse(schedule).describe() == (
        "Every day at 09:00; when the scheduler starts, except on closed days, until 30 June 2027"
    )


def test_long_lists_are_cut_short():
    many = daily(*(f"{hour}:00" for hour in range(10)))
    schedule = Recurrence.parse({"triggers": [many, *(daily(f"12:0{n}") for n in range(4))]})
    assert schedule.describe() == (
        "Every day at 00:00, 01:00, 02:00 and 7 more; every day at 12:00; and 3 more"
    )
