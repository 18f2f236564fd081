from memorist.engine.documents import service
from memorist.models.documents import (
    Document,
    DocumentListRequest,
    DocumentPage,
    DocumentPutRequest,
    DocumentReceipt,
    DocumentRequest,
)
from memorist.models.problems import Cause
from memorist.server.routes.common import SCOPED, Read, Write, can_fail_with, router_for

router = router_for("Documents", "/v1/documents")


@router.post(
    "/put",
    openapi_extra=can_fail_with(
        *SCOPED, Cause.EMPTY_CONTENT, Cause.VERSION_CONFLICT, Cause.GONE, Cause.EMBEDDER_FAILED
    ),
    response_description="The document as stored, without its text, and how many chunks were embedded.",
)
async def put_document(request: DocumentPutRequest, call: Write) -> DocumentReceipt:
    """Store a Markdown or plain text document under a name, for one user or in a shared topic.

    The document is cut into chunks, which recall cites as soon as the reply comes. A document with the same name is
    replaced atomically, and only the chunks that changed are embedded again.
    """
    return await call(service.put, request)


@router.post(
    "/get",
    openapi_extra=can_fail_with(*SCOPED, Cause.DOCUMENT_NOT_FOUND),
    response_description="The document, with its text.",
)
async def get_document(request: DocumentRequest, call: Read) -> Document:
    """Read a document by its name, with its whole text as it was stored."""
    return await call(service.get, request)


@router.post(
    "/list",
    openapi_extra=can_fail_with(*SCOPED, Cause.INVALID_CURSOR),
    response_description="One page of documents, and the cursor of the next page.",
)
async def list_documents(request: DocumentListRequest, call: Read) -> DocumentPage:
    """List a group's shared documents and a user's own, one page at a time, the most recently created first."""
    return await call(service.list_page, request)


@router.post(
    "/delete",
    status_code=204,
    openapi_extra=can_fail_with(*SCOPED, Cause.DOCUMENT_NOT_FOUND),
    response_description="The document is deleted.",
)
async def delete_document(request: DocumentRequest, call: Write) -> None:
    """Permanently delete a document, with all its chunks."""
    await call(service.delete, request)
