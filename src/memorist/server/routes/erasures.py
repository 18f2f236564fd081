from memorist.engine.erasure import service
from memorist.models.erasures import ErasureReceipt, ErasureRequest
from memorist.models.problems import Cause
from memorist.server.routes.common import Write, can_fail_with, router_for

router = router_for("Erasures", "/v1/erasures")


@router.post(
    "",
    openapi_extra=can_fail_with(Cause.MISSING_SCOPE),
    response_description="The data is erased. The receipt counts what was removed.",
)
async def erase(request: ErasureRequest, call: Write) -> ErasureReceipt:
    """Delete a user, a conversation or one message, with the memories and runs made from it. This cannot be undone.

    Queued runs and buffered items are deleted too, so nothing comes back afterwards. A summary that drew on the
    erased data is deleted at once, and a run rebuilds it from what remains. Erasing what does not exist gives
    counts of 0.
    """
    return await call(service.erase, request)
