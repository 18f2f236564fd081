"""Appends to conversations, and reads them back."""

import json
from functools import partial
from operator import and_
from typing import Any, NamedTuple
from uuid import uuid4

from memorist.engine import cursors
from memorist.engine.masking import messages_to_remember
from memorist.engine.memories.reads import SEARCH_RESULTS
from memorist.engine.presenting import as_message
from memorist.engine.runs import commands
from memorist.engine.runs.reports import receipt
from memorist.engine.searching import searching
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork, Written, gone
from memorist.models.conversations import (
    Appended,
    AppendRequest,
    Conversation,
    ConversationListRequest,
    ConversationPage,
    MessageHits,
    MessageSearchRequest,
    Replay,
    ReplayRequest,
)
from memorist.models.filters import bounds_of
from memorist.models.inputs import ConversationInput, Input
from memorist.models.messages import MessageHit, MessageInput, as_original, searchable_text
from memorist.models.problems import Cause, Problem
from memorist.models.times import microseconds
from memorist.search.encoding import Query
from memorist.search.index.segment import Mask, Segment
from memorist.search.messages import rank_messages
from memorist.search.ranking.candidates import CandidateSet
from memorist.search.ranking.scoring import Hit
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, partitions
from memorist.storage.queries.conversations import NewMessage, StoredConversation, StoredMessage
from memorist.storage.queries.runs import by_row as run_by_row
from memorist.storage.queries.searchable import Encoded, MessageLabel

REPLAY_MESSAGES = 100


class _Searched(NamedTuple):
    segments: list[Segment]
    masks: list[Mask]


class Conversations:
    def __init__(self, services: Services) -> None:
        self._services = services

    def append(self, caller: Caller, request: AppendRequest) -> Appended:
        services, work = self._services, UnitOfWork(self._services, caller, request.user_id, request.group)
        sent = [message.model_copy(update={"id": message.id or str(uuid4())}) for message in request.messages]
        ids = [str(message.id) for message in sent]
        encoded: dict[str, Encoded] = {}
        masked: dict[str, MessageInput] = {}

        def prepare() -> None:
            texts = [searchable_text(message) for message in sent]
            encoded.update(zip(ids, services.encoder.encode_all(texts), strict=True))
            if request.remember:
                to_remember = zip(ids, messages_to_remember(services, caller, request), strict=True)
                masked.update((key, message.model_copy(update={"id": key})) for key, message in to_remember)

        def perform(tx: Transaction) -> Written[Appended]:
            now = services.clock()
            log = conversations.ensure(tx, caller.project_id, work.user_id, request.conversation_id, now)
            named = [message.id for message in request.messages if message.id]
            stored = conversations.messages_by_id(tx, log.row, named if log.last_sequence else [])
            new = _new_among(sent, stored)
            run = None
            if _may_write(request, log, stored, has_new=bool(new)):
                if request.remember and new:
                    given = Input(conversation=ConversationInput(messages=[masked[key] for key in new]))
                    run = commands.queue(tx, work, request, given)
                scope = conversations.scope_of(work.group_name, request.all_properties) if run else None
                rows = [
                    NewMessage(
                        sequence,
                        key,
                        {"created_at": now.isoformat()} | _body(message),
                        encoded[key],
                        run.id if run else None,
                        scope,
                    )
                    for sequence, (key, message) in enumerate(new.items(), log.last_sequence + 1)
                ]
                stored |= conversations.add_messages(tx, log, rows)
                metadata = log.metadata if request.metadata is None else request.metadata
                conversations.update_end(tx, log.row, log.last_sequence + len(rows), metadata, now)
            reply = Appended(
                messages=[as_message(stored[key]) for key in ids],
                run_id=run.id if run else None,
                status="running" if run else None,
            )
            return Written({"messages": [stored[key].row for key in ids], "run": run and run.row}, reply)

        return work.once(["append", request], perform, _appended, prepare)

    def replay(self, caller: Caller, request: ReplayRequest) -> Replay:
        limit = min(size for size in (request.limit or request.last or REPLAY_MESSAGES, request.last) if size)
        forwards = request.before is None and request.last is None
        with self._services.database.read() as tx:
            user_id = self._services.user(caller, request.user_id)
            log, after = conversations.find(tx, caller.project_id, user_id, request.conversation_id), request.after
            if named := request.from_message_id:
                if not (first := log and conversations.messages_by_id(tx, log.row, [named]).get(named)):
                    raise Problem(
                        Cause.MESSAGE_NOT_FOUND, f"Conversation {request.conversation_id!r} has no message {named!r}"
                    )
                after = first.sequence - 1
            if log is None:
                return Replay(messages=[], has_more=False, metadata={})
            start = log.last_sequence + 1 if request.last else request.before or after or 0
            found = conversations.page_from(tx, log.row, start, limit + 1, forwards=forwards)
        page = sorted(found[:limit], key=lambda message: message.sequence)
        messages, has_more = list(map(as_message, page)), len(found) > limit
        for message in messages if request.originals else ():
            message.original = as_original(message)
        return Replay(messages=messages, has_more=has_more, metadata=log.metadata, last_sequence=log.last_sequence)

    def search(self, caller: Caller, request: MessageSearchRequest) -> MessageHits:
        find = partial(self._searched, caller, request)
        with searching(self._services, request.query, request.asked_at, find) as (tx, found, parsed):
            hits = rank_messages(CandidateSet(*found), *parsed, request.limit or SEARCH_RESULTS)
            stored = conversations.messages_by_row(tx, [hit.row for hit in hits])
        return MessageHits(messages=[_hit(stored[hit.row], hit, request.explain) for hit in hits if hit.row in stored])

    def list_page(self, caller: Caller, request: ConversationListRequest) -> ConversationPage:
        user_id, limit = self._services.user(caller, request.user_id), request.limit or cursors.PAGE_SIZE
        before = cursors.row_before(request.cursor, "c")
        with self._services.database.read() as tx:
            partition = partitions.find(tx, caller.project_id, partitions.MESSAGES, user_id)
            found = conversations.newest(tx, partition.row, limit + 1, before) if partition else []
        return ConversationPage(
            conversations=[Conversation.model_validate({**log._asdict(), "user_id": user_id}) for log in found[:limit]],
            next_cursor=cursors.next_cursor(found, limit, "c"),
        )

    def _searched(self, caller: Caller, request: MessageSearchRequest, tx: Transaction, query: Query) -> _Searched:
        user_id, named = self._services.user(caller, request.user_id), request.conversation_id
        partition = partitions.find(tx, caller.project_id, partitions.MESSAGES, user_id)
        only = None if named is None else conversations.find(tx, caller.project_id, user_id, named)

        def is_wanted(label: MessageLabel) -> bool:
            is_in_scope = only is None or label.conversation_row == only.row
            return is_in_scope and (request.roles is None or label.role in request.roles)

        if partition is None or (named is not None and only is None):
            return _Searched([], [])
        segments = self._services.indexes.segments(tx, "messages", partition, query)
        masks = [segment.candidates(is_wanted, 0) for segment in segments]
        for compare, bound in bounds_of(request.created_at):
            in_span = (compare(segment.trait("moment"), microseconds(bound)) for segment in segments)
            masks = list(map(and_, masks, in_span))
        return _Searched(segments, masks)


