"""Carries out the requests to forget that stand in old messages. The user's memories must have their labels."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from memorist.models.groups import DEFAULT_GROUP
from memorist.models.scopes import CONVERSATION_ID
from memorist.pipeline import forgetting
from memorist.pipeline.backfill.inputs import Turn, logged_turn, turns_of
from memorist.pipeline.context import Dependencies, StepContext
from memorist.pipeline.forgetting import Forgetting
from memorist.pipeline.rules.off_record import Withholding, withholding_in
from memorist.pipeline.steps.extract import origin_of
from memorist.storage.database.base import Transaction
from memorist.storage.database.locks import Locks
from memorist.storage.queries import backfills, conversations, groups, memories, partitions, runs, sources
from memorist.storage.queries.backfills import Pending
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.housekeeping import Owner
from memorist.storage.queries.memory_records import Precedence
from memorist.storage.queries.sources import Origin
from memorist.text.replies import answer_in

INPUTS_AT_A_TIME = 100


class _OldInput(NamedTuple):
    """A logged message, or all that a run was given."""

    turns: list[Turn]
    group: StoredGroup
    properties: dict[str, str]
    origin: Origin
    arrived_at: datetime


def forget_next(dependencies: Dependencies, owner: Owner) -> bool:
    """Read a user's oldest inputs, as far as the first that has a request. Return whether there were any."""
    with dependencies.database.read() as tx:
        if not (entries := backfills.oldest(tx, partitions.of_user(tx, *owner), "requests", INPUTS_AT_A_TIME)):
            return False
        done, asked = [], list[Withholding]()
        for entry in entries:
            done.append(entry)
            given = _read(tx, dependencies, owner, entry)
            if given and (asked := [found for turn in given.turns if (found := withholding_in(*turn))]):
                break
    plans = [(withholding, _plan(dependencies, owner, given, withholding)) for withholding in asked if given]
    with dependencies.write(Locks.of_user(*owner)) as tx:
        # If an erasure has taken words out of the input meanwhile, it is read again.
        if plans and given and (again := _read(tx, dependencies, owner, entry)) and again.turns != given.turns:
            return True
        if entry.row in backfills.take(tx, done):
            for withholding, plan in plans:
                if plan:
                    rows = {*plan.memory_rows, *_made_of(tx, withholding, plan)}
                    forgetting.forget(tx, plan._replace(memory_rows=sorted(rows)), dependencies.clock())
    return True


def _read(tx: Transaction, dependencies: Dependencies, owner: Owner, entry: Pending) -> _OldInput | None:
    if entry.run_row:
        if (run := runs.by_row(tx, entry.run_row)) is None:
            return None
        origin = Origin(run.partition_row, run.id, run.conversation_id)
        return _OldInput(turns_of(tx, run), groups.by_id(tx, run.group_id), run.properties, origin, run.created_at)
    message = next(iter(conversations.messages_by_row(tx, [entry.message_row or 0]).values()), None)
    if message is None or message.body["role"] != "user":
        return None
    scope, log = message.scope or {}, conversations.find(tx, *owner, message.conversation_id)
    group = groups.by_name(tx, owner.project_id, scope.get("group", DEFAULT_GROUP))
    if not (log and group):
        return None
    # After an import, a user who has no memories has no partition in the group.
    partition = partitions.find(tx, owner.project_id, group.id, owner.user_id)
    origin = Origin(partition.row if partition else log.partition_row, message.run_id, message.conversation_id)
    turn = logged_turn(tx, log, message, masks=dependencies.masking != "off")
    properties = scope.get("properties", {}) | {CONVERSATION_ID: message.conversation_id}
    return _OldInput([turn], group, properties, origin, log.updated_at)


def _plan(dependencies: Dependencies, owner: Owner, given: _OldInput, withholding: Withholding) -> Forgetting | None:
    context = StepContext(dependencies, given.group, owner.user_id or None, given.properties, lambda _: None)
    cited = filter(None, (withholding.utterance, withholding.previous))
    origins = [origin_of(utterance, given.origin, given.arrived_at) for utterance in cited]
    when = Precedence(withholding.utterance.time or given.arrived_at, given.arrived_at).capped()
    return forgetting.plan(context, withholding, origins, when)


def _made_of(tx: Transaction, withholding: Withholding, plan: Forgetting) -> Iterator[int]:
    """Yield the memories that an earlier release made of the words which the request withholds in its own message."""
    origin, rest = plan.origin, withholding.rest.text
    for memory in memories.by_rows(tx, sources.memories_from(tx, origin)).values():
        words = answer_in(memory.body.content, memory.body.in_reply_to).split(" … ")[-1]
        # A model's words cannot be traced to one part of the message.
        if memory.body.kind and memory.when.said_at <= plan.request.text.when.said_at and words not in rest:
            yield memory.row
