"""Writes memories verbatim."""

from datetime import datetime, timedelta

from memorist.engine import scoping
from memorist.engine.direct_writes import as_written, body_of, check_version, direct_origin, texts_of
from memorist.engine.services import Caller, Services
from memorist.models.memories import PutItem, PutReply, PutRequest
from memorist.models.problems import Cause, Problem
from memorist.models.scopes import CONVERSATION_ID
from memorist.storage import conversations, field_sources, memories, sources, versions
from memorist.storage.database import Transaction
from memorist.storage.memories import Scope, StoredMemory, Text, When
from memorist.storage.sources import Origin, Share

# A caller's "now" may be a little ahead of the server's.
_CLOCK_SKEW = timedelta(minutes=5)
_NOT_IN_BODY = {"topic", "key", "expected_version", "valid_from", "created_at", "ttl_seconds", "message_ids"}


class Puts:
    def __init__(self, services: Services) -> None:
        self._services = services

    def put(self, caller: Caller, request: PutRequest) -> PutReply:
        user_id, properties = self._services.user(request.user_id), request.all_properties
        texts: list[Text] = []

        def prepare() -> None:
            texts.extend(texts_of(self._services, [item.content for item in request.items]))

        def perform(tx: Transaction) -> list[tuple[int, int]]:
            now, conversation_id = self._services.clock(), properties.get(CONVERSATION_ID)
            group = scoping.find_group(tx, caller.project_id, request.group)
            topics = [scoping.find_topic(group, item.topic) for item in request.items]
            scopes = scoping.for_writing(group, topics, user_id, properties)
            _check_keys(request.items, scopes)
            _check_messages(tx, caller, user_id, conversation_id, request.items)
            origin = direct_origin(tx, group, user_id, conversation_id)
            return [
                write_item(tx, origin, now, *each).as_read for each in zip(request.items, scopes, texts, strict=True)
            ]

        def present(tx: Transaction, written: list[tuple[int, int]]) -> PutReply:
            return PutReply(memories=as_written(tx, caller, request.group, user_id, written))

        return self._services.write_once(caller, ["put", request], perform, present, prepare)


def write_item(tx: Transaction, origin: Origin, now: datetime, item: PutItem, scope: Scope, text: Text) -> StoredMemory:
    lifetime = {"expires_at": now + timedelta(seconds=item.ttl_seconds)} if item.ttl_seconds else {}
    body = body_of(item.model_dump(exclude=_NOT_IN_BODY) | lifetime)
    for name, moment in (("valid_from", item.valid_from), ("created_at", item.created_at)):
        if moment and moment > now + _CLOCK_SKEW:
            raise Problem(Cause.FUTURE_FACT, f"{name} is {moment.isoformat()}, which is after now, {now.isoformat()}")
    if item.valid_from:
        text = text._replace(when=When(min(item.valid_from, now), now))
    known = memories.occupant(tx, scope, item.key)
    if known and known.has_expired(now):
        memories.remove(tx, [known.row])
        known = None
    subject = f"The memory {item.key or scope.topic.topic_name!r}"
    check_version(item.expected_version, known.version if known else 0, subject)
    # Whoever names the version, or rewrites a bounded topic, has read the text, and may be repeating it.
    builds_on = known.text_version if known and (item.expected_version or scope.topic.is_bounded) else None
    if known is None:
        memory = written = memories.create(tx, scope, item.key, body, text, now, created_at=item.created_at)
    elif item.valid_from and item.valid_from < min(known.valid_from, known.said_at):
        memory, written = versions.backfill(tx, known, body, text, now, builds_on=builds_on)
    else:
        is_dated = item.valid_from is not None
        memory = written = versions.revise(tx, known, body, text, now, builds_on=builds_on, is_dated=is_dated)
    origins = [origin._replace(message_id=message_id) for message_id in item.message_ids or ()] or [origin]
    has_changed_text = known is None or written.text_version > known.version
    share: Share = "text" if builds_on is None and len(origins) == 1 else "part" if has_changed_text else "echo"
    sources.link(tx, written, origins, share)
    field_sources.link(tx, written, origins, known.body if known and builds_on else None)
    return memory


def _check_keys(items: list[PutItem], scopes: list[Scope]) -> None:
    taken: dict[tuple[str, str | None], int] = {}
    for place, (item, scope) in enumerate(zip(items, scopes, strict=True)):
        name, is_bounded = scope.topic.topic_name, scope.topic.is_bounded
        if is_bounded and item.key is not None:
            raise Problem(Cause.CONFLICTING_FIELDS, f"items[{place}] has a key, but topic {name!r} holds one memory")
        if is_bounded or item.key is not None:
            if (first := taken.setdefault((name, item.key), place)) != place:
                raise Problem(Cause.CONFLICTING_FIELDS, f"items[{first}] and items[{place}] write the same memory")
        elif item.expected_version:
            raise Problem(Cause.CONFLICTING_FIELDS, f"items[{place}] has an expected_version, so it needs a key")


def _check_messages(
    tx: Transaction, caller: Caller, user_id: str | None, conversation_id: str | None, items: list[PutItem]
) -> None:
    """A memory that was written from a message must not arrive after that message's erasure."""
    if not (cited := list(dict.fromkeys(each for item in items for each in item.message_ids or ()))):
        return
    if conversation_id is None:
        raise Problem(Cause.MISSING_SCOPE, "message_ids need their conversation_id")
    log = conversations.find(tx, caller.project_id, user_id, conversation_id)
    found = conversations.messages_by_id(tx, log.row, cited) if log else {}
    if missing := [message_id for message_id in cited if message_id not in found]:
        raise Problem(Cause.MESSAGE_NOT_FOUND, f"Conversation {conversation_id!r} has no message {missing[0]!r}")
