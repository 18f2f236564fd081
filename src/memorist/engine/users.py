"""Lists users, and exports one."""

from typing import IO

from memorist.engine import cursors
from memorist.engine.services import Caller, Services
from memorist.models.problems import Cause, Problem
from memorist.models.users import ExportRequest, UserListRequest, UserPage
from memorist.storage.queries import partitions, users


def list_page(caller: Caller, services: Services, request: UserListRequest) -> UserPage:
    limit = request.limit or cursors.PAGE_SIZE
    prefix, after = services.fold(request.prefix) or "", cursors.id_in(request.cursor)
    with services.database.read() as tx:
        if own := services.fold(caller.user_id):
            ids = [own] if own.startswith(prefix) and own > after else []
        else:
            ids = users.ids_after(tx, caller.project_id, prefix, after, limit + 1)
        page = users.describe(tx, caller.project_id, ids[:limit], services.clock())
    return UserPage(users=page, next_cursor=cursors.cursor_after(ids[limit - 1]) if len(ids) > limit else None)


def export(caller: Caller, services: Services, request: ExportRequest, file: IO[bytes]) -> None:
    """Write a user's export to a file, so that a slow download holds no transaction open."""
    # Imported late, so that a server's start does not wait for the format's models.
    from memorist.engine.exports import exporter

    if (user_id := services.user(caller, request.user_id)) is None:
        raise Problem(Cause.MISSING_SCOPE, "Give the user_id to export")
    with services.database.read() as tx:
        if not partitions.of_user(tx, caller.project_id, user_id):
            raise Problem(Cause.USER_NOT_FOUND, f"There is no user {user_id!r}")
        records = exporter.records(tx, caller.project_id, user_id, folds_user_ids=services.folds_user_ids)
        file.writelines(map(exporter.as_line, records))
