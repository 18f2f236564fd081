"""Erasure of a user, a conversation or a message."""

from typing import Self

from pydantic import model_validator

from memorist.models.base import Reply, Request
from memorist.models.fields import Id, refusal
from memorist.models.problems import Cause


class ErasureRequest(Request):
    user_id: Id | None = None
    """The user to erase. Given alone, it erases all of the user's data, in every group."""
    conversation_id: Id | None = None
    """Erase only this conversation of the user. Without `user_id`, it names a conversation that has no user."""
    message_id: Id | None = None
    """Erase only this message of the conversation."""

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
    """The counts of what an erasure removed."""

    memories: int
    """The number of memories removed, each with all its versions."""
    revised: int
    """The number of memories that remain, but lost some versions, or their metadata and tags."""
    conversations: int
    """The number of conversations removed."""
    messages: int
    """The number of messages removed from conversations."""
    documents: int = 0
    """The number of documents removed, each with all its chunks."""
    runs: int
    """The number of runs removed, finished or not. For one message, the number of runs that it was removed from."""
    buffered: int
    """The number of items removed from buffers."""
    rebuilds: list[str]
    """The ids of the runs that rebuild summaries and merged facts from the data that remains."""
