"""The interface that every type of step implements, and the state of the run that a step works on."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from memorist.models.base import Request
from memorist.models.groups import Step
from memorist.models.inputs import Input
from memorist.models.runs import CommittedOperations
from memorist.models.traces import TraceItem
from memorist.pipeline.chunking import Utterance
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Draft, Task
from memorist.storage.database.base import Transaction
from memorist.storage.queries.runs import StoredRun
from memorist.storage.queries.sources import Origin


@dataclass
class Execution:
    """The state of a run, or of a dry run, as it passes through its steps."""

    context: StepContext
    pending_tasks: list[Task]
    input: Input | None
    origin: Origin
    arrived_at: datetime
    preceding: Sequence[Utterance] = ()
    """The messages of the conversation that came just before the input."""
    found: int = 0
    """How many drafts extraction has made."""

    def enqueue_next(self, step: Step, drafts: list[Draft]) -> None:
        """Pass drafts to the steps that follow this one."""
        self.pending_tasks[:0] = [Task(step=name, drafts=drafts) for name in step.next]


class Progress(Protocol):
    """How a step stores its effects. They commit together with the run's progress, and that ends the worker's turn."""

    @property
    def run(self) -> StoredRun: ...

    def transaction(self) -> AbstractContextManager[Transaction]:
        """Open a write transaction, and check that the worker still holds the run's lease."""

    def checkpoint(self, tx: Transaction, operations: CommittedOperations | None = None) -> None:
        """Store the pending tasks and the traces, and release the lease."""


class StepHandler(Protocol):
    """A type of step."""

    config: type[Request] = Request
    """What the step's `config` may hold."""

    def run(self, execution: Execution, step: Step, task: Task, progress: Progress) -> None:
        """Carry out the step in a real run. By default it has no effects, and does what its preview does."""
        self.preview(execution, step, task)

    def topics_to_plan(self, step: Step, task: Task) -> set[str]:
        """Return the topics whose stored memories the step reads, to decide what to write."""
        return set()

    def preview(self, execution: Execution, step: Step, task: Task) -> list[TraceItem]:
        """Carry out the step without writing. Return the changes that a real run would make."""
        ...


class Transformation(StepHandler, Protocol):
    """A step that only turns drafts into other drafts."""

    def apply(self, context: StepContext, step: Step, drafts: list[Draft]) -> list[Draft]: ...

    def preview(self, execution: Execution, step: Step, task: Task) -> list[TraceItem]:
        context = execution.context
        with context.recording(step, [draft.shown() for draft in task.drafts]) as trace:
            context.quote_targets(task.drafts)
            drafts = self.apply(context, step, task.drafts)
            trace.output = [draft.shown() for draft in drafts]
        execution.enqueue_next(step, drafts)
        return []
