"""Erases a user, a conversation or a message, with all that came of it."""

import time
from uuid import uuid4

from memorist.engine.erasure.stores import empty_receipt, erase_from_stores
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork, Written
from memorist.models.erasures import ErasureReceipt, ErasureRequest
from memorist.models.problems import Cause, Problem
from memorist.storage.database.base import Transaction
from memorist.storage.queries import imports, partitions, settings
from memorist.storage.queries.erasure import Target
from memorist.text.terms import forget_words

# Recorded with the erasure, so that a crash before the scrub leaves a reminder for the next start.
_SCRUB_DUE = "scrub_due"


def erase(caller: Caller, services: Services, request: ErasureRequest) -> ErasureReceipt:
    work = UnitOfWork(services, caller, request.user_id, None)
    owned: list[int] = []
    changed: list[int] = []

    def perform(tx: Transaction) -> Written[ErasureReceipt]:
        receipt = empty_receipt()
        named = caller.project_id, work.user_id, request.conversation_id, request.message_id
        imports.tell_of_erasure(tx, imports.erasure_mark(services.secret, *named))
        owned.extend(partitions.of_user(tx, caller.project_id, work.user_id))
        target = Target(owned, request.conversation_id, frozenset([request.message_id]) if request.message_id else None)
        if owned and erase_from_stores(tx, caller.project_id, work.user_id, target, services.clock(), receipt):
            changed.extend([*owned, *tx.stamps])
            remind_to_scrub(tx, services)
        return Written(receipt.model_dump(), receipt)

    receipt = work.once(["erase", request], perform, lambda tx, counts: ErasureReceipt(**counts))
    if changed:
        services.indexes.forget(changed)
        services.inputs.clear()
        forget_words()
    try:
        if not scrub(services) and owned:
            # Nothing was left to erase, but the log may still hold what was deleted before.
            services.database.scrub(compact=False)
    except Problem as problem:
        detail = f"The data is erased, but may still be in the database's files, so retry. {problem.detail}"
        raise Problem(Cause.STORAGE_UNAVAILABLE, detail) from problem
    return receipt


def remind_to_scrub(tx: Transaction, services: Services, reminder: str = _SCRUB_DUE) -> None:
    if services.database.needs_scrub:
        settings.put(tx, reminder, uuid4().hex)


def resume_scrub(services: Services) -> None:
    """Finish a scrub that was cut short. It looks first, so that a start does not wait for other processes' writers."""
    with services.database.read_latest() as tx:
        is_due = settings.get(tx, _SCRUB_DUE)
    if is_due:
        scrub(services)


def scrub(services: Services, reminder: str = _SCRUB_DUE) -> bool:
    """Remove erased text from the database's files, if any is waiting. One scrub serves all erasures before it."""
    database = services.database
    if not database.needs_scrub:
        return False
    asked_at = time.monotonic_ns()
    with services.scrub_lock:
        if services.scrubbed_from.get(reminder, 0) > asked_at:
            return True  # What has been erased since is left to those who erased it.
        # Writers take turns, so this waits for the erasures that are queued already, and one rewrite serves them all.
        with database.write() as tx:
            if not (erasure_id := settings.get(tx, reminder)):
                return False
        began_at = time.monotonic_ns()
        database.scrub(compact=services.compacts_on_erase)
        services.scrubbed_from[reminder] = began_at
        with database.write() as tx:
            # Something may have been erased since, which this scrub did not cover.
            settings.clear_if(tx, reminder, erasure_id)
    return True
