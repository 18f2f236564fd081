"""Queues a run that folds old memories into summaries, and archives them."""

from itertools import islice

from memorist.engine import scoping
from memorist.engine.runs.commands import as_queued, check_backlog
from memorist.engine.runs.reports import receipt
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork, Written
from memorist.models import limits
from memorist.models.filters import Filter
from memorist.models.memories import CompressRequest
from memorist.models.problems import Cause, Problem
from memorist.models.runs import RunReceipt
from memorist.pipeline.chunking import CHUNK_CHARACTERS
from memorist.pipeline.drafts import Draft, batched, deferred_drafts
from memorist.pipeline.queue import maintenance_runs
from memorist.pipeline.steps.summaries import SUMMARY_CHARACTERS
from memorist.storage.database.base import Transaction
from memorist.storage.queries import derivations, partitions, selection, sources, versions
from memorist.storage.queries.derivations import Derivation
from memorist.storage.queries.memory_records import Precedence, StoredMemory
from memorist.storage.queries.selection import Selection
from memorist.storage.queries.sources import StoredSource


def compress(caller: Caller, services: Services, request: CompressRequest) -> RunReceipt:
    work = UnitOfWork(services, caller, request.user_id, request.group)
    # Without a model nothing gets shorter, so a summary takes only what it can hold word for word.
    room = CHUNK_CHARACTERS if services.model else SUMMARY_CHARACTERS

    def perform(tx: Transaction) -> Written[RunReceipt]:
        group = work.group(tx)
        topic = scoping.find_topic(group, request.topic)
        [scope] = scoping.for_writing(group, [topic], work.user_id, request.all_properties)
        work.touch(tx, [topic])
        check_backlog(tx, work)
        if topic.is_bounded:
            raise Problem(Cause.CONFLICTING_FIELDS, f"Topic {topic.topic_name!r} holds one memory already")
        # A summary would state these as current.
        where = (request.where or Filter()).model_copy(update={"superseded": False, "forgotten": False})
        chosen = Selection([scope], services.clock(), where)
        # Any two of these fit one summary, so that calling again always makes progress.
        short = (
            memory
            for memory in selection.unused_since(tx, chosen, request.before)
            if len(memory.body.content.encode()) < room / 2
        )
        drafts = _as_drafts(tx, services, list(islice(short, limits.BATCH)))
        batches = [batch for batch in batched(drafts, room) if len(batch) > 1]
        commits = [deferred_drafts(batch, topic.topic_name, "summary", needs_plan=False) for batch in batches]
        partition_row = partitions.ensure(tx, group.project_id, group.id, scope.user_id)
        run = maintenance_runs.queue(tx, "compression", partition_row, scope.properties, commits, chosen.now)
        return as_queued(run)

    return work.once(["compress", request], perform, receipt)


def _as_drafts(tx: Transaction, services: Services, chosen: list[StoredMemory]) -> list[Draft]:
    rows = [memory.row for memory in chosen]
    linked, parts = sources.of_memories(tx, rows), derivations.of_memories(tx, rows)
    return [_masked(services, _as_draft(tx, memory, linked, parts[memory.row])) for memory in chosen]


def _masked(services: Services, draft: Draft) -> Draft:
    parts = [_masked(services, part) for part in draft.parts]
    return draft.model_copy(update={"content": services.mask(draft.content), "parts": parts})


def _as_draft(
    tx: Transaction, memory: StoredMemory, linked: dict[tuple[int, int], list[StoredSource]], parts: list[Derivation]
) -> Draft:
    """Turn a memory into a draft, with the origins of its text and of every text that this was derived from."""
    lineage = sorted(tx.scalars(versions.lineage(memory))) if memory.builds_on else [memory.text_version]
    said_it_all = [source.origin for source in linked[memory.row, memory.text_version] if source.is_whole]
    made_from = [part for part in parts if part.version == memory.text_version]
    recipe = made_from[0].recipe if made_from and len(lineage) == 1 and not said_it_all else None
    return Draft.model_validate(
        {
            "content": memory.body.content,
            "topic": memory.topic,
            "when": Precedence(memory.body.event_time or memory.valid_from, memory.heard_at),
            "origins": said_it_all or [source.origin for number in lineage for source in linked[memory.row, number]],
            "is_whole": bool(said_it_all),
            "parts": [part.draft for part in made_from] if recipe else [],
            "recipe": recipe,
            "memory_row": memory.row,
            "archives": [memory.row_version],
        }
    )
