"""API tokens, trigger URLs and calendar feeds. Each secret is returned once, when it is made."""

import json
import secrets
from datetime import timedelta
from typing import Any

from scheduling import clock
from scheduling.actions.actor import Actor
from scheduling.actions.change import changing
from scheduling.actions.own_account import changing_account
from scheduling.actions.references import References
from scheduling.changes import Topic, announce
from scheduling.models import Environment, Operation, Project, Role, Token, User
from scheduling.specs.resolution import require_profile
from scheduling.specs.tokens import TokenSpec, TriggerUrlSpec
from scheduling.tokens import hashed

# So that reading through the API seldom writes.
_USE_NOTED_EVERY = timedelta(minutes=15)


def create_token(user: User, spec: TokenSpec, *, by: Actor) -> tuple[Token, str]:
    known = References(Actor(user, by.via).projects(), spec.projects)
    ids = [known.get(name, "projects").pk for name in spec.projects]
    with changing_account(user, "token created", by, spec.to_json()):
        return _issue(
            Token.Kind.API,
            user,
            name=spec.name,
            highest=Role[spec.role.upper()],
            only_projects=ids or None,
            expires_at=clock.now() + spec.expires_after,
        )


def create_feed(project: Project, *, by: Actor) -> tuple[Token, str]:
    assert by.user
    by.require(Role.VIEWER, project)
    with changing_account(by.user, "feed created", by, json.dumps({"name": project.name})):
        own = {"project": project, "only_projects": [project.pk]}
        return _issue(Token.Kind.FEED, by.user, name=project.name, highest=Role.VIEWER, **own)


def create_trigger_url(
    operation: Operation, spec: TriggerUrlSpec, *, by: Actor
) -> tuple[Token, str]:
    """It starts runs as its maker would with no more than the role of operator."""
    assert by.user
    environment = References(Environment.objects.all()).get(spec.environment, "environment")
    require_profile(operation.spec, spec.profile)
    with changing(by, role=Role.EDITOR, within=operation) as change:
        change.audit("trigger URL added", change.current(operation), after=spec.to_json())
        return _issue(
            Token.Kind.TRIGGER,
            by.user,
            name=spec.name,
            highest=Role.OPERATOR,
            only_projects=[operation.project_id],
            project_id=operation.project_id,
            operation=operation,
            environment=environment,
            profile=spec.profile or "",
        )


def revoke_token(token: Token, *, by: Actor) -> None:
    named, rows = json.dumps({"name": token.name}), Token.objects.filter(pk=token.pk)
    if token.operation:
        with changing(by, role=Role.EDITOR, within=token) as change:
            change.audit("trigger URL revoked", token.operation, after=named)
            rows.delete()
    else:
        noun = "feed" if token.kind == Token.Kind.FEED else "token"
        with changing_account(token.user, f"{noun} revoked", by, named):
            rows.delete()


def use_token(kind: Token.Kind, secret: str) -> Token | None:
    """None unless it is in force."""
    now = clock.now()
    rows = Token.objects.filter(kind=kind, digest=hashed(secret))
    token = rows.in_force(now).select_related("user").first()
    if token and (token.used_at is None or token.used_at < now - _USE_NOTED_EVERY):
        rows.update(used_at=now)
    return token


def actor_of(token: Token) -> Actor:
    only = None if token.only_projects is None else frozenset(token.only_projects)
    return Actor(token.user, via=token.kind, only_projects=only, highest=Role(token.highest))


def _issue(kind: Token.Kind, user: User, **columns: Any) -> tuple[Token, str]:
    secret = f"rota_{kind}_{secrets.token_urlsafe(32)}"
    announce(Topic.DEFINITIONS)  # the page behind the dialog lists it
    own = {"kind": kind, "user": user, "digest": hashed(secret), "created_at": clock.now()}
    return Token.objects.create(**own, **columns), secret
