"""The context call: what a model should be told, within a budget of tokens."""

from typing import Annotated, Any

from pydantic import Field, StrictBool

from memorist.models import limits
from memorist.models.base import Reply
from memorist.models.fields import Counter, Id, Time
from memorist.models.memories import Memory
from memorist.models.messages import Message, UserMessage
from memorist.models.reads import HalfLife, MinSimilarity, ReadRequest
from memorist.models.recall import Excerpt
from memorist.models.tokens import Counting


class ContextRequest(ReadRequest):
    max_tokens: Counter
    """The token budget for the response's `messages`."""
    conversation_id: Id | None = None
    """The conversation whose summary and turns to include. Without it, the context has only memories."""
    query: UserMessage | None = None
    """The user's message, as text or content parts. Default: the user's latest turn, if it is among the last 20."""
    limit: Annotated[int, Field(strict=True, ge=0, le=limits.RECALLED)] | None = None
    """The maximum number of relevant memories and past messages. Default: as many as fit. `where` and `half_life_days`
    apply only to these."""
    recent_turns: Annotated[int, Field(strict=True, ge=0, le=limits.REPLAY_PAGE)] = 10
    """How many of the latest turns to include even if the summary covers them."""
    half_life_days: HalfLife | None = None
    """Rank unused memories lower (time decay): a memory is half faded after this many days. Default: no decay."""
    min_similarity: MinSimilarity | None = None
    """The relevance threshold: `auto`, or the lowest cosine similarity to the query. Default: `auto`."""
    past_conversations: StrictBool = True
    """Whether to quote past messages that are not in `turns`. With `topics` or `where`, no message is quoted."""
    asked_at: Time | None = None
    """When the query was asked, in the user's time zone. "Last month" counts from this time. Default: now, in UTC."""
    counting: Counting = "estimate"
    """How tokens are counted. `estimate` errs on the high side. `bytes` counts each byte, which is safe for any
    text."""


class LeftOut(Reply):
    """What did not fit into a context's token budget."""

    pinned: int
    """The number of pinned memories that were left out."""
    summary: bool
    """Whether the conversation has a summary that was left out."""
    memories: int
    """The number of relevant memories and past messages that were found, up to `limit`, but left out."""
    turns: int
    """The number of turns that are in neither the summary nor `turns`. At 0, the whole conversation is covered."""


class Context(Reply):
    """Chat messages to send to an LLM, and the memories and turns that they were made from."""

    messages: list[dict[str, Any]]
    """The messages to send to the LLM: the summary, the turns, and the text of a recall in the user's turn. None is a
    system message."""
    tokens: int
    """The size of `messages` in tokens. It is never more than `max_tokens`."""
    pinned: list[Memory]
    """The pinned memories, the most important first."""
    summary: Memory | None
    """The summary of the conversation, if it has one."""
    summarised_through: int
    """The sequence number of the last turn that the summary covers, or 0 if there is no summary."""
    memories: list[Memory]
    """The relevant memories, best match first."""
    excerpts: list[Excerpt] = []
    """The past messages that the recalled text quotes, best match first."""
    turns: list[Message]
    """The recent turns, and any earlier turns that the summary does not cover, oldest first."""
    left_out: LeftOut
    """What did not fit into the token budget."""
