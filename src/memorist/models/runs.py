"""Runs: one input going through a pipeline."""

from datetime import datetime
from typing import Literal

from memorist.models.base import Reply, omitted
from memorist.models.inputs import InputType

RunStatus = Literal["running", "in_buffer", "completed", "failed"]


class RunReceipt(Reply):
    """The answer to an add: the input is on disk, and a run will process it."""

    run_id: str
    """The run's UUID."""
    status: RunStatus
    """`running` for a new run. A retried request gives the run's status by now."""
    error: str | None = omitted()
    """Why it failed, if it did."""


class CommittedOperation(Reply):
    """One change that a run made."""

    memory_id: str
    """The memory that it changed."""
    committed_at: datetime
    """When."""


class CommittedOperations(Reply):
    """The changes that a run has made. All are empty if it found nothing new."""

    created: list[CommittedOperation] = []
    """New memories."""
    updated: list[CommittedOperation] = []
    """Memories that got a new version."""
    deleted: list[CommittedOperation] = []
    """Memories that it removed."""


class Run(RunReceipt):
    """A run, and what it has done so far."""

    group_id: str
    """The UUID of its group."""
    user_id: str | None = omitted()
    """The user that the input came from."""
    input_type: InputType
    """The type of its input."""
    starting_step: int
    """The place of its extract step in the pipeline, from 1."""
    committed_operations: CommittedOperations
    """What it has changed."""
    created_at: datetime
    """When the input arrived."""
    updated_at: datetime
    """When it last made progress."""
