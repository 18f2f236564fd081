from memorist.engine import changes
from memorist.models.changes import ChangeListRequest, ChangePage
from memorist.models.problems import Cause
from memorist.server.routes.common import Read, can_fail_with, router_for

router = router_for("Changes", "/v1/changes")


@router.post(
    "/list",
    openapi_extra=can_fail_with(Cause.INVALID_CURSOR, Cause.CURSOR_EXPIRED, Cause.CONFLICTING_FIELDS),
    response_description="The changes after the cursor, and the cursor to send next.",
)
async def list_changes(request: ChangeListRequest, call: Read) -> ChangePage:
    """Read what has changed since a cursor, oldest first: ids, kinds and times, never text.

    Poll with `cursor` set to the last `next_cursor`, and the same `user_id`. You then get every change once, in the
    order of the commits, whichever server made it. Changes are kept for seven days.
    """
    return await call(changes.list_page, request)
