"""Erases a user, a conversation or a message, with all that came of it."""

import threading
from dataclasses import dataclass
from datetime import datetime

from memorist.engine.services import Caller, Services
from memorist.models.erasures import ErasureReceipt, ErasureRequest
from memorist.models.problems import Cause, Problem
from memorist.pipeline.drafts import Draft, Task, stored
from memorist.storage import buffers, conversations, erasure, memories, partitions, runs, settings, traces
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
            job = _Erasure(tx, owned, request.conversation_id, request.message_id, self._services.clock())
            return job.carry_out(caller.project_id, user_id).model_dump()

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


@dataclass(frozen=True)
class _Erasure:
    tx: Transaction
    owned: list[int]
    """The rows of the user's partitions."""
    conversation_id: str | None
    message_id: str | None
    now: datetime

    def carry_out(self, project_id: str, user_id: str | None) -> ErasureReceipt:
        tx = self.tx
        # These include what the user said into shared topics, which lies outside the user's own partitions.
        doomed = erasure.unlink_sources(tx, self.owned, self.conversation_id, self.message_id)
        memories.remove(tx, doomed)
        receipt = ErasureReceipt(memories=len(doomed), conversations=0, messages=0, runs=self._erase_runs())
        if self.conversation_id is None:
            receipt.memories += erasure.count(tx, "memories", self.owned)
            receipt.conversations = erasure.count(tx, "conversations", self.owned)
            receipt.messages = erasure.count(tx, "messages", self.owned)
            partitions.remove(tx, self.owned)
        elif log := conversations.find(tx, project_id, user_id, self.conversation_id):
            receipt.messages = conversations.remove_messages(tx, log, self.message_id)
            if self.message_id is None:
                conversations.remove(tx, log)
                receipt.conversations = 1
        return receipt

    def _erase_runs(self) -> int:
        tx = self.tx
        own = runs.in_partitions(tx, self.owned, self.conversation_id)
        # A shared buffer has no user, and yet holds users' words.
        own = [run for run in own if run.user_id or run.input_type != "buffer"]
        if self.message_id is not None:
            own = [run for run in own if self._take_message_out(run)]
        rows = [run.row for run in own]
        # A flush may hold others' words too, so it stays, without these.
        for row in buffers.downstream_of(tx, rows) + (rows if self.message_id else []):
            self._take_drafts_out(runs.existing(tx, row))
        if self.message_id is None:
            # A user's own flush was fed only by runs that go with it, so none is left waiting.
            for run in own:
                runs.remove(tx, run)
        return sum(run.status != "gathering" for run in own)

    def _take_message_out(self, run: StoredRun) -> bool:
        given = runs.input_of(self.tx, run) if run.input_type == "conversation" else None
        sent = given["conversation"]["messages"] if given else []
        if all(message.get("id") != self.message_id for message in sent):
            return False
        # Emptied where it stands, since the run may have got as far as a message after it.
        sent[:] = [{"role": "user"} if message.get("id") == self.message_id else message for message in sent]
        return runs.change(self.tx, run, input=given)

    def _take_drafts_out(self, run: StoredRun) -> None:
        tx = self.tx
        traces.redact_run(tx, run.row)
        for item in buffers.items(tx, run.row):
            if self._covers(Draft.model_validate(item.draft)):
                buffers.remove(tx, item)
        agenda = [Task.model_validate(task) for task in runs.agenda_of(tx, run)]
        for task in agenda:
            task.drafts = [draft for draft in task.drafts if not self._covers(draft)]
        # Without its lease, a worker that has read the erased text can commit nothing.
        runs.change(tx, run, agenda=stored(agenda), lease=None, due_at=self.now if run.lease else run.due_at)

    def _covers(self, draft: Draft) -> bool:
        return any(
            origin.speaker_row in self.owned
            and self.conversation_id in (None, origin.conversation_id)
            and self.message_id in (None, origin.message_id)
            for origin in draft.origins
        )
