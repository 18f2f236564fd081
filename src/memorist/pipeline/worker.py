"""Takes due runs through their pipelines. It starts no thread: each home calls it in its own way."""

import logging
import traceback
from datetime import timedelta
from uuid import uuid4

from memorist.models.problems import Problem
from memorist.pipeline.attempt import LEASE, Attempt, LeaseLost
from memorist.providers.clock import Clock
from memorist.search.encoding import Encoder
from memorist.storage import runs
from memorist.storage.database import Database
from memorist.storage.runs import StoredRun

BACK_OFF_SECONDS = (1, 2, 4, 8)

log = logging.getLogger("memorist")


class Worker:
    def __init__(self, database: Database, encoder: Encoder, clock: Clock) -> None:
        self._database = database
        self._encoder = encoder
        self._clock = clock

    def do_due(self) -> None:
        """Work until nothing is due."""
        while self.do_next():
            pass

    def do_next(self) -> bool:
        """Work on the run that has been due longest. Returns whether there was one."""
        if (run := self._claim()) is None:
            return False
        try:
            Attempt(self._database, self._encoder, self._clock, run).advance()
        except LeaseLost:
            pass
        except Exception as error:
            self._record_failure(run, error)
        return True

    def time_until_due(self) -> timedelta | None:
        """How long until a run is due, or None if none is queued."""
        with self._database.read() as tx:
            due_at = runs.next_due_at(tx)
        return None if due_at is None else max(due_at - self._clock(), timedelta(0))

    def _claim(self) -> StoredRun | None:
        # Look first, so that an idle worker never takes the write lock.
        if self.time_until_due() != timedelta(0):
            return None
        with self._database.write() as tx:
            now, lease = self._clock(), uuid4().hex
            if (run := runs.first_due(tx, now)) is None:
                return None
            runs.change(tx, run, lease=lease, due_at=now + LEASE)
            return run._replace(lease=lease)

    def _record_failure(self, run: StoredRun, error: Exception) -> None:
        # Only our own errors are known to be free of users' text.
        reason = error.detail if isinstance(error, Problem) else f"Internal error: {type(error).__name__}"
        trace = "" if isinstance(error, Problem) else "\n" + "".join(traceback.format_tb(error.__traceback__))
        log.warning("Attempt %d at run %s failed. %s%s", run.failures + 1, run.id, reason, trace)
        now = self._clock()
        if run.failures < len(BACK_OFF_SECONDS):
            outcome: dict[str, object] = {"due_at": now + timedelta(seconds=BACK_OFF_SECONDS[run.failures])}
        else:
            outcome = {"status": "failed", "error": reason}
        with self._database.write() as tx:
            runs.change(tx, run, lease=None, failures=run.failures + 1, updated_at=now, **outcome)
