"""A job that is not saved yet, as work for a forecast."""

from typing import NamedTuple

from scheduling.engine.places import Place, Places
from scheduling.engine.queues import QueueKey
from scheduling.engine.replan import Terms
from scheduling.engine.usual import usual_durations_of_operations
from scheduling.forecast.work import Work
from scheduling.forecast.workload import Workload
from scheduling.models import Environment, Job, Operation, Organisation, Project
from scheduling.specs import RunRequest
from scheduling.specs.queues import PRIORITIES

# No job has this id, and among runs that are due together it comes last, as a new job's would.
_UNSAVED = 2**62


class Draft(NamedTuple):
    """The project and the operation may be new too. `job` is what it would replace."""

    project: Project | None
    operation: Operation | None
    environment: Environment
    terms: Terms
    request: RunRequest
    job: Job | None = None

    def work(self, workload: Workload) -> Work:
        project, operation, environment, terms, request, job = self
        places, place = Places(), Place(environment.agent_group_id)
        spec = operation.spec if operation else None
        place = places.follow(request, places.follow(spec, place) if spec else place)
        timing, _ = terms.timing(Organisation.get().timezone, places.zone(place))
        project_id = project.pk if project else 0
        queue = request.queue or (spec and spec.queue) or (project and project.queue)
        capacity = workload.capacities[place.agent_group_id]
        work = Work(
            job_id=job.pk if job else _UNSAVED,
            project_id=project_id,
            operation_id=operation.pk if operation else 0,
            environment_id=environment.pk,
            schedule_id=terms.schedule_id,
            agent_group_id=place.agent_group_id,
            agent_id=capacity.agent_for(place.pinned_agent_id, place.on_primary),
            queue=QueueKey.of(queue, project_id, environment.pk) if queue else None,
            overlap=spec.overlap if spec else "forbid",
            priority=PRIORITIES.get(request.priority or (spec.priority if spec else None), 0),
            deadline=request.starting_deadline or (spec.starting_deadline if spec else None),
            timing_json=timing.to_json(),
        )
        saved = workload.jobs.get(job.pk) if job else None
        if saved and saved.operation_id == work.operation_id:
            work.seconds = saved.seconds
        else:
            for duration in usual_durations_of_operations([work.operation_id]).values():
                work.seconds = duration.total_seconds()
        return work
