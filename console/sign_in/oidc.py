"""The OpenID Connect code flow, with state, nonce and PKCE. Loaded when it is first used."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.http import HttpRequest, HttpResponse
from joserfc.errors import JoseError

from console.sign_in.links import public_link
from console.sign_in.provider import Provider
from scheduling.actions import Denied

_PATIENCE_SECONDS = 10

logger = logging.getLogger("rota.web")


def leave_for_provider(request: HttpRequest, chosen: Provider) -> HttpResponse:
    with _client(chosen) as provider:
        response: HttpResponse = provider.authorize_redirect(
            request, public_link("sign-in-sso-return")
        )
    return response


def claims_on_return(request: HttpRequest, chosen: Provider) -> Mapping[str, Any]:
    expected = {
        "iss": {"essential": True, "values": [chosen.issuer]},
        "aud": {"essential": True, "values": [chosen.client_id]},
    }
    with _client(chosen) as provider:
        token = provider.authorize_access_token(request, claims_options=expected)
        if "id_token" not in token:
            raise ValueError("The provider sent no ID token.")
        claims: Mapping[str, Any] = token["userinfo"]
        # A provider may keep the profile out of the ID token.
        if "email" not in claims and "userinfo_endpoint" in provider.server_metadata:
            return {**provider.userinfo(token=token), **claims}
    return claims


@contextmanager
def _client(chosen: Provider) -> Iterator[Any]:
    try:
        yield OAuth().register(
            "oidc",
            client_id=chosen.client_id,
            client_secret=chosen.client_secret,
            server_metadata_url=f"{chosen.issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email profile",
                "code_challenge_method": "S256",
                "default_timeout": _PATIENCE_SECONDS,
            },
        )
    # Authlib raises RuntimeError for an address that the provider's metadata lacks.
    except (AuthlibBaseError, JoseError, OSError, RuntimeError, ValueError) as error:
        logger.warning("Single sign-on failed: %r", error)
        raise Denied(
            f"Signing in with {chosen.name} did not work. Try again; "
            "an administrator finds the cause in the service's log."
        ) from None
