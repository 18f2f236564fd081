"""Where a client connects, and with what key."""

import os
from typing import Any

import httpx

from memorist.client.calls import fits_in_header
from memorist.models.errors import SetupError
from memorist.models.version import VERSION

DEFAULT_URL = "http://127.0.0.1:8420"


def server_url(base_url: str | None) -> httpx.URL:
    text = (os.environ.get("MEMORIST_URL") or DEFAULT_URL) if base_url is None else base_url
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise SetupError(f"The server's address must be like {DEFAULT_URL}, not {text!r}.")
    if url.path.rstrip("/").endswith("/v1"):
        raise SetupError("Leave /v1 out of the server's address: the client adds it.")
    return url


def http_options(base_url: str | None, api_key: str | None, timeout: float, max_retries: int) -> dict[str, Any]:
    if timeout <= 0 or max_retries < 0:
        raise SetupError("timeout must be above 0, and max_retries 0 or more.")
    url = server_url(base_url)
    headers = {"User-Agent": f"memorist-python/{VERSION}"}
    if key := (os.environ.get("MEMORIST_API_KEY", "") if api_key is None else api_key).strip():
        if not fits_in_header(key):
            raise SetupError("The API key has characters that cannot be sent in a header.")
        headers["Authorization"] = f"Bearer {key}"
    # A proxy named in the environment is for the outside world: this machine's memories must not go to it.
    is_local = url.host in ("localhost", "127.0.0.1", "::1")
    options = {"base_url": url, "headers": headers, "timeout": timeout, "trust_env": not is_local}
    # No TLS is spoken then, and loading the certificates is most of the time that making a client takes.
    return options | {"verify": False} if is_local and url.scheme == "http" else options
