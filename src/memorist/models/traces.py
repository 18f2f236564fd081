"""What happened at each step of a run, or would in a dry run."""

from datetime import datetime
from typing import Any, Literal

from memorist.models.base import Reply, omitted
from memorist.models.runs import Usage

Action = Literal["create", "update", "supersede", "leave", "buffer"]


class TraceItem(Reply):
    """A text on its way through a pipeline."""

    content: str
    """The text. With the action `update` or `supersede`, the memory's new text."""
    topic: str | None = omitted()
    """Its topic, once it has one."""
    action: Action | None = omitted()
    """What the step decided to do with it, or did."""
    memory_id: str | None = omitted()
    """The stored memory that the action concerns."""


class ModelCall(Reply):
    """One question to the language model."""

    instructions: str
    """The system message."""
    prompt: str
    """The user message: the data, as JSON."""
    reply: str | None = None
    """The raw reply, or the body of the server's error. None if nothing came."""


class StepTrace(Reply):
    """One step, as it was taken. A retried step has one of these for each attempt."""

    step: str
    """The step's id."""
    type: str
    """The step's type."""
    started_at: datetime
    """When it began."""
    seconds: float
    """How long it took."""
    error: str | None = omitted()
    """Why it failed, if it did."""
    input: list[TraceItem] = []
    """What went in."""
    output: list[TraceItem] = []
    """What came out."""
    model_calls: list[ModelCall] = []
    """What the language model was asked, and what it answered."""
    is_redacted: bool = False
    """Whether its text is gone, because it held something that was deleted or erased."""


class RunTrace(Reply):
    """A run's input, and its way through the pipeline."""

    input: dict[str, Any] | None
    """The input as it was sent. None for a flush, a compression or a rebuild."""
    steps: list[StepTrace]
    """In the order that they were taken."""


class DryRun(Reply):
    """What an add would do. Nothing was stored."""

    changes: list[TraceItem]
    """What would be committed, left as it is, or put in a buffer."""
    steps: list[StepTrace]
    """The steps that led there."""
    usage: Usage
    """The tokens that this took."""
