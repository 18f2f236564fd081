"""`client.runs`"""

import builtins
import time
from collections.abc import Mapping
from typing import Any

from memorist.client.calls import Call, Pages, Pause, Write, by_cursor, given, uuid_for_path
from memorist.client.errors import WaitTimeoutError
from memorist.client.sessions import Resource, Session, operation, paged
from memorist.models import limits
from memorist.models.runs import Flushed, Run, RunPage, RunReceipt, RunStatus
from memorist.models.traces import RunTrace

_FIRST_PAUSE_SECONDS = 0.01
_LONGEST_PAUSE_SECONDS = 0.25


class Runs(Resource[Session]):
    """See what became of an add, retry it, or flush the buffer that it waits in."""

    @operation
    def get(self, run_id: str) -> Call[Run]:
        """Read a run's status, and the changes that it has committed.

        Raises:
            NotFoundError: There is no such run, or it was erased.
        """
        return self._get(run_id)

    @operation
    def wait(self, run_id: str, *, timeout: float = 30.0) -> Call[Run]:
        """Wait until a run is no longer `running`. This is for tests and scripts: applications don't wait.

        Args:
            timeout: Seconds after which to give up.

        Returns:
            The run. Check its `status`: it may be `completed`, `in_buffer` or `failed`.

        Raises:
            WaitTimeoutError: It was still running at the timeout.
        """
        deadline, pause = time.monotonic() + timeout, _FIRST_PAUSE_SECONDS
        while (run := (yield from self._get(run_id))).status == "running":
            if (left := deadline - time.monotonic()) <= 0:
                error = WaitTimeoutError(f"Run {run_id} is still running after {timeout} s")
                error.run = run
                raise error
            yield Pause(min(pause, left))
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
        return run

    @operation
    def trace(self, run_id: str) -> Call[RunTrace]:
        """Read a run's input, and each step's input, output and time, with the model's prompt and raw reply."""
        return self._api.call(f"GET {_path(run_id)}/trace", RunTrace)

    @operation
    def retry(self, run_id: str, *, idempotency_key: str | None = None) -> Call[RunReceipt]:
        """Queue a failed run again, from where it stopped.

        Raises:
            ConflictError: The run has not failed.
        """
        return self._api.call(f"POST {_path(run_id)}/retry", RunReceipt, Write(idempotency_key))

    @operation
    def discard(self, run_id: str, *, idempotency_key: str | None = None) -> Call[RunReceipt]:
        """Give up on a failed run, so that it no longer stands in the way of a change to its group.

        Raises:
            ConflictError: The run has not failed.
        """
        return self._api.call(f"POST {_path(run_id)}/discard", RunReceipt, Write(idempotency_key))

    @operation
    def list(
        self,
        *,
        user_id: str | None = None,
        all_users: bool = False,
        group: str | None = None,
        conversation_id: str | None = None,
        status: RunStatus | None = None,
        limit: int = 20,
        cursor: str | None = None,
    ) -> Call[RunPage]:
        """Read one page of runs, newest first.

        Args:
            user_id: List this user's runs. Without it, those that have no user are listed.
            all_users: List everyone's runs, in place of a `user_id`.
            group: Only this group's. Default: every group's.
        """
        filters = given(
            user_id=user_id, all_users=all_users, group=group, conversation_id=conversation_id, status=status
        )
        return self._page(filters, limit, cursor)

    @paged
    def iterate(
        self,
        *,
        user_id: str | None = None,
        all_users: bool = False,
        group: str | None = None,
        conversation_id: str | None = None,
        status: RunStatus | None = None,
    ) -> Pages[Run]:
        """Go through every run that `list` would find, fetching pages as they are needed."""
        filters = given(
            user_id=user_id, all_users=all_users, group=group, conversation_id=conversation_id, status=status
        )
        return by_cursor(lambda cursor: self._page(filters, limits.RESULTS, cursor), lambda page: page.runs)

    @operation
    def flush(
        self,
        *,
        user_id: str | None = None,
        all_users: bool = False,
        group: str | None = None,
        conversation_id: str | None = None,
        properties: Mapping[str, str] | None = None,
        step: str | None = None,
        idempotency_key: str | None = None,
    ) -> Call[builtins.list[RunReceipt]]:
        """Fire a group's buffers now, without waiting for their count or time.

        Args:
            user_id: Flush the buffers that hold this user's items. Without it, those of shared topics are flushed.
            all_users: Flush everyone's buffers, in place of a `user_id`.
            step: Only this buffer step's.

        Returns:
            A run for each buffer that was flushed.
        """
        scope = given(user_id=user_id, conversation_id=conversation_id, group=group, properties=properties)
        body = scope | given(all_users=all_users, step=step)
        return (yield from self._api.call("POST /v1/buffers/flush", Flushed, Write(idempotency_key), body=body)).runs

    def _get(self, run_id: str) -> Call[Run]:
        return self._api.call(f"GET {_path(run_id)}", Run)

    def _page(self, filters: dict[str, Any], limit: int, cursor: str | None) -> Call[RunPage]:
        return self._api.call("POST /v1/runs/list", RunPage, body=filters | given(limit=limit, cursor=cursor))


def _path(run_id: str) -> str:
    return f"/v1/runs/{uuid_for_path(run_id, 'run_id')}"
