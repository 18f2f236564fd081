"""The Commit step: writes drafts as memories."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from typing import Any

from memorist.models.groups import Step
from memorist.models.problems import Cause, Problem
from memorist.models.runs import CommittedOperation, CommittedOperations
from memorist.models.traces import TraceItem
from memorist.pipeline import revisions, rivals
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Draft, Plan, Task, by_topic, in_order, stored
from memorist.pipeline.rivals import Statement
from memorist.pipeline.rules.changes import Claim
from memorist.pipeline.steps.base import Execution, Progress, StepHandler
from memorist.pipeline.steps.transform import transform_with_context
from memorist.search.encoding import fingerprint
from memorist.storage.database.base import Transaction
from memorist.storage.queries import backfills, derivations, memories, retractions, sources, versions
from memorist.storage.queries.memory_records import Body, IndexedText, NewMemory, Scope, Status, StoredMemory
from memorist.storage.queries.versions import Revision

MOST_REPLANS = 5
_TEXTS_AT_A_TIME = 32


class StalePlan(Exception):
    """A memory that a transform read has changed since."""


class Commit(StepHandler):
    def run(self, execution: Execution, step: Step, task: Task, progress: Progress) -> None:
        context, drafts = execution.context, task.drafts
        is_stale = any(draft.needs_plan and not draft.plan for draft in drafts)
        with context.recording(step, [draft.shown() for draft in drafts]) as trace:
            context.quote_targets(drafts)
            for _ in range(MOST_REPLANS):
                if is_stale:
                    unplanned = [draft for draft in drafts if not draft.needs_plan]
                    stale = [draft for draft in drafts if draft.needs_plan]
                    drafts = transform_with_context(context, stale) + unplanned
                texts, operations = prepare(context, drafts), CommittedOperations()
                statements = _statements(context, drafts)
                nearest = rivals.find_rivals(context.dependencies, list(statements.values()))
                try:
                    with progress.transaction() as tx:
                        changed, trace.output, rows = commit(tx, context, drafts, texts, operations)
                        written = list(zip(statements.values(), nearest, map(rows.get, statements), strict=True))
                        now = context.dependencies.clock()
                        revised = revisions.link(tx, written, now)
                        revised += revisions.link_as_decided(tx, _decided_revisions(drafts, rows))
                        for memory_id in dict.fromkeys(memory.id for memory in revised):
                            operations.revised.append(CommittedOperation(memory_id=memory_id, committed_at=now))
                        execution.enqueue_next(step, changed)
                        return progress.checkpoint(tx, operations)
                except StalePlan:
                    is_stale = True
            raise Problem(Cause.VERSION_CONFLICT, "The memories that this run concerns kept changing under it")

    def topics_to_plan(self, step: Step, task: Task) -> set[str]:
        return {draft.topic for draft in task.drafts if draft.needs_plan and not draft.plan}

    def preview(self, execution: Execution, step: Step, task: Task) -> list[TraceItem]:
        context = execution.context
        with context.dependencies.database.read() as tx:
            plans = [(draft, draft.plan or implied_plan(tx, context, draft)) for draft in task.drafts]
        planned = [draft.planned(plan) for draft, plan in plans if plan]
        execution.enqueue_next(step, [draft.after_commit(None) for draft in planned if not draft.changes_nothing])
        return [draft.shown() for draft in planned]


def prepare(context: StepContext, drafts: list[Draft]) -> dict[str, IndexedText]:
    """Do the slow part, embedding, before the transaction opens."""
    wanted = [draft for draft in drafts if not draft.changes_nothing]
    texts = {}
    for start in range(0, len(wanted), _TEXTS_AT_A_TIME):
        batch = {draft.shown().content: draft for draft in wanted[start : start + _TEXTS_AT_A_TIME]}
        for (content, draft), encoded in zip(batch.items(), context.encode_all(list(batch)), strict=True):
            texts[content] = IndexedText(fingerprint(content), encoded, draft.when)
    return texts


def _statements(context: StepContext, drafts: list[Draft]) -> dict[int, Statement]:
    """Return the labelled drafts in the order of their saying, each under its object's id."""
    labelled = [(draft, draft.labels) for draft in in_order(drafts) if draft.labels]
    encoded, found = context.encode_all([draft.content for draft, _ in labelled]), {}
    for (draft, labels), encoding in zip(labelled, encoded, strict=True):
        claim = Claim(draft.content, labels.kind, labels.subject, labels.is_change)
        query = context.dependencies.encoder.stored_as_query(draft.content, encoding)
        scope, said_at = context.scope(draft.topic), draft.when.said_at
        found[id(draft)] = Statement(scope, claim, query, draft.speaker, said_at, labels.current_until)
    return found


def _decided_revisions(drafts: list[Draft], rows: dict[int, int]) -> list[tuple[int, int, datetime]]:
    return [
        (draft.plan.revises.row, rows[id(draft)], draft.when.said_at)
        for draft in drafts
        if draft.plan and draft.plan.revises
    ]


