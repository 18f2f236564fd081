"""Applies one user's requests to forget to the words of another, with whom they are merged."""

from collections.abc import Collection, Iterator
from datetime import timedelta

from memorist.pipeline import forgetting
from memorist.pipeline.chunking import Utterance
from memorist.pipeline.context import Dependencies, StepContext
from memorist.pipeline.drafts import Holdings
from memorist.pipeline.rules.off_record import Withholding, withholding_in
from memorist.storage.database.base import Transaction
from memorist.storage.queries import memories, sources
from memorist.storage.queries.memory_records import Precedence, Scope, StoredMemory
from memorist.storage.queries.sources import Origin
from memorist.text.forgetting import EVERYTHING

# A request that was heard this long after it was said reaches only what was said before it.
_LATE = timedelta(days=1)


def requests_among(tx: Transaction, forgotten: list[StoredMemory]) -> Iterator[tuple[StoredMemory, Scope, Origin]]:
    """Yield those of the forgotten memories that are requests to forget, each with the message that made it."""
    linked = sources.of_memories(tx, [memory.row for memory in forgotten])
    for memory, scope in zip(forgotten, memories.scopes_of(tx, forgotten), strict=True):
        if asked := sources.asking(linked[memory.row, memory.text_version]):
            yield memory, scope, asked[-1].origin


def plan(
    dependencies: Dependencies, request: StoredMemory, scope: Scope, origin: Origin, user_id: str, *, may_take_all: bool
) -> forgetting.Forgetting | None:
    """Find what a request names among another user's earlier words."""
    if (asked := withholding_in(Utterance(request.body.content, name=origin.speaker, position=0), [])) is None:
        return None
    named = [one for one in asked.requests if one.about and (may_take_all or one.about != EVERYTHING)]
    context = StepContext(dependencies, scope.group, user_id, scope.properties, lambda _: None)
    when = Precedence(request.when.said_at, request.when.said_at + _LATE)
    return forgetting.plan(context, asked._replace(requests=named), [origin], when) if named else None


def covered_in_run(context: StepContext, run_id: str, requests: dict[int, bool]) -> Iterator[tuple[int, list[int]]]:
    """Yield the row of each request, with those of the memories that it names and that the run has given."""
    dependencies, user_id = context.dependencies, str(context.user_id)
    with dependencies.database.read_latest() as tx:
        asked = list(requests_among(tx, list(memories.by_rows(tx, list(requests)).values())))
    for request, scope, origin in asked:
        if planned := plan(dependencies, request, scope, origin, user_id, may_take_all=requests[request.row]):
            with dependencies.database.read_latest() as tx:
                rows = _given_by(tx, planned.memory_rows, [run_id])
            yield request.row, rows


def asks_for_all(withholding: Withholding | None) -> bool:
    return withholding is not None and any(request.about == EVERYTHING for request in withholding.requests)


def narrowed(dependencies: Dependencies, planned: forgetting.Forgetting, own: Holdings) -> forgetting.Forgetting:
    """Keep a request to what the visitor brought to the account."""
    with dependencies.database.read_latest() as tx:
        memory_rows = {*own.memory_rows, *_given_by(tx, planned.memory_rows, own.run_ids)}
    return planned._replace(
        memory_rows=sorted(memory_rows.intersection(planned.memory_rows)),
        message_rows=sorted(set(own.message_rows).intersection(planned.message_rows)),
    )


def _given_by(tx: Transaction, memory_rows: list[int], run_ids: Collection[str]) -> list[int]:
    linked = sources.of_memories(tx, memory_rows).items()
    return sorted({row for (row, _), found in linked if any(source.origin.run_id in run_ids for source in found)})
