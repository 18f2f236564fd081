"""Outlasts a model server's quota for a minute."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import sleep
from typing import TypeVar

from memorist.providers.language_model import ModelError

T = TypeVar("T")

RATE_LIMIT_BACK_OFF_SECONDS = (2, 8, 25, 45)
"""After a 429. Together they outlast a quota for a minute, whatever shorter pause the server suggests."""

_may_wait = ContextVar("may_wait", default=False)

log = logging.getLogger("memorist")


@contextmanager
def waiting_for_quotas() -> Iterator[None]:
    """Let a batch job sleep after a 429. A request must not, since its client waits, nor a run, which has a lease."""
    token = _may_wait.set(True)
    try:
        yield
    finally:
        _may_wait.reset(token)


def within_quota(request: Callable[[], T]) -> T:
    """Make a request. Inside `waiting_for_quotas`, repeat it after each 429, until the pauses are used up."""
    for least in RATE_LIMIT_BACK_OFF_SECONDS if _may_wait.get() else ():
        try:
            return request()
        except ModelError as error:
            if error.status != 429:
                raise
            log.warning("%s. Trying again in %d seconds.", error.detail, pause := max(least, error.retry_after))
            sleep(pause)
    return request()
