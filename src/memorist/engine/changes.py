"""Reads the change feed. A cursor tells a reader that has fallen behind the log from one that has missed nothing."""

import hmac
import re
from datetime import datetime

from memorist.engine import cursors
from memorist.engine.services import Caller, Services
from memorist.models import limits
from memorist.models.changes import Change, ChangeListRequest, ChangePage
from memorist.models.problems import Cause, Problem
from memorist.storage.database.base import Transaction
from memorist.storage.queries import changes, groups
from memorist.storage.queries.changes import Extent, StoredChange

_CURSOR = re.compile("c_([0-9a-f]{1,15})_([0-9a-f]{8})_([0-9a-f]{8})")


def list_page(caller: Caller, services: Services, request: ChangeListRequest) -> ChangePage:
    project_id, limit = caller.project_id, request.limit or limits.RESULTS
    user_id = services.user(caller, request.user_id)
    user_ref = changes.user_ref(services.secret, project_id, user_id) if user_id else None
    feed = _digest(services.secret, project_id, user_ref)
    with services.database.read() as tx:
        extent = changes.extent(tx, project_id)
        start = extent.last if request.from_now else extent.pruned_through
        if request.cursor is not None:
            start = _number_in(tx, services.secret, request.cursor, project_id, feed, extent)
        found = changes.after(tx, project_id, start, limit + 1, user_ref)
        # At the end, the cursor passes other users' changes too, so that a quiet user's cursor does not age.
        end = found[limit - 1].number if len(found) > limit else extent.last
        cursor = f"c_{end:x}_{feed}_{_digest(services.secret, changes.time_of(tx, project_id, end))}"
        names = {group.id: group.name for group in groups.of_project(tx, project_id)} if found else {}
    page = [_present(change, names, services.secret) for change in found[:limit]]
    return ChangePage(changes=page, next_cursor=cursor, has_more=len(found) > limit)


def _number_in(tx: Transaction, secret: bytes, cursor: str, project_id: str, feed: str, extent: Extent) -> int:
    if not (match := _CURSOR.fullmatch(cursor)) or match[2] != feed:
        raise cursors.invalid(cursor)
    if (number := int(match[1], 16)) < extent.pruned_through:
        raise Problem(Cause.CURSOR_EXPIRED, "The cursor is too old: changes after it are no longer kept")
    committed_at = changes.time_of(tx, project_id, number)
    if number > extent.last or (committed_at and _digest(secret, committed_at) != match[3]):
        raise Problem(Cause.CURSOR_EXPIRED, "The database was restored from a backup that is older than the cursor")
    return number


def _present(stored: StoredChange, group_names: dict[str, str], secret: bytes) -> Change:
    subject, row = stored.kind.partition(".")[0], stored.conversation_row
    group_id = {"group": next(iter(stored.ids), None), "memories": stored.group_id}.get(subject)
    return Change(
        number=stored.number,
        kind=stored.kind,
        created_at=stored.created_at,
        user_id=stored.user_id or None,
        user_ref=stored.user_ref,
        group=group_names.get(group_id or ""),
        memory_ids=stored.ids if subject == "memories" else [],
        conversation_id=stored.conversation_id,
        conversation_ref=None if row is None else _digest(secret, "conversation", row, length=24),
        sequences=[] if row is None else stored.ids,
        api_key_id=stored.api_key_id,
    )


def _digest(secret: bytes, *parts: str | int | datetime | None, length: int = 8) -> str:
    return hmac.new(secret, " ".join(map(str, parts)).encode(), "sha256").hexdigest()[:length]
