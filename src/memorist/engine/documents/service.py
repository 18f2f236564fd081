"""Stores, reads, lists and deletes documents."""

from typing import Any

from memorist.engine import cursors, scoping
from memorist.engine.erasure.service import remind_to_scrub, scrub
from memorist.engine.masking import for_storage
from memorist.engine.memories.direct_writes import check_version, direct_origin
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork, Written, gone
from memorist.models.documents import (
    Document,
    DocumentInfo,
    DocumentListRequest,
    DocumentPage,
    DocumentPutRequest,
    DocumentReceipt,
    DocumentRequest,
)
from memorist.models.groups import Topic
from memorist.models.problems import Cause, Problem
from memorist.models.reads import TopicFilter
from memorist.models.scopes import CONVERSATION_ID
from memorist.storage.database.base import Transaction
from memorist.storage.queries import documents
from memorist.storage.queries.documents import StoredDocument
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import Body, Scope
from memorist.storage.queries.searchable import Encoded

_CURSOR = "d"


def put(caller: Caller, services: Services, sent: DocumentPutRequest) -> DocumentReceipt:
    # Imported late, so that a start does not wait for the Markdown parser.
    from memorist.engine.documents.chunker import Chunk, chunks_of
    from memorist.engine.documents.writer import NewDocument, with_name, write_document

    request = for_storage(services, caller, sent.user_id, sent)
    work = UnitOfWork(services, caller, request.user_id, request.group)
    body = Body(request.content, request.metadata or {}, request.tags or [])
    new, changed = NewDocument(request.name, request.format, body, list[Chunk](), {}), list[str]()

    def prepare() -> None:
        with services.database.read() as tx:
            scope, known = _locate(tx, caller, services, request)
            caller.check_writable([scope.topic])
            _check_version(request, known)
            stored: dict[str, Encoded] = documents.encoded_chunks(tx, known.row) if known else {}
        new.chunks.extend(chunks_of(request.content, request.format))
        changed.extend(dict.fromkeys(chunk.content for chunk in new.chunks if chunk.content not in stored))
        encoded = with_name(request.name, services.encoder.encode_all(changed))
        new.encoded.update(stored | dict(zip(changed, encoded, strict=True)))

    def perform(tx: Transaction) -> Written[DocumentReceipt]:
        scope, known = _locate(tx, caller, services, request, work)
        _check_version(request, known)
        origin = direct_origin(tx, scope.group, work.user_id, request.all_properties.get(CONVERSATION_ID))
        saved = write_document(tx, scope, origin, new, known, services.clock())
        counts = {"version": saved.version, "chunks": saved.chunks, "embedded": len(changed)}
        return Written([saved.row, counts], DocumentReceipt(**_fields(saved) | counts))

    def replay(tx: Transaction, outcome: tuple[int, dict[str, int]]) -> DocumentReceipt:
        row, counts = outcome
        if (saved := documents.by_row(tx, row)) is None or not work.may_see(saved.user_id):
            raise gone()
        return DocumentReceipt(**_fields(saved) | counts)

    return work.once(["put document", sent], perform, replay, prepare)


def get(caller: Caller, services: Services, request: DocumentRequest) -> Document:
    with services.database.read() as tx:
        known = _required(request, *_locate(tx, caller, services, request))
        return Document(**_fields(known), content=documents.content_of(tx, known.row))


def delete(caller: Caller, services: Services, request: DocumentRequest) -> None:
    work = UnitOfWork(services, caller, request.user_id, request.group)

    def perform(tx: Transaction) -> Written[None]:
        documents.remove(tx, [_required(request, *_locate(tx, caller, services, request, work)).row])
        remind_to_scrub(tx, services)
        return Written(None, None)

    try:
        work.once(["delete document", request], perform, lambda tx, outcome: None)
    except Problem as problem:
        # It may be the retry of a deletion whose scrub failed, and must not say that the text is gone before it is.
        if problem.cause is Cause.DOCUMENT_NOT_FOUND:
            _scrub(services)
        raise
    _scrub(services)


