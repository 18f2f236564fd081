"""Checks of an adapter's arguments, and the report of a failure that must not stop an agent."""

import logging
from typing import TypeVar

from memorist.client.errors import APIError, UnavailableError
from memorist.models import limits
from memorist.models.errors import SetupError

Client = TypeVar("Client")

log = logging.getLogger("memorist")


def checked_id(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.strip() or len(value.encode(errors="replace")) > limits.ID_BYTES:
        raise ValueError(f"{name} must be text of 1 to {limits.ID_BYTES} bytes that is not blank, not {value!r:.80}")
    return value


def checked_client(client: object, kind: type[Client]) -> Client:
    if not isinstance(client, kind):
        raise SetupError(f"The client must be a memorist.{kind.__name__}, not {type(client).__name__}.")
    return client


def report(what: str, error: BaseException) -> None:
    """An outage is a warning. Anything else is an error, since it will not pass by itself."""
    if isinstance(error, UnavailableError):
        log.warning("%s: %s", what, error)
    else:
        # Another exception's message may quote a user's text.
        log.error("%s: %s", what, error if isinstance(error, APIError | SetupError) else type(error).__name__)
