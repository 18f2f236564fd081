"""Who may call: whoever has the key or, where there is no key, programs on this machine."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import Scope

from memorist.models.problems import ERRORS_PAGE, Cause, Problem
from memorist.server import dakera

_OPEN_PATHS = {"/health", ERRORS_PAGE, *dakera.HEALTH_PATHS}
_FORWARDING_HEADERS = (
    "forwarded",
    "via",
    "x-real-ip",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def require_key(scope: Scope, key: str) -> None:
    if scope["path"] in _OPEN_PATHS:
        return
    headers = Headers(scope=scope)
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if dakera.is_meant(scope) and "x-api-key" in headers:
        scheme, given = "bearer", headers["x-api-key"]
    if scheme.lower() != "bearer" or not given.strip():
        raise Problem(Cause.UNAUTHENTICATED, "Send the header Authorization: Bearer <key>")
    if not hmac.compare_digest(given.strip().encode(), key.encode()):
        raise Problem(Cause.UNAUTHENTICATED, "The key is not this server's")


def require_local(scope: Scope) -> None:
    """A proxy, or a web page in the owner's browser, would bring strangers in over loopback."""
    headers = Headers(scope=scope)
    if forwarding := next((name for name in _FORWARDING_HEADERS if name in headers), None):
        raise _not_local(f"The request was forwarded (it has the header {forwarding})")
    if not is_loopback(_host_of("//" + headers.get("host", ""))):
        raise _not_local("The Host header does not name this machine")
    if "origin" in headers and not is_loopback(_host_of(headers["origin"])):
        raise _not_local("The request comes from another site's page (see its Origin header)")
    if scope.get("client") and not is_loopback(scope["client"][0]):
        raise _not_local("The caller is on another machine")


def _host_of(address: str) -> str | None:
    try:
        return urlsplit(address).hostname
    except ValueError:
        return None


def _not_local(reason: str) -> Problem:
    return Problem(Cause.LOCAL_ONLY, f"{reason}, and this server has no key. Set MEMORIST_ADMIN_KEY to allow that")