def _scrub(services: Services) -> None:
    try:
        scrub(services)
    except Problem as problem:
        detail = f"The document is deleted, but may still be in the database's files, so retry. {problem.detail}"
        raise Problem(Cause.STORAGE_UNAVAILABLE, detail) from problem


def list_page(caller: Caller, services: Services, request: DocumentListRequest) -> DocumentPage:
    user_id, limit = services.user(caller, request.user_id), request.limit or cursors.PAGE_SIZE
    with services.database.read() as tx:
        group = scoping.find_group(tx, caller.project_id, request.group)
        readable = [name for name, topic in group.topics.items() if user_id or not topic.scoping.user_scoped]
        topics = [TopicFilter(name=name) for name in (readable if request.topic is None else [request.topic])]
        scopes = scoping.for_reading(group, topics, user_id, request.all_properties)
        found = documents.page(tx, scopes, cursors.row_before(request.cursor, _CURSOR), limit + 1)
    listed = [DocumentInfo(**_fields(document)) for document in found[:limit]]
    return DocumentPage(documents=listed, next_cursor=cursors.next_cursor(found, limit, _CURSOR))


def _locate(
    tx: Transaction, caller: Caller, services: Services, request: DocumentRequest, work: UnitOfWork | None = None
) -> tuple[Scope, StoredDocument | None]:
    """Return the scope that a request means, and its document if there is one. `work` locks it for a write."""
    group = scoping.find_group(tx, caller.project_id, request.group)
    user_id = services.user(caller, request.user_id)
    scope = scope_for(group, request.topic, user_id, request.all_properties)
    if work:
        work.touch(tx, [scope.topic])
    return scope, documents.find(tx, scope, request.name)


def scope_for(group: StoredGroup, topic_name: str | None, user_id: str | None, properties: dict[str, str]) -> Scope:
    """Return the scope of a document, or refuse a topic that cannot hold one."""
    topic = _default_topic(group, user_id) if topic_name is None else scoping.find_topic(group, topic_name)
    if topic.is_bounded:
        raise Problem(Cause.CONFLICTING_FIELDS, f"Topic {topic.topic_name!r} holds one memory, and no document")
    [scope] = scoping.for_writing(group, [topic], user_id, properties)
    return scope


def _default_topic(group: StoredGroup, user_id: str | None) -> Topic:
    """Choose the only topic that fits. A user's document is never shared unless the request names the topic."""
    roomy = [topic for topic in group.topics.values() if not topic.is_bounded]
    fitting = [topic for topic in roomy if topic.scoping.user_scoped == (user_id is not None)]
    if len(fitting) == 1:
        return fitting[0]
    if roomy and not fitting and user_id is None:
        raise Problem(Cause.MISSING_SCOPE, f"Group {group.name!r} has no shared topic, so give a user_id")
    fault = "Name a topic" if fitting or not roomy else "No topic is scoped by user, so name the topic to share it in"
    raise Problem(Cause.UNKNOWN_TOPIC, f"{fault}; group {group.name!r} has {', '.join(group.topics)}")


def _required(request: DocumentRequest, scope: Scope, known: StoredDocument | None) -> StoredDocument:
    if known is None:
        detail = f"There is no document {request.name!r} in this scope of topic {scope.topic.topic_name!r}"
        raise Problem(Cause.DOCUMENT_NOT_FOUND, detail)
    return known


def _check_version(request: DocumentPutRequest, known: StoredDocument | None) -> None:
    check_version(request.expected_version, known.version if known else 0, f"The document {request.name!r}")


def _fields(stored: StoredDocument) -> dict[str, Any]:
    fields = stored._asdict() | {"user_id": stored.user_id or None, "properties": stored.properties or None}
    return {name: fields[name] for name in DocumentInfo.model_fields}
