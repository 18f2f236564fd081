"""Summaries and digests, by a language model or else word for word."""

from collections import deque
from operator import itemgetter

from memorist.models.groups import Topic
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Draft, in_order
from memorist.pipeline.llm import prompts, sizes
from memorist.search.encoding import fingerprint
from memorist.storage.queries.memory_records import StoredMemory
from memorist.text import sentences

SUMMARY_CHARACTERS = 2000
LINE_CHARACTERS = 500

# Of a prompt: the share that a new summary may take, and that past which an old one is itself summarised in parts.
_SUMMARY_SHARE, _LARGEST_SHARE = 0.45, 0.6
_MOST_ITEM_TOKENS = 16_000

_INSTRUCTIONS = """You keep an assistant's long-term memory. Write the one text that the topic describes, from \
the summary so far, if there is one, and the new items.

- Keep what will matter later, with names, numbers and dates exact. Add nothing that was not said.
- Where two things conflict, the one that was said later holds.
- Turn relative dates into calendar dates, going by the item's `said_at`.
- Write in the items' language, in at most {characters} characters."""


def summarise(context: StepContext, topic: Topic, drafts: list[Draft], current: StoredMemory | None) -> str:
    if context.dependencies.model:
        return _by_model(context, topic, drafts, current)
    lines = context.dependencies.mask(current.body.content).splitlines() if current else []
    timed = [(current.when, line) for line in lines] if current else []
    timed += [(draft.when, line) for draft in drafts for line in draft.content.splitlines()]
    return _latest_that_fit([line for _, line in sorted(timed, key=itemgetter(0))])


def _by_model(context: StepContext, topic: Topic, drafts: list[Draft], current: StoredMemory | None) -> str:
    """Fold the drafts in, as many at a time as fit a prompt beside the summary so far."""
    text, as_of = (current.body.content, current.when.said_at) if current else ("", drafts[0].when.said_at)
    items, limit = [(draft.when.said_at, draft.content) for draft in in_order(drafts)], sizes.prompt_limit(context)
    # Some scripts take several tokens for a character, and the summary must fit both the reply and the next prompt.
    sample = " ".join([text[:SUMMARY_CHARACTERS], *(said[:SUMMARY_CHARACTERS] for _, said in items)])
    characters = min(SUMMARY_CHARACTERS, round(limit * _SUMMARY_SHARE * len(sample) / sizes.tokens_in(sample)))
    instructions = _INSTRUCTIONS.format(characters=characters)
    if sizes.tokens_in(text) > limit * _LARGEST_SHARE:
        text, items = "", [(as_of, text), *items]
    pending = deque(
        (said_at, part) for said_at, said in items for part in sizes.parts_of(said, min(limit, _MOST_ITEM_TOKENS) // 6)
    )
    while pending:
        batch: list[dict[str, str]] = []
        data = {
            "topic": {"name": topic.topic_name, "description": topic.description},
            "summary_so_far": {"text": text, "as_of": prompts.dated(as_of)} if text else None,
            "items": batch,
        }
        room = sizes.room_beside(context, prompts.text_request("summarise", instructions, data))
        room = sizes.batch_room(context, min(room, _MOST_ITEM_TOKENS))
        while pending:
            item = {"said_at": prompts.dated(pending[0][0]), "text": pending[0][1]}
            if (room := room - sizes.tokens_in(item)) < 0 and batch:
                break
            batch.append(item)
            as_of = max(as_of, pending.popleft()[0])
        text = prompts.ask_for_text(context, "summarise", instructions, data)
    return text


def _latest_that_fit(statements: list[str]) -> str:
    """Join the latest statements that fit in a summary, one on each line. A repeat counts at its latest place."""
    kept: dict[str, str] = {}
    room = SUMMARY_CHARACTERS + 1
    for line in reversed([line for statement in statements for line in _lines(statement)]):
        if fingerprint(line) in kept:
            continue
        if (room := room - len(line) - 1) < 0:
            break
        kept[fingerprint(line)] = line
    return "\n".join(reversed(kept.values()))


def _lines(statement: str) -> list[str]:
    """Split a long statement into sentences, so that a summary can drop it bit by bit."""
    is_long = len(statement) > LINE_CHARACTERS
    parts = [statement[start:end] for start, end in sentences.split(statement)] if is_long else [statement]
    lines = (" ".join(part.split()) for part in parts if part.strip())
    return [line if len(line) <= SUMMARY_CHARACTERS else f"{line[:LINE_CHARACTERS]} […]" for line in lines]
