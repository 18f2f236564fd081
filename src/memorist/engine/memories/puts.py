"""Writes memories verbatim."""

from dataclasses import fields
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from memorist.engine import scoping
from memorist.engine.masking import for_storage, told_in
from memorist.engine.memories.direct_writes import (
    body_of,
    check_version,
    direct_origin,
    present,
    replay_memories,
    texts_of,
)
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork, Written
from memorist.models.groups import is_summary
from memorist.models.memories import PutItem, PutReply, PutRequest
from memorist.models.problems import Cause, Problem
from memorist.models.scopes import CONVERSATION_ID
from memorist.pipeline.rules.classifier import Sample, mean_vector
from memorist.pipeline.rules.labels import labels_of
from memorist.storage.database.base import Transaction
from memorist.storage.queries import (
    conversations,
    field_sources,
    fingerprints,
    memories,
    retractions,
    sources,
    versions,
)
from memorist.storage.queries.conversations import StoredMessage
from memorist.storage.queries.memory_records import (
    Body,
    IndexedText,
    NewMemory,
    Precedence,
    Scope,
    Status,
    StoredMemory,
)
from memorist.storage.queries.sources import Contribution, Origin
from memorist.storage.queries.versions import Revision

# A caller's "now" may be a little ahead of the server's.
_CLOCK_SKEW = timedelta(minutes=5)


class _Overwrite(NamedTuple):
    revision: Revision
    valid_from: datetime | None
    origins: list[Origin]

    @property
    def is_backdated(self) -> bool:
        known = self.revision.memory
        return self.valid_from is not None and self.valid_from < min(known.valid_from, known.when.said_at)


def put(caller: Caller, services: Services, sent: PutRequest) -> PutReply:
    request = for_storage(services, caller, sent.user_id, sent)
    work = UnitOfWork(services, caller, request.user_id, request.group).attributed_to(request)
    user_id, properties = work.user_id, request.all_properties
    texts: list[IndexedText] = []
    told = told_in(services, sent)

    def prepare() -> None:
        texts.extend(texts_of(services, [item.content for item in request.items]))
        texts[:] = [_labelled(services, item, text) for item, text in zip(request.items, texts, strict=True)]

    def perform(tx: Transaction) -> Written[PutReply]:
        now, conversation_id = services.clock(), properties.get(CONVERSATION_ID)
        group = work.group(tx)
        topics = [scoping.find_topic(group, item.topic) for item in request.items]
        work.touch(tx, topics)
        scopes = scoping.for_writing(group, topics, user_id, properties)
        _check_keys(request.items, scopes)
        cited = _cited_messages(tx, caller, user_id, conversation_id, request.items)
        origin, written = direct_origin(tx, group, user_id, conversation_id), []
        fingerprints.add(tx, origin.speaker_row, conversation_id, told)
        for scope, of_scope in groupby(zip(scopes, request.items, texts, strict=True), key=itemgetter(0)):
            written += write_items(tx, origin, now, scope, [(item, text) for _, item, text in of_scope], cited)
        return Written([memory.row_version for memory in written], PutReply(memories=present(tx, work, written)))

    def replay(tx: Transaction, written: list[tuple[int, int]]) -> PutReply:
        return PutReply(memories=replay_memories(tx, work, written))

    return work.once(["put", sent], perform, replay, prepare)


def _labelled(services: Services, item: PutItem, text: IndexedText) -> IndexedText:
    """Read the subject of a memory that has a kind, so that a recall knows which requests it bears on."""
    if item.kind is None:
        return text
    sample = Sample(item.content, mean_vector(services.encoder, text.encoded.vectors))
    labels = labels_of(sample, text.when.said_at, may_instruct=True, kind=item.kind)
    return text._replace(subject=labels.subject, is_sensitive=labels.sensitive)


