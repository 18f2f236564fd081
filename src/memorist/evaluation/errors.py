"""The error that stops an evaluation, so that a faulty input never passes as a low score."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from memorist.client.errors import APIError, WaitTimeoutError
from memorist.models.errors import MemoristError, describe_faults


class EvaluationError(MemoristError):
    """The questions cannot be scored as they are."""


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Report a failure under the number of the line that caused it."""
    try:
        yield
    except ValidationError as error:
        raise EvaluationError(f"Line {line}: {describe_faults(error)}.") from None
    except (EvaluationError, APIError, WaitTimeoutError) as error:
        raise EvaluationError(f"Line {line}: {error}") from None
