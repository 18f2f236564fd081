"""Runs: one input going through a pipeline."""

from datetime import datetime
from typing import Literal

from pydantic import StrictBool

from memorist.models.base import Reply, Request, omitted
from memorist.models.fields import Id, ResultLimit
from memorist.models.inputs import InputType
from memorist.models.scopes import ScopedRequest

RunStatus = Literal["running", "in_buffer", "completed", "failed", "discarded"]
Outcome = Literal["changed", "nothing_new", "nothing_to_keep"]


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


class Usage(Reply):
    """Tokens that the language model reported, over all attempts."""

    prompt_tokens: int = 0
    """Tokens that it read."""
    completion_tokens: int = 0
    """Tokens that it wrote."""


class Run(RunReceipt):
    """A run, and what it has done so far."""

    group_id: str
    """The UUID of its group."""
    user_id: str | None = omitted()
    """The user that the input came from."""
    conversation_id: str | None = omitted()
    """The conversation that the input came from."""
    input_type: InputType | Literal["buffer", "compression", "rebuild"]
    """The type of its input; or `buffer` for a flush, `compression`, or `rebuild` after an erasure."""
    starting_step: int
    """The place of its extract step, or its buffer, in the pipeline, from 1. 0 if it has neither."""
    committed_operations: CommittedOperations
    """What it has changed, and what the flushes that it fed have."""
    outcome: Outcome | None = omitted()
    """Once completed: `changed`; `nothing_new`, if all was known; or `nothing_to_keep`, if it found no fact."""
    usage: Usage
    """The tokens that it has used."""
    fed_by: list[str]
    """For a flush, the runs whose items it took."""
    flushed_by: list[str]
    """The flushes that have taken its items out of buffers."""
    created_at: datetime
    """When the input arrived."""
    updated_at: datetime
    """When it last made progress."""


class RunListRequest(Request):
    user_id: Id | None = None
    """List this user's runs. Without it, those that have no user are listed."""
    all_users: StrictBool = False
    """List everyone's runs, in place of a `user_id`."""
    group: str | None = None
    """Only this group's. Default: every group's."""
    conversation_id: Id | None = None
    """Only this conversation's."""
    status: RunStatus | None = None
    """Only those with this status."""
    limit: ResultLimit | None = None
    """The most on one page. Default: 20."""
    cursor: str | None = None
    """The `next_cursor` of the page before."""


class RunPage(Reply):
    """One page of a list of runs."""

    runs: list[Run]
    """Newest first."""
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last one."""


class FlushRequest(ScopedRequest):
    user_id: Id | None = None
    """Flush the buffers that hold this user's items. Without it, those of shared topics are flushed."""
    all_users: StrictBool = False
    """Flush everyone's buffers, in place of a `user_id`."""
    step: str | None = None
    """Only this buffer step's. Default: every one's."""


class Flushed(Reply):
    runs: list[RunReceipt]
    """A run for each buffer that was flushed. Empty if nothing was waiting."""