def write_items(
    tx: Transaction,
    origin: Origin,
    now: datetime,
    scope: Scope,
    items: list[tuple[PutItem, IndexedText]],
    cited: dict[str, StoredMessage] | None = None,
) -> list[StoredMemory]:
    """Write items of one scope that have distinct keys. The number of statements does not grow with the items."""
    existing = memories.with_keys(tx, scope, [item.key for item, _ in items if item.key is not None])
    if scope.topic.is_bounded and (only := memories.find_by_key_or_singleton(tx, scope, None)):
        existing = {None: only}
    retractions.remove_memories(tx, [known.row for known in existing.values() if known.has_expired(now)], now)
    written: dict[int, StoredMemory] = {}
    news: dict[int, NewMemory] = {}
    overwrites: dict[int, _Overwrite] = {}
    said = {message_id: message.as_origin(origin) for message_id, message in (cited or {}).items()}
    origins_of = [[said[message_id] for message_id in item.message_ids or ()] or [origin] for item, _ in items]
    for place, (item, text) in enumerate(items):
        known = existing.get(item.key)
        known = None if known and known.has_expired(now) else known
        check_version(
            item.expected_version, known.version if known else 0, f"The memory {item.key or scope.topic.topic_name!r}"
        )
        new = _as_new(item, text, now)
        if known:
            overwrites[place] = _Overwrite(_as_revision(scope, known, item, new), item.valid_from, origins_of[place])
        else:
            news[place] = new
    written |= zip(overwrites, _overwrite(tx, list(overwrites.values()), now), strict=True)
    if news:
        written |= zip(news, memories.create(tx, scope, list(news.values()), now), strict=True)
        links = [(written[place], origins_of[place]) for place in news]
        sources.link_new(tx, ((memory, origins, "text" if len(origins) == 1 else "part") for memory, origins in links))
        field_sources.link_new(tx, links)
    return [written[place] for place in range(len(items))]


def _as_new(item: PutItem, text: IndexedText, now: datetime) -> NewMemory:
    for name, moment in (("valid_from", item.valid_from), ("created_at", item.created_at)):
        if moment and moment > now + _CLOCK_SKEW:
            raise Problem(Cause.FUTURE_FACT, f"{name} is {moment.isoformat()}, which is after now, {now.isoformat()}")
    if item.valid_from:
        text = text._replace(when=Precedence(min(item.valid_from, now), now))
    lifetime = {"expires_at": now + timedelta(seconds=item.ttl_seconds)} if item.ttl_seconds else {}
    given = {field.name: getattr(item, field.name, None) for field in fields(Body)} | lifetime
    body = body_of(given | {"sensitive": text.is_sensitive if item.sensitive is None else item.sensitive})
    return NewMemory(item.key, body, text, created_at=item.created_at, status=Status(text.subject))


def _as_revision(scope: Scope, known: StoredMemory, item: PutItem, new: NewMemory) -> Revision:
    # Whoever names the version, or rewrites a bounded topic, has read the text, and may be repeating it.
    builds_on = known.text_version if item.expected_version or scope.topic.is_bounded else None
    is_dated, supersedes = item.valid_from is not None, not is_summary(scope.topic)
    return Revision(known, new.body, new.text, builds_on, is_dated, supersedes, new.status)


def _overwrite(tx: Transaction, overwrites: list[_Overwrite], now: datetime) -> list[StoredMemory]:
    """Add a version to each memory, and record its sources. Return the memories as they now are."""
    revised = iter(
        versions.revise(tx, [overwrite.revision for overwrite in overwrites if not overwrite.is_backdated], now)
    )
    current, links, field_links = [], [], []
    for overwrite in overwrites:
        (known, body, text, builds_on, *_), origins = overwrite.revision, overwrite.origins
        if overwrite.is_backdated and text:
            memory, written = versions.backfill(tx, known, body, text, now, builds_on=builds_on)
        else:
            memory = written = next(revised)
        is_whole, has_changed_text = builds_on is None and len(origins) == 1, written.text_version > known.version
        share: Contribution = "text" if is_whole else "part" if has_changed_text else "echo"
        current.append(memory)
        links.append((written, origins, share))
        field_links.append((written, origins, known.body if builds_on else None))
    sources.link(tx, links)
    field_sources.link(tx, field_links)
    return current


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


def _cited_messages(
    tx: Transaction, caller: Caller, user_id: str | None, conversation_id: str | None, items: list[PutItem]
) -> dict[str, StoredMessage]:
    """Read the messages that the items cite. A memory must not arrive after the erasure of its message."""
    if not (cited := list(dict.fromkeys(message_id for item in items for message_id in item.message_ids or ()))):
        return {}
    if conversation_id is None:
        raise Problem(Cause.MISSING_SCOPE, "message_ids need their conversation_id")
    log = conversations.find(tx, caller.project_id, user_id, conversation_id)
    found = conversations.messages_by_id(tx, log.row, cited) if log else {}
    if missing := [message_id for message_id in cited if message_id not in found]:
        raise Problem(Cause.MESSAGE_NOT_FOUND, f"Conversation {conversation_id!r} has no message {missing[0]!r}")
    return found
