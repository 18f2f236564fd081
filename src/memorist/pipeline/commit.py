"""The Commit step: writes drafts as memories."""

from dataclasses import replace
from datetime import datetime

from memorist.models.runs import CommittedOperation, CommittedOperations
from memorist.pipeline.drafts import Draft, StepContext
from memorist.search.encoding import fingerprint
from memorist.storage import memories, sources
from memorist.storage.database import Transaction
from memorist.storage.memories import Body, Scope, StoredMemory, Text


class StalePlan(Exception):
    """A memory that a transform read has changed since."""


def prepare(context: StepContext, drafts: list[Draft]) -> list[Text | None]:
    """Do the slow part, embedding, before the transaction opens."""
    texts: list[Text | None] = []
    for draft in drafts:
        context.keep_alive()
        content = draft.plan.content if draft.plan else draft.content
        texts.append(Text(fingerprint(content), context.encoder.encode(content), draft.said_at) if content else None)
    return texts


def commit(
    tx: Transaction,
    context: StepContext,
    drafts: list[Draft],
    texts: list[Text | None],
    operations: CommittedOperations,
) -> list[Draft]:
    """Write the drafts and add to `operations`. Returns those that changed something, for later steps."""
    now = context.clock()
    changed = []
    for draft, text in zip(drafts, texts, strict=True):
        scope = context.scope(draft.topic)
        before = _checked_target(tx, scope, draft)
        if before and before.has_expired(now):
            memories.remove(tx, [before.row])
            before = None
        after = _write(tx, scope, draft, text, before, now)
        if after is None:
            continue
        sources.link(tx, after, draft.origins, "text" if draft.is_whole else "part")
        if before is None or before.version != after.version:
            listed = operations.updated if before else operations.created
            listed.append(CommittedOperation(memory_id=after.id, committed_at=now))
            changed.append(draft.model_copy(update={"plan": None, "needs_plan": False}))
    return changed


def _checked_target(tx: Transaction, scope: Scope, draft: Draft) -> StoredMemory | None:
    """The stored memory that the draft concerns, which must be the one that its plan saw."""
    found = memories.occupant(tx, scope, None)
    if draft.plan is None:
        return found
    if not scope.topic.is_bounded:
        found = memories.saying(tx, scope, fingerprint(draft.content))
    if draft.plan.target != (found.as_read if found else None):
        raise StalePlan
    return found


def _write(
    tx: Transaction, scope: Scope, draft: Draft, text: Text | None, target: StoredMemory | None, now: datetime
) -> StoredMemory | None:
    """Returns the memory that now holds the draft's text, or None if the draft came too late."""
    content = draft.plan.content if draft.plan else draft.content
    if content is None or text is None:
        assert target is not None
        memories.confirm(tx, target, draft.said_at)
        return target
    if target is None:
        return memories.create(tx, scope, None, Body(content, event_time=draft.event_time), text, now)
    # A plan has weighed the times. Without one, the draft would simply replace the memory.
    if draft.plan is None and draft.said_at < target.said_at:
        return None
    text = text._replace(said_at=max(text.said_at, target.said_at))
    return memories.revise(tx, target, replace(target.body, content=content), text, now)
