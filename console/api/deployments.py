from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema

from console.api import shapes
from console.api.definitions import project_at
from console.api.environments import environment_at
from console.api.gate import Noun
from console.api.paging import Id, Page, Paging, page_of
from console.pages.requests import actor
from console.tables.environments import deployed
from scheduling.actions import releases
from scheduling.actions.references import References
from scheduling.files.diffs import diffs, diffs_as_text
from scheduling.models import Environment
from scheduling.releases import proposals
from scheduling.shapes import Name, Spec, Text

endpoint = Noun("Deployments")
_IN = "/projects/{project_id}/environments/{environment_id}"
_EXPECT = "The `code` of the changes that were reviewed. It refuses to make any others."


class Deploying(Spec):
    source: Name | None = Field(None, description="Promotes the revisions that this one runs.")
    operations: tuple[Name, ...] | None = Field(None, description="All, unless given.")
    expect: Text | None = Field(None, description=_EXPECT)


class RollingBack(Spec):
    to: Id | None = Field(None, description="A release's number. By default the one before.")
    expect: Text | None = Field(None, description=_EXPECT)


class Changes(Schema):
    diff: list[str]
    code: str


class Released(Schema):
    release: shapes.Release | None = Field(description="Null if there was nothing to change.")


@endpoint(f"GET {_IN}/deployed", "deployments project-deployments", Page[shapes.Deployment])
def list_deployed(request: HttpRequest, project_id: int, environment_id: int, place: Paging) -> Any:
    rows = deployed(project_at(project_id), environment_at(environment_id))
    return page_of(shapes.Deployment, rows, place)


@endpoint(f"GET {_IN}/releases", "deployments", Page[shapes.Release])
def list_releases(request: HttpRequest, project_id: int, environment_id: int, place: Paging) -> Any:
    rows = proposals.releases_of(project_at(project_id), environment_at(environment_id))
    return page_of(shapes.Release, rows.defer("contents"), place)


@endpoint(f"GET {_IN}/changes", "deployments", Changes)
def get_changes(
    request: HttpRequest,
    project_id: int,
    environment_id: int,
    source: str | None = None,
    release: Id | None = None,
) -> Any:
    """What deploying would change; or promoting from `source`; or rolling back to `release`."""
    project, environment = project_at(project_id), environment_at(environment_id)
    if release is None:
        proposal = proposals.undeployed(project, environment, _source(source))
    else:
        proposal = proposals.return_to(proposals.earlier_release(project, environment, release))
    lines = diffs_as_text(diffs(project, proposal.changes))
    return {"diff": list(lines), "code": proposal.fingerprint}


@endpoint(f"POST {_IN}/deploy", "promote deployments", Released)
def deploy(
    request: HttpRequest, project_id: int, environment_id: int, wish: Deploying | None = None
) -> Any:
    project, wish = project_at(project_id), wish or Deploying.parse({})
    known, names = References(project.operations.all(), wish.operations), wish.operations
    return releases.deploy(
        project,
        environment_at(environment_id),
        by=actor(request),
        source=_source(wish.source),
        operation_ids=None if names is None else [known.get(n, "operations").pk for n in names],
        seen=wish.expect,
    )


@endpoint(f"POST {_IN}/roll-back", "roll-back", Released)
def roll_back(
    request: HttpRequest, project_id: int, environment_id: int, wish: RollingBack | None = None
) -> Any:
    place = project_at(project_id), environment_at(environment_id)
    wish = wish or RollingBack.parse({})
    return releases.roll_back(*place, by=actor(request), number=wish.to, seen=wish.expect)


def _source(name: str | None) -> Environment | None:
    return None if name is None else References(Environment.objects.all()).get(name, "source")
