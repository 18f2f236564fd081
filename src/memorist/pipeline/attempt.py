"""One worker's turn at one run, under a lease."""

from datetime import timedelta

from memorist.models.inputs import Input
from memorist.models.problems import Cause, Problem
from memorist.models.runs import CommittedOperations
from memorist.pipeline import commit, graph, pieces
from memorist.pipeline.drafts import Draft, StepContext, Task
from memorist.pipeline.extract import extract
from memorist.pipeline.transform import transform_with_context
from memorist.providers.clock import Clock
from memorist.search.encoding import Encoder
from memorist.storage import groups, runs
from memorist.storage.database import Database, Transaction
from memorist.storage.runs import StoredRun

LEASE = timedelta(seconds=15)
MOST_REPLANS = 5


class LeaseLost(Exception):
    """Another worker has taken the run over, or an erasure has changed or removed it."""


class Attempt:
    def __init__(self, database: Database, encoder: Encoder, clock: Clock, run: StoredRun) -> None:
        with database.read() as tx:
            if (current := runs.by_row(tx, run.row)) is None or current.lease != run.lease:
                raise LeaseLost
            group, payload = groups.by_id(tx, run.group_id), runs.payload(tx, run.row)
        self._database, self._clock, self._run = database, clock, run
        self._context = StepContext(database, encoder, clock, group, run, self._keep_alive)
        self._steps = {step.id: step for step in group.pipeline.steps}
        self._input = payload.input
        self._agenda = [Task.model_validate(task) for task in payload.agenda]
        self._operations = CommittedOperations.model_validate(run.operations)
        self._leased_until = clock() + LEASE

    def advance(self) -> None:
        """Take steps up to the next commit, then give the run back, so that a long one lets others in.

        Steps without effects are not recorded: after a crash they are taken again.
        """
        while self._steps[(task := self._agenda.pop(0)).step].type != graph.COMMIT:
            if self._steps[task.step].type == graph.TRANSFORM:
                self._hand_on(task, transform_with_context(self._context, task.drafts))
                continue
            piece, rest = pieces.piece_at(Input.model_validate(self._input), task.position)
            if rest:
                self._agenda.append(Task(step=task.step, position=rest))
            self._hand_on(task, extract(self._context, piece))
        self._commit(task)

    def _commit(self, task: Task) -> None:
        drafts, is_stale = task.drafts, any(draft.needs_plan and not draft.plan for draft in task.drafts)
        for _ in range(MOST_REPLANS):
            if is_stale:
                drafts = transform_with_context(self._context, drafts)
            texts = commit.prepare(self._context, drafts)
            operations = self._operations.model_copy(deep=True)
            try:
                with self._database.write() as tx:
                    self._extend(tx)
                    self._hand_on(task, commit.commit(tx, self._context, drafts, texts, operations))
                    return self._record_progress(tx, operations)
            except commit.StalePlan:
                is_stale = True
        raise Problem(Cause.VERSION_CONFLICT, "The memories that this run concerns kept changing under it")

    def _hand_on(self, task: Task, drafts: list[Draft]) -> None:
        self._agenda[:0] = [Task(step=name, drafts=drafts) for name in self._steps[task.step].next]

    def _keep_alive(self) -> None:
        if self._leased_until - self._clock() < LEASE * 2 / 3:
            with self._database.write() as tx:
                self._extend(tx)

    def _extend(self, tx: Transaction) -> None:
        self._leased_until = self._clock() + LEASE
        if not runs.change(tx, self._run, due_at=self._leased_until):
            raise LeaseLost

    def _record_progress(self, tx: Transaction, operations: CommittedOperations) -> None:
        now = self._clock()
        runs.change(
            tx,
            self._run,
            agenda=[task.model_dump(mode="json") for task in self._agenda],
            operations=operations.model_dump(mode="json"),
            status="running" if self._agenda else "completed",
            lease=None,
            failures=0,
            due_at=now,
            updated_at=now,
        )
