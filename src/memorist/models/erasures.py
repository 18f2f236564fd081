"""Erasure of a user, a conversation or a message."""

from typing import Self

from pydantic import model_validator

from memorist.models.base import Reply, Request
from memorist.models.fields import Id, refusal
from memorist.models.problems import Cause


class ErasureRequest(Request):
    user_id: Id | None = None
    """The user. Alone, it erases all that the user has, in every group."""
    conversation_id: Id | None = None
    """One conversation of that user; or, without `user_id`, one that has no user."""
    message_id: Id | None = None
    """One message of that conversation."""

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.user_id is None and self.conversation_id is None:
            raise refusal(Cause.MISSING_SCOPE, "Give user_id, conversation_id or both")
        if self.message_id is not None and self.conversation_id is None:
            raise refusal(Cause.MISSING_SCOPE, "message_id needs its conversation_id")
        # An unset variable must not widen the erasure of one message to a conversation, or a whole user.
        for narrowing in ("conversation_id", "message_id"):
            if narrowing in self.model_fields_set and getattr(self, narrowing) is None:
                raise refusal(Cause.INVALID_ID, f"{narrowing} is null; give it a value or leave it out")
        return self


class ErasureReceipt(Reply):
    """What an erasure removed."""

    memories: int
    """Memories removed, each with all its versions."""
    revised: int
    """Memories that stay, but lost some versions, or their metadata and tags."""
    conversations: int
    """Conversations removed."""
    messages: int
    """Messages removed from logs."""
    runs: int
    """Runs removed, finished or not; for one message, the runs that it was taken out of."""
    buffered: int
    """Items taken out of buffers."""
    rebuilds: list[str]
    """The ids of the runs that make summaries and merged facts again, from what remains."""
