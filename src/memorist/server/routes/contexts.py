from memorist.engine.recall import context
from memorist.models.context import Context, ContextRequest
from memorist.models.problems import Cause
from memorist.server.routes.common import Read, can_fail_with, router_for
from memorist.server.routes.memories import FILTERED

router = router_for("Context", "/v1/context")


@router.post(
    "",
    openapi_extra=can_fail_with(*FILTERED, Cause.EMBEDDER_FAILED),
    response_description="The messages to send to the LLM, and what went into them.",
)
async def build_context(request: ContextRequest, call: Read) -> Context:
    """Build a prompt's messages: the conversation's summary, its turns, and then the text of a recall.

    The prompt never exceeds `max_tokens`. No turn is cut: what does not fit is counted in `left_out`.
    """
    return await call(context.build_context, request)
