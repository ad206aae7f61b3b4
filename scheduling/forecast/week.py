"""The coming week, as it is told to somebody who may see only some projects."""

from collections.abc import Collection
from datetime import datetime, timedelta

from scheduling.forecast.play import Play
from scheduling.forecast.troubles import troubles
from scheduling.forecast.work import Work
from scheduling.forecast.workload import read_workload
from scheduling.recurrence.units import moment_of


class Week:
    def __init__(self, now: datetime, project_ids: Collection[int] | None) -> None:
        """None stands for all projects. The others' runs are played, and not counted."""

        def is_seen(work: Work) -> bool:
            return project_ids is None or work.project_id in project_ids

        workload = read_workload(now)
        self.play = play = Play(workload, now, now + timedelta(weeks=1))
        self.until = moment_of(int(play.horizon))
        self.jobs = list(filter(is_seen, workload.jobs.values()))
        self.unknown = sum(work.job_id in workload.unknown for work in self.jobs)
        groups = {work.agent_group_id for work in self.jobs}
        self.pools = [pool for pk, pool in play.pools.items() if pk in groups]
        self.runs = sum(is_seen(run.work) for run in play.runs)
        self.troubles = troubles(play, project_ids)
        self.dropped = sum(each.count for each in self.troubles if each.first.is_dropped)
        self.late = sum(each.count for each in self.troubles) - self.dropped
