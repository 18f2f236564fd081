"""`client.runs`"""

import time

from memorist.client.calls import Call, Pause, uuid_for_path
from memorist.client.errors import WaitTimeoutError
from memorist.client.sessions import Resource, Session, operation
from memorist.models.runs import Run

_FIRST_PAUSE_SECONDS = 0.01
_LONGEST_PAUSE_SECONDS = 0.5


class Runs(Resource[Session]):
    """See what became of an add."""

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

    def _get(self, run_id: str) -> Call[Run]:
        return self._api.call(f"GET /v1/runs/{uuid_for_path(run_id, 'run_id')}", Run)