def commit(
    tx: Transaction,
    context: StepContext,
    drafts: list[Draft],
    texts: dict[str, IndexedText],
    operations: CommittedOperations,
) -> tuple[list[Draft], list[TraceItem], dict[int, int]]:
    """Write the drafts and add to `operations`.

    Return those that changed something, what became of each, and each one's memory row by its object's id.
    """
    now = context.dependencies.clock()
    _check(tx, context, drafts)
    changed, done, rows = [], [], {}
    # A memory is confirmed before it is changed, so that each source lands on the text that it gave.
    for draft, plan, memory, is_new in _written(
        tx, context, sorted(drafts, key=lambda draft: not draft.changes_nothing), texts, now
    ):
        context.quote(memory)
        rows[id(draft)] = memory.row
        if is_new and not (draft.labels or draft.recipe) and context.scope(draft.topic).holds_statements:
            backfills.add_memories(tx, [memory])  # An earlier release made the draft.
        operations.updated += _archive(tx, draft, now)
        if has_changed := plan.target is None or plan.target.row_version != memory.row_version:
            listed = operations.created if is_new else operations.updated
            listed.append(CommittedOperation(memory_id=memory.id, committed_at=now))
            changed.append(draft.after_commit(memory.row))
        action = plan.action if has_changed else "leave"
        item = TraceItem(content=memory.body.content, topic=draft.topic, action=action, memory_id=memory.id)
        done.append(draft.shown() if draft.plan and draft.plan.revises else item)
    return changed, done, rows


def _written(
    tx: Transaction, context: StepContext, drafts: list[Draft], texts: dict[str, IndexedText], now: datetime
) -> Iterator[tuple[Draft, Plan, StoredMemory, bool]]:
    """Write the drafts. Yield each with its plan, the memory that now holds it, and whether that is a new one."""

    def bulk_key(draft: Draft) -> tuple[str, bool] | None:
        """Facts as they were said are most of any large input, and new ones and repeats are each written together."""
        if not draft.is_whole or context.scope(draft.topic).topic.is_bounded:
            return None
        plan = draft.plan or Plan("create")
        if plan.action == "create":
            return draft.topic, True
        is_repeat = plan.action == "leave" and plan.target and _says_the_same(plan.target, draft)
        return (draft.topic, False) if is_repeat else None

    for key, consecutive in groupby(drafts, bulk_key):
        batch = list(consecutive)
        if key is None:
            for draft in batch:
                if plan := draft.plan or implied_plan(tx, context, draft):
                    memory, is_new = _write(tx, context, draft, plan, texts, now)
                    _record_origins(tx, draft, plan, memory)
                    yield draft, plan, memory, is_new
        elif key[1]:
            news = [_as_new(draft, draft.content, texts, now) for draft in batch]
            created = list(zip(batch, memories.create(tx, context.scope(key[0]), news, now), strict=True))
            sources.link_new(tx, ((memory, draft.origins, "text") for draft, memory in created))
            yield from ((draft, Plan("create"), memory, True) for draft, memory in created)
        else:
            repeats = [(draft, draft.plan.target) for draft in batch if draft.plan and draft.plan.target]
            _note_repeats(tx, repeats, now)
            sources.link(tx, [(memory, draft.origins, "text") for draft, memory in repeats])
            yield from ((draft, Plan("leave", memory), memory, False) for draft, memory in repeats)


def _says_the_same(memory: StoredMemory, draft: Draft) -> bool:
    return fingerprint(memory.body.content) == fingerprint(draft.content)


def _note_repeats(tx: Transaction, repeats: list[tuple[Draft, StoredMemory]], now: datetime) -> None:
    memories.confirm(tx, [(memory, draft.when) for draft, memory in repeats])
    memories.reinforce(tx, [(memory, min(draft.when.said_at, now)) for draft, memory in repeats])


def implied_plan(tx: Transaction, context: StepContext, draft: Draft) -> Plan | None:
    """Plan a draft that no transform has seen. Return None if it would replace a newer memory."""
    existing = memories.find_by_key_or_singleton(tx, context.scope(draft.topic), None)
    if existing is None or existing.has_expired(context.dependencies.clock()):
        return Plan("create", existing)
    return Plan("supersede", existing) if draft.when >= existing.when else None


def _record_origins(tx: Transaction, draft: Draft, plan: Plan, memory: StoredMemory) -> None:
    if draft.is_whole and _says_the_same(memory, draft):
        sources.link(tx, [(memory, draft.origins, "text")])
    else:
        before = plan.target and (plan.target.row, plan.target.text_version)
        sources.link(tx, [(memory, draft.origins, "echo" if before == (memory.row, memory.text_version) else "part")])
        derivations.add(tx, memory, draft.recipe, stored(draft.leaves))


