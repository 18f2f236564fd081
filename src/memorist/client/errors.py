"""The errors that the clients raise."""

from collections.abc import Sequence

from memorist.models.errors import MemoristError
from memorist.models.problems import FieldError
from memorist.models.runs import Run


class RequestError(MemoristError):
    """A request did not succeed."""

    idempotency_key: str | None = None
    """The key that a write was sent with. Pass it to a later attempt, and the write happens only once."""


class APIError(RequestError):
    """The request was refused, or the server failed."""

    def __init__(
        self,
        detail: str,
        status: int | None = None,
        code: str | None = None,
        errors: Sequence[FieldError] = (),
    ) -> None:
        super().__init__(detail)
        self.detail: str = detail
        """What was wrong."""
        self.status: int | None = status
        """The HTTP status. None if the client refused to send the request."""
        self.code: str | None = code
        """The error's name in the reference, such as `missing-scope`. None if a proxy answered."""
        self.errors: list[FieldError] = list(errors)
        """The faults, field by field, if the request failed validation."""


class InvalidRequestError(APIError):
    """400, 413, 415 or 422: the request is at fault, and nothing was stored."""


class AuthenticationError(APIError):
    """401: the key is missing or wrong."""


class PermissionDeniedError(APIError):
    """403: this caller may not do that."""


class NotFoundError(APIError):
    """404 or 410: there is no such thing, or there no longer is."""


class ConflictError(APIError):
    """409: what is stored is not what the request expected, and nothing was changed."""


class UnavailableError(RequestError):
    """No usable answer came, even after retries. A write may or may not have happened."""


class ServerError(APIError, UnavailableError):
    """429 or 5xx: the server is overloaded or has failed."""


class UnreachableError(UnavailableError):
    """The connection could not be made, or broke."""


class RequestTimeoutError(UnavailableError):
    """The server did not answer in time."""


class UnexpectedReplyError(UnavailableError):
    """Something answered, but not as Memorist does: a login page, say, or a redirect."""


class WaitTimeoutError(MemoristError):
    """A run was still running when `runs.wait` gave up. The run goes on."""

    run: Run
    """The run, as last seen."""
