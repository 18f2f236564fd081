"""Sends requests to an OpenAI-compatible server, within a total deadline."""

import json
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from time import monotonic
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai

from memorist.models.message_parts import Json
from memorist.providers.language_model import ModelError
from memorist.providers.server_errors import error_of

OpenAIRequest = Callable[[openai.OpenAI], AbstractContextManager[Any]]
"""Makes a request with one of the library's `with_streaming_response` methods."""

_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent", "authorization"}


class Endpoint:
    def __init__(self, url: str, key: str | None, timeout: float) -> None:
        address = urlsplit(url)
        query = dict(parse_qsl(address.query))
        # Providers' consoles show the address of one operation.
        path = address.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/embeddings")
        self._key, self._is_azure = key or "", "api-version" in query
        self._client = openai.OpenAI(
            base_url=address._replace(path=path, query="", fragment="").geturl(),
            # Given no key, the library would send OPENAI_API_KEY to whatever server this is.
            api_key=key or "none",
            default_query=query,
            timeout=timeout,
            max_retries=0,  # The worker retries, and lets other runs in meanwhile.
            http_client=openai.DefaultHttpxClient(
                trust_env=address.hostname not in ("localhost", "127.0.0.1", "::1"),
                event_hooks={"request": [self._limit_headers]},
            ),
        )

    def ask(self, call: OpenAIRequest, private: str, deadline: float) -> Json:
        """Return the server's JSON, or raise ModelError. No error repeats a word of `private`.

        The library's timeout is for each read, and some servers send blank lines while they work. So the request runs
        in a thread, which is not waited for past `deadline`, a `monotonic` time.
        """
        answer: Future[Json] = Future()

        def send() -> None:
            try:
                answer.set_result(self._send(call, f"{private} {self._key}", deadline))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=send, daemon=True).start()
        try:
            return answer.result(max(deadline - monotonic(), 0))
        except (TimeoutError, openai.APITimeoutError):
            raise ModelError("The model server timed out", kind="timeout") from None

    def _send(self, call: OpenAIRequest, private: str, deadline: float) -> Json:
        body = bytearray()
        try:
            with call(self._client) as response:
                for chunk in response.iter_bytes():
                    if monotonic() > deadline:
                        raise TimeoutError
                    body += chunk
        except openai.APIStatusError as error:
            raise error_of(error.status_code, error.response.headers, error.response.text, private) from None
        except (TimeoutError, openai.APITimeoutError):
            raise
        except Exception as error:
            # While a body is read, the library passes on its HTTP client's own errors.
            if monotonic() > deadline:
                raise TimeoutError from None
            how = "could not be reached" if isinstance(error, openai.APIConnectionError) else "broke off its answer"
            raise ModelError(f"The model server {how}") from None
        try:
            answer = json.loads(text := body.decode())
        except UnicodeDecodeError as error:
            raise ModelError(f"The model server's answer is not UTF-8, from byte {error.start:,}") from None
        except ValueError:
            raise not_in_format(text) from None
        if not isinstance(answer, dict):
            raise not_in_format(text)
        if answer.get("error"):
            # A server that has sent its 200 already can only report a failure in the body.
            raise error_of(None, {}, text, private)
        return answer

    def _limit_headers(self, request: Any) -> None:
        """Keep what the library takes from OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and the like from other providers."""
        if request.url.host.endswith(".openai.com"):
            return
        for name in set(request.headers) - _PLAIN_HEADERS:
            if not name.startswith("x-stainless-"):  # The library reads its own back.
                del request.headers[name]
        if "authorization" in request.headers:  # A redirect to another host has none.
            request.headers["authorization"] = f"Bearer {self._client.api_key}"
            if self._is_azure:
                request.headers["api-key"] = self._client.api_key


def not_in_format(reply: str | None = None) -> ModelError:
    return ModelError("The model server's answer is not in OpenAI's format", reply=reply)
