from memorist.engine.conversations import append, excerpts, rewind, service
from memorist.models.conversations import (
    Appended,
    AppendRequest,
    ConversationListRequest,
    ConversationPage,
    MessageHits,
    MessageSearchRequest,
    Replay,
    ReplayRequest,
    RewindReceipt,
    RewindRequest,
)
from memorist.models.problems import Cause
from memorist.models.recall import ExcerptPage, ExcerptRequest
from memorist.server.routes.common import Read, Write, can_fail_with, router_for

router = router_for("Conversations", "/v1/conversations")

APPENDING = (
    Cause.EMPTY_CONTENT,
    Cause.SEQUENCE_CONFLICT,
    Cause.MESSAGE_CONFLICT,
    Cause.GONE,
    Cause.EMBEDDER_FAILED,
)
REMEMBERING = (
    Cause.MISSING_SCOPE,
    Cause.UNKNOWN_PROPERTY,
    Cause.UNKNOWN_GROUP,
    Cause.NO_ENTRY_STEP,
    Cause.BACKLOG_FULL,
)


@router.post(
    "/append",
    openapi_extra=can_fail_with(Cause.CONFLICTING_FIELDS, *APPENDING, *REMEMBERING),
    response_description="The messages as stored, each with its sequence number.",
)
async def append_messages(request: AppendRequest, call: Write) -> Appended:
    """Add messages to the end of a conversation's log, verbatim. The server numbers them from 1.

    They can be replayed and searched as soon as the reply comes. A message whose `id` is already in the
    log adds nothing. With `remember`, a run also extracts memories from the new messages.
    """
    return await call(append.append, request)


@router.post(
    "/rewind",
    openapi_extra=can_fail_with(Cause.SEQUENCE_CONFLICT),
    response_description="The counts of what was removed and undone.",
)
async def rewind_conversation(request: RewindRequest, call: Write) -> RewindReceipt:
    """Remove the messages after a sequence number, to edit a message, regenerate an answer or clear a chat.

    What only those messages taught is undone: a memory that they created is removed, one that they changed returns to
    its earlier text, and an unfinished run learns nothing from them. With `keep_memories`, only the messages go.
    """
    return await call(rewind.rewind, request)


@router.post(
    "/replay",
    openapi_extra=can_fail_with(Cause.CONFLICTING_FIELDS, Cause.MESSAGE_NOT_FOUND),
    response_description="The messages in order, and whether there are more.",
)
async def replay_conversation(request: ReplayRequest, call: Read) -> Replay:
    """Read a conversation's messages in order: from the start, `after` or `before` a message, or the `last` few.

    While `has_more` is true, go on with `after` set to the last sequence number that you got or, reading
    backwards, with `before` set to the first.
    """
    return await call(service.replay, request)


@router.post(
    "/excerpts",
    openapi_extra=can_fail_with(
        Cause.MISSING_SCOPE, Cause.UNKNOWN_PROPERTY, Cause.UNKNOWN_GROUP, Cause.CONFLICTING_FIELDS
    ),
    response_description="The messages that may be quoted, oldest first.",
)
async def read_conversation_excerpts(request: ExcerptRequest, call: Read) -> ExcerptPage:
    """Read the end of a conversation for a model, as a tool would. Unlike a replay, this follows the rules of recall.

    Secrets are masked. Messages that are out of scope, or that say what a deleted memory said, are left out.
    """
    return await call(excerpts.read_excerpts, request)


@router.post(
    "/search",
    openapi_extra=can_fail_with(Cause.MISSING_SCOPE, Cause.EMBEDDER_FAILED),
    response_description="The matching messages, best first.",
)
async def search_messages(request: MessageSearchRequest, call: Read) -> MessageHits:
    """Find the messages that best match a query, in one conversation or in all of a user's."""
    return await call(service.search, request)


@router.post(
    "/list",
    openapi_extra=can_fail_with(Cause.INVALID_CURSOR),
    response_description="One page of conversations, and the cursor of the next page.",
)
async def list_conversations(request: ConversationListRequest, call: Read) -> ConversationPage:
    """List a user's conversations, one page at a time, the most recently started first."""
    return await call(service.list_page, request)
