"""Documents: long texts that are stored under a name, and searched and recalled as chunks."""

import json
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, model_validator

from memorist.models import limits
from memorist.models.base import Reply, omitted
from memorist.models.fields import Counter, Id, Metadata, ResultLimit, Tags, not_blank, refusal
from memorist.models.problems import Cause
from memorist.models.scopes import ScopedRequest

SECTION_SEPARATOR = " > "

DocumentFormat = Literal["markdown", "text"]
"""How a document's structure is read: as `"markdown"`, or as plain `"text"`, in which `#` starts no heading."""


def _within_document_limit(text: str) -> str:
    if (size := len(text.encode())) > limits.DOCUMENT_BYTES:
        raise refusal(Cause.TOO_LARGE, f"The document has {size:,} bytes; the limit is {limits.DOCUMENT_BYTES:,}")
    return text


DocumentContent = Annotated[str, AfterValidator(not_blank), AfterValidator(_within_document_limit)]


class Citation(Reply):
    """The place in a document that a chunk comes from."""

    name: str
    """The name of the document."""
    section: list[str]
    """The headings above the chunk, outermost first. Empty if there are none."""


class DocumentInfo(Reply):
    """A stored document, without its text."""

    name: str
    """Your own name for the document, unique within its topic and scope."""
    topic: str
    """The name of the document's topic."""
    user_id: str | None = omitted()
    """The user that the document belongs to. Absent in a shared topic."""
    properties: dict[str, str] | None = omitted()
    """The document's values for the properties that its topic is scoped by, if there are any."""
    format: DocumentFormat
    """How the document's structure was read."""
    version: int
    """The version number. It rises with each change, from 1 or from the last number that its name has had."""
    chunks: int
    """The number of chunks that the document was cut into."""
    tags: list[str]
    """Your own labels, which each chunk has too."""
    metadata: dict[str, Any]
    """Your own data about the document, which each chunk has too."""
    created_at: datetime
    """When the first version was stored."""
    updated_at: datetime
    """When this version was stored."""


class Document(DocumentInfo):
    """A stored document."""

    content: str
    """The whole text, as it was stored."""


class DocumentReceipt(DocumentInfo):
    """A document that was just stored, and how much work that took."""

    embedded: int
    """The number of chunks whose text was new, and so had to be embedded. The others kept their embeddings."""


class DocumentPage(Reply):
    """One page of a list of documents."""

    documents: list[DocumentInfo]
    """The documents, the most recently created first."""
    next_cursor: str | None
    """The `cursor` to send for the next page. Null on the last page."""


class DocumentRequest(ScopedRequest):
    name: Id
    """Your own name for the document, such as its file's path. Recall cites the document by this name."""
    topic: str | None = None
    """The name of the document's topic. Default: with a `user_id`, the group's only topic that is scoped by user, and
    otherwise its only shared topic."""


class DocumentPutRequest(DocumentRequest):
    content: DocumentContent
    """The whole text of the document."""
    format: DocumentFormat = "markdown"
    """How to read the document's structure."""
    tags: Tags | None = None
    """Your own labels, which each chunk gets too, so that `where` can choose documents."""
    metadata: Metadata | None = None
    """Your own data about the document, such as its address. Each chunk gets it too."""
    expected_version: Counter | None = None
    """Store only if the document is at this version. 0 means that it must not exist yet."""

    @model_validator(mode="after")
    def _small_labels(self) -> Self:
        labels = json.dumps([self.tags, self.metadata], ensure_ascii=False, separators=(",", ":"))
        if (size := len(labels.encode())) > (limit := limits.DOCUMENT_LABEL_BYTES):
            raise refusal(Cause.TOO_LARGE, f"The tags and metadata have {size:,} bytes; the limit is {limit:,}")
        return self


class DocumentListRequest(ScopedRequest):
    topic: str | None = None
    """List only this topic's documents. Default: those of every shared topic and, with a `user_id`, that user's."""
    limit: ResultLimit | None = None
    """The maximum number of documents on the page. Default: 20."""
    cursor: str | None = None
    """The `next_cursor` of the previous page."""
