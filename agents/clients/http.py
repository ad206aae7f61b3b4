import ssl
import sys
from collections.abc import Collection
from functools import cache

import httpx

from agents.workers.worker import StepFailed
from scheduling.network import OutOfReach, reachable_addresses

# An answer may take as long as the step's own timeout allows.
_TIMEOUT = httpx.Timeout(None, connect=30)


def send(
    *,
    method: str,
    url: str,
    headers: dict[str, str],
    body: str,
    expected: Collection[int],
    follow_redirects: bool,
    trusted: bool,
    allowed_networks: str,
) -> None:
    try:
        address = httpx.URL(url)
        if address.scheme not in ("http", "https") or not address.host:
            raise httpx.InvalidURL("it must start with https:// or http://")
        transport = _Guarded(address, headers, trusted, allowed_networks)
        with (
            httpx.Client(transport=transport, timeout=_TIMEOUT, trust_env=False) as client,
            client.stream(
                method,
                address,
                headers={name.encode(): text.encode() for name, text in headers.items()},
                content=body or None,
                follow_redirects=follow_redirects,
            ) as response,
        ):
            print(f"[{response.status_code} {response.reason_phrase}]")
            text = "\n"
            for text in response.iter_text():
                sys.stdout.write(text)
            print(end="" if text.endswith("\n") else "\n")
    except OutOfReach as error:
        raise StepFailed(str(error)) from None
    except (httpx.InvalidURL, UnicodeError) as error:
        raise StepFailed(f"The address is not valid: {error}.") from None
    except (httpx.HTTPError, OSError) as error:
        raise StepFailed(f"The request failed: {str(error) or type(error).__name__}") from None
    if not (response.status_code in expected if expected else response.is_success):
        wanted = f", not {' or '.join(map(str, expected))}" if expected else ""
        raise StepFailed(f"The answer was {response.status_code} {response.reason_phrase}{wanted}.")


class _Guarded(httpx.HTTPTransport):
    """Sees every request, those that follow a redirect too."""

    def __init__(
        self, first: httpx.URL, headers: Collection[str], trusted: bool, allowed_networks: str
    ) -> None:
        # A kept connection would serve another name at its address, with no check of the name.
        super().__init__(verify=_certificates(), limits=httpx.Limits(max_keepalive_connections=0))
        self._first, self._trusted, self._allowed = first, trusted, allowed_networks
        self._own_headers = {name.lower() for name in headers} - {"content-type"}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url, first = request.url, self._first
        is_upgrade = (url.scheme, url.port, first.port) == ("https", None, None)
        same_site = url.host == first.host and (
            is_upgrade or (url.scheme, url.port) == (first.scheme, first.port)
        )
        if not same_site:  # they may hold secrets meant for the first server
            for name in self._own_headers - {"host"}:
                request.headers.pop(name, None)
        if self._trusted and url.host == first.host:
            return super().handle_request(request)
        *others, last = reachable_addresses(url.raw_host.decode(), url.port or 0, self._allowed)
        for address in others:
            try:
                return super().handle_request(_pinned(request, address))
            except httpx.ConnectError:
                continue
        return super().handle_request(_pinned(request, last))


def _pinned(request: httpx.Request, address: str) -> httpx.Request:
    return httpx.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
    )


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