def _archive(tx: Transaction, draft: Draft, now: datetime) -> list[CommittedOperation]:
    """Archive the compressed originals, skipping any that were edited since they were read."""
    found = memories.by_rows(tx, [row for row, _ in draft.archives]).values()
    unchanged = [memory for memory in found if memory.row_version in draft.archives]
    versions.revise(tx, [Revision(memory, replace(memory.body, archived=True)) for memory in unchanged], now)
    return [CommittedOperation(memory_id=memory.id, committed_at=now) for memory in unchanged]


def _check(tx: Transaction, context: StepContext, drafts: list[Draft]) -> None:
    """Raise StalePlan if a memory that a plan depends on has changed."""
    for topic, of_topic in by_topic(drafts).items():
        if not (scope := context.scope(topic)).is_complete:
            raise Problem(Cause.MISSING_SCOPE, f"Topic {topic!r} now needs a scope that this run was not given")
        said = memories.find_by_fingerprints(
            tx, scope, [draft.fingerprint for draft in of_topic if draft.plan and not draft.plan.target]
        )
        for draft in of_topic:
            if draft.plan:
                _check_plan(tx, scope, draft, draft.plan, said)


def _check_plan(tx: Transaction, scope: Scope, draft: Draft, plan: Plan, said: dict[str, StoredMemory]) -> None:
    if scope.topic.is_bounded:
        found = memories.find_by_key_or_singleton(tx, scope, None)
    elif plan.target:
        found = memories.by_rows(tx, [plan.target.row]).get(plan.target.row)
    else:
        found = said.get(draft.fingerprint)
    if (found and found.row_version) != (plan.target and plan.target.row_version):
        raise StalePlan
    if found and plan.target and found.when > max(plan.target.when, draft.when) and not draft.changes_nothing:
        raise StalePlan  # It was said again meanwhile, so it is now the newer.
    if found and plan.target and found.status != plan.target.status and not draft.changes_nothing:
        raise StalePlan  # It was forgotten or superseded meanwhile, which a new text would undo.
    if plan.revises:
        found = memories.by_rows(tx, [plan.revises.row]).get(plan.revises.row)
        if found is None or (found.version, found.when) != (plan.revises.version, plan.revises.when):
            raise StalePlan
    if plan.newest_seen is not None and memories.newest_row(tx, scope) > plan.newest_seen:
        raise StalePlan


def _write(
    tx: Transaction, context: StepContext, draft: Draft, plan: Plan, texts: dict[str, IndexedText], now: datetime
) -> tuple[StoredMemory, bool]:
    """Carry out one plan. Return the memory that now holds the draft, and whether it is a new one."""
    content, target = plan.content or draft.content, plan.target
    if target and plan.action == "leave":
        _note_repeats(tx, [(draft, target)], now)
        return target, False
    text = _indexed(draft, content, texts)
    if target and plan.action != "create":
        event_time = draft.event_time or (target.body.event_time if plan.action == "update" else None)
        body = target.body
        if content != body.content:
            question = _question_of(draft, content)
            body = replace(body, content=content, in_reply_to=question, event_time=event_time, archived=False)
            body = replace(body, **_label_fields(draft))
        text = text._replace(when=max(draft.when, target.when))
        builds_on = target.text_version if plan.action == "update" else None
        status = draft.labels.status if draft.labels else None
        if builds_on and status and target.body.kind:
            # A detail changes neither what a memory is nor what revises it, and cannot make a lasting fact lapse.
            body = replace(body, kind=target.body.kind, sensitive=body.sensitive or target.body.sensitive)
            until, other = target.status.current_until, status.current_until
            status = target.status._replace(current_until=max(until, other) if until and other else None)
        revision = Revision(target, body, text, builds_on, supersedes=not builds_on, status=status)
        return versions.revise(tx, [revision], now)[0], False
    if target:
        retractions.remove_memories(tx, [target.row], now)  # It has expired, and holds the bounded topic's one place.
    return memories.create(tx, context.scope(draft.topic), [_as_new(draft, content, texts, now)], now)[0], True


def _as_new(draft: Draft, content: str, texts: dict[str, IndexedText], now: datetime) -> NewMemory:
    settings = {name: getattr(draft, name) for name in ("event_time", "pinned", "archived", "expires_at")}
    body = Body(content, in_reply_to=_question_of(draft, content), **settings, **_label_fields(draft))
    # A compression summary is valid from now, so that earlier `as_of` reads return the originals.
    valid_from, status = now if draft.archives else draft.valid_from, draft.labels.status if draft.labels else Status()
    return NewMemory(None, body, _indexed(draft, content, texts), valid_from, status=status)


def _indexed(draft: Draft, content: str, texts: dict[str, IndexedText]) -> IndexedText:
    return texts[content]._replace(when=draft.when, fingerprint=fingerprint(content, draft.speaker))


def _label_fields(draft: Draft) -> dict[str, Any]:
    return {"kind": draft.labels.kind, "sensitive": draft.labels.sensitive} if draft.labels else {}


def _question_of(draft: Draft, content: str) -> str | None:
    return draft.in_reply_to if content == draft.content else None
