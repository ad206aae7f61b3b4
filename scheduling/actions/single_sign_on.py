"""The account of somebody for whom the OIDC provider vouches."""

from collections.abc import Collection, Mapping
from typing import Any

from django.core.exceptions import ValidationError

from scheduling.actions.actor import Actor, Denied
from scheduling.actions.own_account import changing_account
from scheduling.engine import sql
from scheduling.models import Identity, User


def account_for(claims: Mapping[str, Any], domains: Collection[str]) -> User:
    """Found by issuer and subject alone: anybody may be able to choose a name or an address."""
    if not (isinstance(claims["sub"], str) and 0 < len(claims["sub"]) <= 255):
        raise Denied("The provider did not say who you are.")
    email = str(claims.get("email") or "") if claims.get("email_verified") is True else ""
    if domains and email.rpartition("@")[2].lower() not in domains:
        raise Denied(f"This needs a verified e-mail address at {' or '.join(sorted(domains))}.")
    key = {"issuer": claims["iss"], "subject": claims["sub"]}
    with sql.engine_lock():
        identity = Identity.objects.filter(**key, directory=None).select_related("user").first()
        if identity is None:
            user = _newcomer(claims, email)
            with changing_account(user, "created", Actor(user, via="single sign-on")):
                user.save()
                identity = Identity.objects.create(user=user, **key)
    if not identity.user.is_active:
        raise Denied("Your account has been deactivated. Ask an administrator.")
    return identity.user


def _newcomer(claims: Mapping[str, Any], email: str) -> User:
    name = User.normalize_username(str(claims.get("preferred_username") or email or claims["sub"]))
    user = User(username=name, email=email)
    user.first_name = str(claims.get("given_name", ""))[:150]
    user.last_name = str(claims.get("family_name", ""))[:150]
    user.set_unusable_password()
    try:
        user.clean_fields()
    except ValidationError as error:
        raise Denied(f"Rota cannot take your name or address. {error.messages[0]}") from None
    if User.objects.filter(username__iexact=name).exists():
        raise Denied(
            f"Another account is called “{name}”. If it is yours, sign in with its password. "
            "Otherwise you need another username at the provider."
        )
    return user
