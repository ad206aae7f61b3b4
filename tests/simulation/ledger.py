"""What should have happened, worked out by plain arithmetic and none of Rota's code."""

from dataclasses import dataclass, field
from datetime import UTC, datetime


@dataclass
class JobLedger:
    """For a job that is due whenever the minutes since 1970 divide by `every`."""

    every: int
    reckoned_until: datetime
    due_times: list[datetime] = field(default_factory=list)

    def reckon(self, now):
        step = self.every * 60
        first = int(self.reckoned_until.timestamp()) // step + 1
        for count in range(first, int(now.timestamp()) // step + 1):
            self.due_times.append(datetime.fromtimestamp(count * step, UTC))
        self.reckoned_until = max(self.reckoned_until, now)

    def change(self, every, now):
        """Times that have come belong to the old schedule, and none may come again."""
        self.reckon(now)
        self.every, self.reckoned_until = every, max([now, *self.due_times[-1:]])


@dataclass
class Toggle:
    spans: list[list] = field(default_factory=list)

    @property
    def is_off(self):
        return bool(self.spans) and self.spans[-1][1] is None

    def flip(self, now, holds):
        if self.is_off:
            self.spans[-1][1] = now
        else:
            self.spans.append([now, None, holds])

    def covering(self, instant):
        """For each pause that covers it, whether that one holds."""
        return [
            h for start, end, h in self.spans if start <= instant and (not end or instant < end)
        ]


def cron_for(every):
    return f"*/{every} * * * *" if every < 60 else f"0 */{every // 60} * * *"
