"""Who has which role in a project, whether it is trusted, and whom an environment admits."""

import json

from django.contrib.auth.models import Group

from scheduling.actions.actor import Actor
from scheduling.actions.change import changing
from scheduling.actions.people import named_users
from scheduling.actions.references import References
from scheduling.models import Environment, Membership, Project, Restriction, Role, Trust, User
from scheduling.shapes import Invalid
from scheduling.specs.people import Circle, RestrictionsSpec

MEMBER_ROLES = [role for role in Role if role != Role.ADMINISTRATOR]
TRUST_MEANS = (
    "The built-in agent runs steps as Rota itself. They can read Rota's database and its key, and"
    " so every project's secrets, and can make anybody an administrator. Trust a project only if"
    " you would make each of its editors and owners an administrator."
)


def set_role(project: Project, member: User | Group, role: Role | None, *, by: Actor) -> None:
    """With no role, they cease to be a member."""
    with changing(by, role=Role.OWNER, within=project) as change:
        if role is not None and role not in MEMBER_ROLES:
            raise Invalid.at("role", message="Choose viewer, operator, editor or owner.")
        kind = "user" if isinstance(member, User) else "group"
        key = {"project": change.current(project), kind: member}
        earlier = Membership.objects.filter(**key).values_list("role", flat=True).first()
        if earlier == role:
            return
        Membership.objects.filter(**key).delete()
        if role:
            Membership.objects.create(**key, role=role)
        sides = (
            json.dumps({f"{kind} {member}": Role(each).label.lower()}) if each else ""
            for each in (earlier, role)
        )
        change.audit("set role" if role else "removed member", project, *sides)


def set_trust(project: Project, trusted: bool, *, by: Actor) -> None:
    """Whoever asks has been shown `TRUST_MEANS`."""
    with changing(by) as change:
        trust = Trust.objects.filter(project=change.current(project))
        if trust.exists() == trusted:
            return
        trust.delete()
        if trusted:
            Trust.objects.create(project=project, at=change.now, by=change.by)
        change.audit("trusted" if trusted else "ceased to trust", project)


def restrictions_of(environment: Environment) -> RestrictionsSpec:
    circles = {
        each.deed: Circle(
            restricted=True,
            users=tuple(sorted(user.username for user in each.users.all())),
            groups=tuple(sorted(group.name for group in each.groups.all())),
        )
        for each in environment.restrictions.prefetch_related("users", "groups")
    }
    return RestrictionsSpec(**circles)


def restrict(environment: Environment, spec: RestrictionsSpec, *, by: Actor) -> None:
    """Those whom it names still need their role in each project."""
    with changing(by) as change:
        environment = change.current(environment)
        if spec.deploy.restricted and environment.deploys_on_save:
            message = "Here every save is a deployment. Have the environment deploy by hand first."
            raise Invalid.at("deploy", "restricted", message=message)
        before = restrictions_of(environment).model_dump_json()
        environment.restrictions.all().delete()
        for deed in Restriction.Deed.values:
            with Invalid.under(deed):
                _put(environment, deed, getattr(spec, deed))
        if before != (after := restrictions_of(environment).model_dump_json()):
            change.audit("changed", environment, before, after)


def _put(environment: Environment, deed: str, circle: Circle) -> None:
    if circle.restricted:
        users, groups = References(named_users(), circle.users), References(Group.objects.all())
        row = environment.restrictions.create(deed=deed)
        row.users.set(users.get(name, "users") for name in circle.users)
        row.groups.set(groups.get(name, "groups") for name in circle.groups)
    elif circle.users or circle.groups:
        raise Invalid.at("restricted", message="Tick this too, or naming people has no effect.")
