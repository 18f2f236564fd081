"""Erases a user, a conversation or a message, with all that came of it."""

import threading

from memorist.engine.services import Caller, Services
from memorist.models.erasures import ErasureReceipt, ErasureRequest
from memorist.models.problems import Cause, Problem
from memorist.pipeline.drafts import Task
from memorist.storage import conversations, erasure, memories, partitions, runs, settings
from memorist.storage.database import Transaction
from memorist.storage.runs import StoredRun

# Recorded with the erasure, so that a crash before the scrub leaves a reminder for the next start.
_SCRUB_DUE = "scrub_due"


class Erasures:
    def __init__(self, services: Services, *, compact: bool) -> None:
        self._services = services
        self._compact = compact
        self._one_at_a_time = threading.Lock()

    def erase(self, caller: Caller, request: ErasureRequest) -> ErasureReceipt:
        user_id = self._services.user(request.user_id)
        owned: list[int] = []

        def perform(tx: Transaction) -> dict[str, int]:
            owned.extend(partitions.of_user(tx, caller.project_id, user_id))
            if owned:
                settings.put(tx, _SCRUB_DUE, "true")
            if request.conversation_id is None:
                return _erase_user(tx, owned).model_dump()
            log = conversations.find(tx, caller.project_id, user_id, request.conversation_id)
            return self._erase_within(tx, owned, log, request.conversation_id, request.message_id).model_dump()

        with self._one_at_a_time:
            receipt = self._services.write_once(
                caller, ["erase", request], perform, lambda tx, counts: ErasureReceipt(**counts)
            )
            self._services.indexes.forget(owned)
            try:
                self.scrub()
            except Problem as problem:
                detail = f"The data is erased, but may still be in the database's files, so retry. {problem.detail}"
                raise Problem(Cause.STORAGE_UNAVAILABLE, detail) from problem
        return receipt

    def scrub(self) -> None:
        database = self._services.database
        with database.read() as tx:
            if not settings.get(tx, _SCRUB_DUE):
                return
        database.scrub(compact=self._compact)
        with database.write() as tx:
            settings.clear(tx, _SCRUB_DUE)

    def _erase_within(
        self,
        tx: Transaction,
        owned: list[int],
        log: conversations.StoredConversation | None,
        conversation_id: str,
        message_id: str | None,
    ) -> ErasureReceipt:
        doomed = erasure.unlink_sources(tx, owned, conversation_id, message_id)
        memories.remove(tx, doomed)
        receipt = ErasureReceipt(memories=len(doomed), conversations=0, messages=0, runs=0)
        if log:
            receipt.messages = conversations.remove_messages(tx, log, message_id)
            if message_id is None:
                conversations.remove(tx, log)
                receipt.conversations = 1
        for run in runs.of_conversation(tx, owned, conversation_id):
            if message_id is None:
                runs.remove(tx, run)
                receipt.runs += 1
            else:
                receipt.runs += self._take_message_out(tx, run, message_id)
        return receipt

    def _take_message_out(self, tx: Transaction, run: StoredRun, message_id: str) -> bool:
        given, agenda = runs.payload(tx, run.row)
        sent = given["conversation"]["messages"] if run.input_type == "conversation" else []
        if all(message.get("id") != message_id for message in sent):
            return False
        # Emptied where it stands, since the run may have got as far as a message after it.
        sent[:] = [{"role": "user"} if message.get("id") == message_id else message for message in sent]
        tasks = [Task.model_validate(task) for task in agenda]
        for task in tasks:
            task.drafts = [
                draft for draft in task.drafts if all(origin.message_id != message_id for origin in draft.origins)
            ]
        agenda = [task.model_dump(mode="json") for task in tasks]
        # Without its lease, a worker that has read the message can commit nothing.
        return runs.change(tx, run, input=given, agenda=agenda, lease=None, due_at=self._services.clock())


def _erase_user(tx: Transaction, owned: list[int]) -> ErasureReceipt:
    # These include what the user said into shared topics, which lies outside the user's own partitions.
    doomed = erasure.unlink_sources(tx, owned, None, None)
    memories.remove(tx, doomed)
    receipt = ErasureReceipt(
        memories=len(doomed) + erasure.count(tx, "memories", owned),
        conversations=erasure.count(tx, "conversations", owned),
        messages=erasure.count(tx, "messages", owned),
        runs=erasure.count(tx, "runs", owned),
    )
    partitions.remove(tx, owned)
    return receipt
