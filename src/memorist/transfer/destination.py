"""What every import does when it starts to write."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from memorist.engine.groups.service import ensure_project
from memorist.engine.services import Services
from memorist.storage.database.locks import NEW_PROJECTS, Locks

log = logging.getLogger("memorist")


def open_project(services: Services, name: str) -> str:
    """Return a project's id, and create the project if it is new."""
    with services.write(NEW_PROJECTS) as tx:
        tx.acquire(Locks.of_project(project_id := ensure_project(tx, name)))
    return project_id


@contextmanager
def telling_how_to_resume() -> Iterator[None]:
    try:
        yield
    except BaseException:
        log.warning("The import is incomplete. What it has stored stays, so run it again to continue.")
        raise