def _body(message: MessageInput) -> dict[str, Any]:
    return message.model_dump(mode="json", exclude={"id"})


def _new_among(sent: list[MessageInput], known: dict[str, StoredMessage]) -> dict[str, MessageInput]:
    """Return the messages that the log lacks. A repeat must match in all but its time, which a retry may set anew."""

    def essence(body: dict[str, Any]) -> str:
        return json.dumps(body | {"created_at": None}, sort_keys=True)

    seen = {message_id: essence(message.body) for message_id, message in known.items()}
    new = {}
    for message in sent:
        message_id, said = str(message.id), essence(_body(message))
        if message_id not in seen:
            seen[message_id], new[message_id] = said, message
        elif seen[message_id] != said:
            raise Problem(Cause.MESSAGE_CONFLICT, f"The id {message_id!r} belongs to a different message")
    return new


def _may_write(
    request: AppendRequest, log: StoredConversation, known: dict[str, StoredMessage], *, has_new: bool
) -> bool:
    """Check `expected_last_sequence`. False for the retry of an append that succeeded: it changes nothing."""
    expected = request.expected_last_sequence
    if expected is None or expected == log.last_sequence:
        return has_new or request.metadata is not None
    if known and not has_new and max(message.sequence for message in known.values()) > expected:
        return False
    raise Problem(Cause.SEQUENCE_CONFLICT, f"The conversation ends at sequence {log.last_sequence}, not {expected}")


def _appended(tx: Transaction, outcome: dict[str, Any]) -> Appended:
    stored = conversations.messages_by_row(tx, outcome["messages"])
    if not stored.keys() >= set(outcome["messages"]):
        raise gone()
    # By a late retry, the run may have passed its retention.
    run = receipt(tx, outcome["run"]) if outcome["run"] and run_by_row(tx, outcome["run"]) else None
    return Appended(
        messages=[as_message(stored[row]) for row in outcome["messages"]],
        run_id=run.run_id if run else None,
        status=run.status if run else None,
    )


def _hit(stored: StoredMessage, hit: Hit, explain: bool) -> MessageHit:
    place: dict[str, Any] = {
        "id": stored.id,
        "sequence": stored.sequence,
        "conversation_id": stored.conversation_id,
    }
    return MessageHit(score=hit.score, score_parts=hit.parts if explain else None, **place, **stored.body)
