"""`client.documents`"""

from collections.abc import Mapping, Sequence
from typing import Any

from memorist.client.calls import Call, Pages, Write, by_cursor, drop_none
from memorist.client.drivers import Resource, Session, operation, paged
from memorist.models import limits
from memorist.models.documents import Document, DocumentFormat, DocumentInfo, DocumentPage, DocumentReceipt


class Documents(Resource[Session]):
    """Store Markdown and plain text documents, which `recall` then quotes and cites."""

    @operation
    def put(
        self,
        name: str,
        content: str,
        *,
        user_id: str | None = None,
        topic: str | None = None,
        group: str | None = None,
        properties: Mapping[str, str] | None = None,
        conversation_id: str | None = None,
        format: DocumentFormat = "markdown",
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Call[DocumentReceipt]:
        """Store a document, or atomically replace the one with this name. Only the chunks that changed are embedded.

        Args:
            content: The whole text of the document, up to 1 MiB.
            conversation_id: The conversation in which the user gave you the document. Erasing that conversation
                removes the document.
            format: How to read the document's structure: as `"markdown"`, or as plain `"text"`.
            tags: Your own labels, which each chunk gets too, so that `where` can choose documents.
            metadata: Your own data about the document, such as its address. Each chunk gets it too.
            expected_version: Store only if the document is at this version. 0 means that it must not exist yet.

        Returns:
            The document's `version`, its number of `chunks`, and how many of those were `embedded`.

        Raises:
            ConflictError: The document is not at `expected_version`.
        """
        body = drop_none(name=name, content=content, user_id=user_id, topic=topic, group=group, properties=properties)
        body |= drop_none(conversation_id=conversation_id, format=format, tags=tags, metadata=metadata)
        body |= drop_none(expected_version=expected_version)
        return self._api.call("POST /v1/documents/put", DocumentReceipt, Write(idempotency_key), body=body)

    @operation
    def get(
        self,
        name: str,
        *,
        user_id: str | None = None,
        topic: str | None = None,
        group: str | None = None,
        properties: Mapping[str, str] | None = None,
    ) -> Call[Document]:
        """Read a document, with its whole text as it was stored.

        Raises:
            NotFoundError: No document has this name in this topic and scope.
        """
        body = drop_none(name=name, user_id=user_id, topic=topic, group=group, properties=properties)
        return self._api.call("POST /v1/documents/get", Document, body=body)

    @operation
    def list(
        self,
        *,
        user_id: str | None = None,
        topic: str | None = None,
        group: str | None = None,
        properties: Mapping[str, str] | None = None,
        limit: int = 20,
        cursor: str | None = None,
    ) -> Call[DocumentPage]:
        """List one page of documents, without their texts, the most recently created first.

        Args:
            topic: List only this topic's documents. Default: those of every shared topic and, with a `user_id`, that
                user's.
            limit: The maximum number of documents on the page, up to 100.

        Returns:
            The page's `documents`, and the `next_cursor` for the next page.
        """
        return self._page(drop_none(user_id=user_id, topic=topic, group=group, properties=properties), limit, cursor)

    @paged
    def iterate(
        self,
        *,
        user_id: str | None = None,
        topic: str | None = None,
        group: str | None = None,
        properties: Mapping[str, str] | None = None,
    ) -> Pages[DocumentInfo]:
        """Iterate over all the documents that `list` would return, fetching pages as they are needed."""
        scope = drop_none(user_id=user_id, topic=topic, group=group, properties=properties)
        return by_cursor(lambda cursor: self._page(scope, limits.RESULTS, cursor), lambda page: page.documents)

    @operation
    def delete(
        self,
        name: str,
        *,
        user_id: str | None = None,
        topic: str | None = None,
        group: str | None = None,
        properties: Mapping[str, str] | None = None,
        idempotency_key: str | None = None,
    ) -> Call[None]:
        """Permanently delete a document, with all its chunks.

        Raises:
            NotFoundError: No document has this name in this topic and scope.
        """
        body = drop_none(name=name, user_id=user_id, topic=topic, group=group, properties=properties)
        return self._api.call("POST /v1/documents/delete", None, Write(idempotency_key), body=body)

    def _page(self, scope: dict[str, Any], limit: int, cursor: str | None) -> Call[DocumentPage]:
        return self._api.call(
            "POST /v1/documents/list", DocumentPage, body=scope | drop_none(limit=limit, cursor=cursor)
        )
