from django.db.models import F, QuerySet

from console.lists import Cell, Filters, Table
from console.tables import common
from scheduling.actions import Actor
from scheduling.models import Deployment, Environment, Job, Project


def rows(by: Actor) -> QuerySet[Environment]:
    jobs = by.visible(Job.objects.all())
    return Environment.objects.annotate(job_count=common.count_among(jobs, "environment"))


def deployed(project: Project, environment: Environment) -> QuerySet[Deployment]:
    pins = environment.deployments.filter(operation__project=project, operation__deleted_at=None)
    return pins.select_related("operation", "revision").annotate(name=F("operation__name"))


class EnvironmentTable(Table):
    name = Cell.linked("Name", "record", sort="name", css="name")
    description = Cell.text("Description", "record.description", css="long wide muted")
    deploy = Cell(
        "Deploys", '{{ record.deploys_on_save|yesno:"On save,By hand" }}', sort="deploys_on_save"
    )
    jobs = Cell("Jobs", "{{ record.job_count }}", sort="job_count", css="number")
    actions = Cell.menu()


class DeployedTable(Table):
    name = Cell.linked("Deployed operation", "record.operation", sort="name", css="name")
    revision = Cell(
        "Revision",
        "{{ record.revision.number }}"
        "{% if record.revision.number != record.operation.revision_number %}"
        ' <span class="muted">of {{ record.operation.revision_number }}</span>{% endif %}',
    )
    saved = Cell("Saved", "{{ record.revision.created_at|moment }}", css="wide")
    author = Cell.text("By", "record.revision.created_by", css="long wide muted")


class DeployedFilters(Filters):
    searched = ("name",)
