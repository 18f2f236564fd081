"""Takes due runs through their pipelines. It starts no thread: each home calls it in its own way."""

import logging
import traceback
from datetime import timedelta
from uuid import uuid4

from memorist.models.inputs import Input
from memorist.models.problems import Problem
from memorist.models.runs import CommittedOperations
from memorist.pipeline import commit, graph
from memorist.pipeline.drafts import Draft, StepContext, Task
from memorist.pipeline.extract import extract
from memorist.pipeline.transform import transform_with_context
from memorist.providers.clock import Clock
from memorist.search.encoding import Encoder
from memorist.storage import groups, runs
from memorist.storage.database import Database, Transaction
from memorist.storage.runs import StoredRun

LEASE = timedelta(seconds=15)
BACK_OFF_SECONDS = (1, 2, 4, 8)

log = logging.getLogger("memorist")


class _LeaseLost(Exception):
    """Another worker has taken the run over, or an erasure has changed or removed it."""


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
        """Work on the oldest run that is due. Returns whether there was one."""
        if (run := self._claim()) is None:
            return False
        try:
            self._advance(run)
        except _LeaseLost:
            pass
        except commit.StalePlan:
            with self._database.write() as tx:
                runs.change(tx, run, lease=None, due_at=self._clock())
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

    def _advance(self, run: StoredRun) -> None:
        """Steps without effects are not recorded: after a crash or a stale plan they are taken again."""
        with self._database.read() as tx:
            if (current := runs.by_row(tx, run.row)) is None or current.lease != run.lease:
                raise _LeaseLost
            group, payload = groups.by_id(tx, run.group_id), runs.payload(tx, run.row)
        renewed_at = self._clock()

        def keep_alive() -> None:
            nonlocal renewed_at
            if self._clock() - renewed_at > LEASE / 3:
                with self._database.write() as tx:
                    self._extend(tx, run)
                renewed_at = self._clock()

        context = StepContext(self._database, self._encoder, self._clock, group, run, keep_alive)
        steps = {step.id: step for step in group.pipeline.steps}
        agenda = [Task.model_validate(task) for task in payload.agenda]
        operations = CommittedOperations.model_validate(run.operations)

        def hand_on(step_id: str, drafts: list[Draft]) -> None:
            agenda[:0] = [Task(step=name, drafts=drafts) for name in steps[step_id].next]

        while agenda:
            task = agenda.pop(0)
            if steps[task.step].type == graph.COMMIT:
                texts = commit.prepare(context, task.drafts)
                with self._database.write() as tx:
                    self._extend(tx, run)
                    hand_on(task.step, commit.commit(tx, context, task.drafts, texts, operations))
                    self._record_progress(tx, run, agenda, operations)
            elif steps[task.step].type == graph.TRANSFORM:
                hand_on(task.step, transform_with_context(context, task.drafts))
            else:
                hand_on(task.step, extract(context, Input.model_validate(payload.input)))

    def _extend(self, tx: Transaction, run: StoredRun) -> None:
        if not runs.change(tx, run, due_at=self._clock() + LEASE):
            raise _LeaseLost

    def _record_progress(
        self, tx: Transaction, run: StoredRun, agenda: list[Task], operations: CommittedOperations
    ) -> None:
        runs.change(
            tx,
            run,
            agenda=[task.model_dump(mode="json") for task in agenda],
            operations=operations.model_dump(mode="json"),
            updated_at=self._clock(),
            **({} if agenda else {"status": "completed", "lease": None}),
        )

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
