"""Erases a user, a conversation or a message, with all that came of it."""

import threading
from uuid import uuid4

from memorist.engine.erasure.stores import STORES, Erasure, empty_receipt
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork, Written
from memorist.models.erasures import ErasureReceipt, ErasureRequest
from memorist.models.problems import Cause, Problem
from memorist.storage.database.base import Transaction
from memorist.storage.queries import partitions, settings
from memorist.storage.queries.erasure import Target
from memorist.text.terms import forget_words

# Recorded with the erasure, so that a crash before the scrub leaves a reminder for the next start.
_SCRUB_DUE = "scrub_due"


class Erasures:
    def __init__(self, services: Services, *, compact: bool) -> None:
        self._services = services
        self._compact = compact
        self._scrubbing = threading.Lock()

    def erase(self, caller: Caller, request: ErasureRequest) -> ErasureReceipt:
        services, work = self._services, UnitOfWork(self._services, caller, request.user_id, None)
        owned: list[int] = []
        changed: list[int] = []

        def perform(tx: Transaction) -> Written[ErasureReceipt]:
            receipt = empty_receipt()
            owned.extend(partitions.of_user(tx, caller.project_id, work.user_id))
            target = Target(
                owned, request.conversation_id, frozenset([request.message_id]) if request.message_id else None
            )
            if owned and _carry_out(Erasure(tx, caller.project_id, work.user_id, target, services.clock(), receipt)):
                changed.extend([*owned, *tx.stamps])
                if services.database.needs_scrub:
                    settings.put(tx, _SCRUB_DUE, uuid4().hex)
            return Written(receipt.model_dump(), receipt)

        receipt = work.once(["erase", request], perform, lambda tx, counts: ErasureReceipt(**counts))
        if changed:
            services.indexes.forget(changed)
            services.inputs.clear()
            forget_words()
        try:
            if not self.scrub() and owned:
                # Nothing was left to erase, but the log may still hold what was deleted before.
                services.database.scrub(compact=False)
        except Problem as problem:
            detail = f"The data is erased, but may still be in the database's files, so retry. {problem.detail}"
            raise Problem(Cause.STORAGE_UNAVAILABLE, detail) from problem
        return receipt

    def scrub(self) -> bool:
        """Remove erased text from the database's files, if any is waiting. One scrub serves all erasures before it."""
        database = self._services.database
        if not database.needs_scrub:
            return False
        with self._scrubbing:
            with database.read() as tx:
                if not (erasure_id := settings.get(tx, _SCRUB_DUE)):
                    return False
            database.scrub(compact=self._compact)
            with database.write() as tx:
                # Something may have been erased since, which this scrub did not cover.
                if settings.get(tx, _SCRUB_DUE) == erasure_id:
                    settings.clear(tx, _SCRUB_DUE)
        return True


def _carry_out(job: Erasure) -> bool:
    """Erase from every store. Return whether any held something."""
    partitions.lock_shared_if_any(job.tx)
    removed = [store.erase(job) for store in STORES]
    return any(removed)
