"""Masks the secrets in requests: in all that is written, or only in what a run will read."""

from collections.abc import Iterable
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from memorist.engine import scoping
from memorist.engine.services import Caller, Services
from memorist.models.conversations import AppendRequest
from memorist.models.inputs import AddRequest, Input
from memorist.models.messages import ChatMessage, MessageInput
from memorist.models.problems import Problem
from memorist.models.scopes import CONVERSATION_ID
from memorist.pipeline.preceding import Body, before_overlap
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, partitions, runs
from memorist.storage.queries.conversations import StoredMessage
from memorist.text.secrets import LOOK_BACK, History, mask_model

T = TypeVar("T")


def mask_request(services: Services, caller: Caller, request: T) -> T:
    """Mask an argument of a use case that writes. With `everywhere`, every one passes through here."""
    masked: Any = request
    if isinstance(request, AppendRequest):
        rest = mask_model(request.model_copy(update={"messages": []}))
        masked = rest.model_copy(update={"messages": _masked_messages(services, caller, request)})
    elif isinstance(request, AddRequest):
        masked = request.model_copy(update={"input": _masked_input(services, caller, request)})
    elif isinstance(request, BaseModel):
        masked = mask_model(request)
    return cast(T, masked)


def messages_to_remember(services: Services, caller: Caller, request: AppendRequest) -> list[MessageInput]:
    """Return an append's messages as its run should read them. Call it outside any transaction."""
    return _masked_messages(services, caller, request) if services.masking == "memories" else request.messages


def input_to_remember(services: Services, caller: Caller, request: AddRequest) -> Input:
    """Return an add's input as its run should store it. Call it outside any transaction."""
    return _masked_input(services, caller, request) if services.masking == "memories" else request.input


def _masked_input(services: Services, caller: Caller, request: AddRequest) -> Input:
    """Mask added messages with those that the conversation had before, in its log and in its earlier runs."""
    alone = mask_model(request.input)
    if not (alone.conversation and (conversation_id := request.all_properties.get(CONVERSATION_ID))):
        return alone
    sent = [message.model_dump(mode="json") for message in alone.conversation.messages]
    with services.database.read_latest() as tx:
        user_id = services.user(caller, request.user_id)
        logged = _in_log(tx, caller.project_id, user_id, conversation_id, sent)
        added = _in_runs(tx, caller.project_id, request.group, user_id, conversation_id, sent)
    masked = alone
    for earlier in filter(None, [logged, added]):
        masked = mask_model(masked, asked=_history_of(earlier))
    return masked


def _in_log(
    tx: Transaction, project_id: str, user_id: str | None, conversation_id: str, sent: list[Body]
) -> list[Body]:
    if not (log := conversations.find(tx, project_id, user_id, conversation_id)):
        return []
    first_id = sent[0].get("id")
    own = conversations.messages_by_id(tx, log.row, [first_id]).get(first_id) if first_id else None
    bodies = _before(tx, log.row, own.sequence if own else log.last_sequence + 1)
    earlier = [bodies[sequence] for sequence in sorted(bodies)]
    return earlier if own else before_overlap(earlier, sent)


def _in_runs(
    tx: Transaction, project_id: str, group: str | None, user_id: str | None, conversation_id: str, sent: list[Body]
) -> list[Body]:
    try:
        partition = partitions.find(tx, project_id, scoping.find_group(tx, project_id, group).id, user_id)
    except Problem:
        return []  # The write itself reports an unknown group.
    found: list[Body] = []
    read = 0
    for earlier in runs.latest_messages(tx, partition.row, conversation_id) if partition else []:
        found = before_overlap(earlier, found + sent) + found
        if (read := read + len(earlier)) >= LOOK_BACK:
            break
    return found


def _masked_messages(services: Services, caller: Caller, request: AppendRequest) -> list[MessageInput]:
    """Mask each message with those before it in the log, so that a repeat is masked as it was the first time."""
    known: dict[str, StoredMessage] = {}
    place = caller.project_id, services.user(caller, request.user_id), request.conversation_id
    ids = [each.id for each in request.messages if each.id]
    with services.database.read_latest() as tx:
        bodies = {each.sequence: each.body for each in conversations.latest(tx, *place, LOOK_BACK)}
        end = max(bodies, default=0) + 1
        if bodies and ids and (log := conversations.find(tx, *place)):
            known = conversations.messages_by_id(tx, log.row, ids)
            repeated = {each.sequence: each.body for each in known.values()}
            for sequence in [each for each in repeated if each - 1 not in repeated]:
                bodies |= _before(tx, log.row, sequence)
            bodies |= repeated
    # The log may have lost a secret that the request still tells, and that a later message repeats.
    as_sent = bodies | {known[each.id].sequence: each.model_dump() for each in request.messages if each.id in known}
    history = _history_at(end, as_sent)
    first_read_with: dict[str | None, History] = {}
    masked = []
    for message in request.messages:
        if stored := known.get(message.id or ""):
            masked.append(_masked_repeat(message, stored, [bodies, as_sent]))
        elif message.id and message.id in first_read_with:
            masked.append(mask_model(message, asked=first_read_with[message.id]))
        else:
            masked.append(mask_model(message, asked=history))
            first_read_with[message.id] = history.copy()
            history.add(message.role, message.name, message.text)
    return masked


def _masked_repeat(message: MessageInput, stored: StoredMessage, logs: list[dict[int, Body]]) -> MessageInput:
    # If it was stored before masking was turned on, a masked copy would conflict with it.
    if _is_same(message, stored):
        return message
    for bodies in logs:
        if _is_same(masked := mask_model(message, asked=_history_at(stored.sequence, bodies)), stored):
            break
    return masked


def _before(tx: Transaction, conversation_row: int, sequence: int) -> dict[int, Body]:
    earlier = conversations.page_from(tx, conversation_row, sequence, LOOK_BACK, forwards=False)
    return {each.sequence: each.body for each in earlier}


def _history_at(sequence: int, bodies: dict[int, Body]) -> History:
    return _history_of(bodies[each] for each in sorted(bodies) if each < sequence)


def _history_of(bodies: Iterable[Body]) -> History:
    history = History()
    for body in list(bodies)[-LOOK_BACK:]:
        message = ChatMessage.model_validate(body)
        history.add(message.role, message.name, message.text)
    return history


def _is_same(message: MessageInput, stored: StoredMessage) -> bool:
    timeless = {"created_at": None}
    return message.model_dump(mode="json", exclude={"id"}) | timeless == stored.body | timeless
