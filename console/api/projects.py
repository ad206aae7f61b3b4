from typing import Any, Self

from django.contrib.auth.models import Group
from django.http import HttpRequest
from ninja import Field
from pydantic import model_validator

from console.api import shapes
from console.api.definitions import project_at, searched, shown
from console.api.gate import Noun
from console.api.paging import Page, Paging, filtering, one_of, page_of
from console.pages.requests import actor
from console.tables.common import DefinitionFilters
from scheduling.actions import members, projects
from scheduling.actions.people import named_users
from scheduling.actions.references import References
from scheduling.models import Project, Role, User
from scheduling.shapes import Spec, Text
from scheduling.specs import ProjectSpec
from scheduling.specs.tokens import MemberRole

endpoint = Noun("Projects")


class Grant(Spec):
    user: Text | None = None
    group: Text | None = None
    role: MemberRole | None = Field(None, description="Null removes them.")

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.user is None) == (self.group is None):
            raise ValueError("Give either a user or a group.")
        return self


class Trusting(Spec):
    trusted: bool = Field(description=members.TRUST_MEANS)


@endpoint("GET /projects", "projects", Page[shapes.Project], **filtering(DefinitionFilters))
def list_projects(request: HttpRequest, place: Paging, name: str | None = None) -> Any:
    rows = searched(request, Project.objects.all(), DefinitionFilters, name)
    return page_of(shapes.Project, rows, place)


@endpoint("POST /projects 201", "project-new", shapes.Project)
def create_project(request: HttpRequest, spec: ProjectSpec) -> Any:
    return shown(projects.save_project(spec, by=actor(request)))


@endpoint("GET /projects/{pk}", "project-changes project", shapes.Project, etag="project-edit")
def get_project(request: HttpRequest, pk: int) -> Any:
    return one_of(shapes.Project, Project.objects.all(), pk)


@endpoint("PUT /projects/{pk}", "project-edit", shapes.Project)
def change_project(request: HttpRequest, pk: int, spec: ProjectSpec) -> Any:
    return shown(projects.save_project(spec, by=actor(request), project=project_at(pk)))


@endpoint("DELETE /projects/{pk}", "project-delete")
def delete_project(request: HttpRequest, pk: int) -> None:
    projects.delete_project(project_at(pk), by=actor(request))


@endpoint("GET /projects/{project_id}/members", "project-members", Page[shapes.Member])
def list_members(request: HttpRequest, project_id: int, place: Paging) -> Any:
    return page_of(shapes.Member, project_at(project_id).memberships.all(), place)


@endpoint("POST /projects/{pk}/roles", "project-role project-member-remove")
def set_role(request: HttpRequest, pk: int, grant: Grant) -> None:
    member: User | Group
    if grant.user is not None:
        member = References(named_users(), [grant.user]).get(grant.user, "user")
    else:
        member = References(Group.objects.all()).get(grant.group or "", "group")
    role = Role[grant.role.upper()] if grant.role else None
    members.set_role(project_at(pk), member, role, by=actor(request))


@endpoint("PUT /projects/{pk}/trust", "project-trust")
def set_trust(request: HttpRequest, pk: int, wish: Trusting) -> None:
    members.set_trust(project_at(pk), wish.trusted, by=actor(request))
