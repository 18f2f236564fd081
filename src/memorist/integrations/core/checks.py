"""Checks of an adapter's arguments, and the report of a failure that must not stop an agent."""

import logging
import warnings

from memorist.client.clients import AsyncMemorist, Memorist
from memorist.client.errors import APIError, UnavailableError
from memorist.models import limits
from memorist.models.errors import SetupError

AnyClient = Memorist | AsyncMemorist

log = logging.getLogger("memorist")


def checked_id(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.strip() or len(value.encode(errors="replace")) > limits.ID_BYTES:
        raise ValueError(f"{name} must be text of 1 to {limits.ID_BYTES} bytes that is not blank, not {value!r:.80}")
    return value


def sync_client(client: object) -> Memorist:
    """Return the sync form of either client. Adapters make their requests in threads, whatever their framework."""
    if not isinstance(client, AnyClient):
        raise SetupError(f"The client must be a memorist.Memorist or AsyncMemorist, not {type(client).__name__}.")
    return client if isinstance(client, Memorist) else client._blocking


def warn_unless(recall: bool) -> None:
    if not recall:
        warnings.warn("recall=False has no effect: this adapter always recalls. Remove it.", FutureWarning, 3)


def report(what: str, error: BaseException) -> None:
    """Log an outage as a warning, and anything else as an error, since it will not pass by itself."""
    if isinstance(error, UnavailableError):
        log.warning("%s: %s", what, error)
    else:
        # Another exception's message may quote a user's text.
        log.error("%s: %s", what, error if isinstance(error, APIError | SetupError) else type(error).__name__)
